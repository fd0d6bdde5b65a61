//! Hands events to whoever listens.

use std::sync::Arc;

use super::Event;
use crate::ground::Source;
use crate::shape::Shape;

/// Receives one [`Event`] for each attempt. A closure `|event: &Event| ..` is an observer.
pub trait Observer: Send + Sync {
    /// Called on the thread that made the check, so keep it short.
    fn observe(&self, event: &Event);
}

impl<F: Fn(&Event) + Send + Sync> Observer for F {
    fn observe(&self, event: &Event) {
        self(event);
    }
}

#[derive(Clone, Default)]
pub(crate) struct Observers {
    pub(crate) list: Vec<Arc<dyn Observer>>,
    pub(crate) captures_raw: bool,
}

impl Observers {
    #[inline]
    pub(crate) fn is_anyone_listening(&self) -> bool {
        !self.list.is_empty() || tracing::enabled!(tracing::Level::INFO)
    }

    /// The event is made only if someone listens.
    pub(crate) fn publish(
        &self,
        shape: &Shape,
        event: impl FnOnce(&Shape) -> Event,
        reply: Option<&str>,
        source: Option<&Source>,
    ) {
        if !self.is_anyone_listening() {
            return;
        }
        let mut event = event(shape);
        let usage = event.usage();
        tracing::info!(
            contract = event.contract(),
            version = event.version(),
            fingerprint = event.fingerprint(),
            attempt = event.attempt(),
            purpose = event.purpose().as_str(),
            layer = event.layer().as_str(),
            accepted = event.is_accepted(),
            faults = ?event.faults().iter().map(|fault| format!("{} {}", fault.code(), fault.path())).collect::<Vec<_>>(),
            model = event.model(),
            input_tokens = usage.input_tokens(),
            output_tokens = usage.output_tokens(),
            cached_tokens = usage.cached_tokens(),
            cache_write_tokens = usage.cache_write_tokens(),
            reasoning_tokens = usage.reasoning_tokens(),
            cost = usage.cost(),
            "attempt"
        );
        if self.captures_raw && !shape.has_sensitive_values() {
            event.capture(reply, source.map(Source::shown).as_deref());
        }
        self.list.iter().for_each(|observer| observer.observe(&event));
    }
}

//! The guard and the prompt for one model of a lineup.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use jiff::civil::Date;

use crate::guard::Guard;
use crate::tell::{Dialect, DialectError, Prompt};

pub(super) struct Brief<T> {
    pub(super) guard: Guard<T>,
    pub(super) prompt: Prompt,
    /// A large contract is costly to adapt, and every accepted value keeps its shape.
    adapted: Mutex<HashMap<Adaptation, Arc<Self>>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Adaptation {
    pub(super) dialect: Option<Dialect>,
    pub(super) today: Option<Date>,
}

impl<T> Brief<T> {
    /// With the guard's own prompt, in the wording that was given to `wording`.
    pub(super) fn new(guard: Guard<T>, wording: Prompt) -> Arc<Self> {
        let prompt = guard.prompt().worded_as(wording);
        Arc::new(Self { guard, prompt, adapted: Mutex::default() })
    }

    pub(super) fn adapt(self: &Arc<Self>, to: Adaptation) -> Result<Arc<Self>, DialectError> {
        if to == Adaptation::default() {
            return Ok(Arc::clone(self));
        }
        let mut adapted = self.adapted.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(brief) = adapted.get(&to) {
            return Ok(Arc::clone(brief));
        }
        let mut guard = self.guard.clone();
        guard.settings.today = guard.settings.today.or(to.today);
        if let Some(dialect) = to.dialect {
            guard = guard.dialect(dialect)?;
        }
        let brief = Self::new(guard, self.prompt.clone());
        adapted.insert(to, Arc::clone(&brief));
        Ok(brief)
    }
}

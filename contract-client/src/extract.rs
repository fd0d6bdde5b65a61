//! One text, whole or streamed.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use contract_core::{
    Accepted, Extractor, Failure, Guard, Preview, PreviewKind, Purpose, Request, Source, Stream,
};
use serde::de::DeserializeOwned;

use crate::client::Client;
use crate::error::Error;
use crate::interrupt::Halt;
use crate::lane::Lane;
use crate::listener::{Listener, Nobody};
use crate::model::Driven;
use crate::wire::Delivery;

impl Client {
    /// Extracts a value from `source`: prompts the model, checks the reply and asks for
    /// corrections.
    ///
    /// # Errors
    /// No reply was accepted. If a call failed or could not be made, [`Error::of`] says why.
    pub async fn extract<T: DeserializeOwned>(
        &self,
        extractor: &Extractor<T>,
        source: impl Into<Source>,
    ) -> Result<Accepted<T>, Failure> {
        self.extract_in(Lane::alone(&Halt::default()), extractor, source.into()).await
    }

    pub(crate) async fn extract_in<T: DeserializeOwned>(
        &self,
        lane: Lane<'_>,
        extractor: &Extractor<T>,
        source: Source,
    ) -> Result<Accepted<T>, Failure> {
        let ask = |request: Request| async move {
            Box::pin(self.answer(&request, lane, &mut Nobody)).await
        };
        extractor
            .extract_async(Driven { client: self, concurrency: self.concurrency, ask }, source)
            .await
    }

    /// Extracts a value like [`extract`](Self::extract), and calls `show` with each [`Preview`] as
    /// replies arrive.
    ///
    /// The first argument of `show` is the number of the call, from 1. When the number changes,
    /// discard what you have shown. If `show` returns `ControlFlow::Break`, the client closes the
    /// connection and ends the extraction.
    ///
    /// # Errors
    /// Fails in the same cases as [`extract`](Self::extract). A stream that ends without a finish
    /// reason is a failed call.
    pub async fn stream<T: DeserializeOwned>(
        &self,
        extractor: &Extractor<T>,
        source: impl Into<Source>,
        show: impl FnMut(usize, Preview<'_>) -> ControlFlow<()>,
    ) -> Result<Accepted<T>, Failure> {
        let (audience, halt) = (&Mutex::new(Audience { show, call: 0 }), &Halt::default());
        let lane = Lane::alone(halt);
        let ask = |request: Request| async move {
            if request.purpose() != Purpose::Answer {
                return Box::pin(self.answer(&request, lane, &mut Nobody)).await;
            }
            let mut guard = extractor.guard().clone();
            if let Some(dialect) = self.endpoint(&request).settings.dialect()? {
                guard = guard.dialect(dialect).map_err(Error::inexpressible)?;
            }
            // A chunk is asked with a looser contract, so it may rightly break the guard's.
            let shows_faults = request.shape().fingerprint() == guard.shape().fingerprint();
            let mut previewer =
                Previewer { guard: &guard, stream: guard.stream(), shows_faults, audience };
            Box::pin(self.answer(&request, lane, &mut previewer)).await
        };
        // The previews of two chunks would mingle.
        extractor.extract_async(Driven { client: self, concurrency: 1, ask }, source).await
    }
}

struct Audience<F> {
    show: F,
    call: usize,
}

struct Previewer<'a, T, F> {
    guard: &'a Guard<T>,
    stream: Stream<'a, T>,
    shows_faults: bool,
    /// The calls of an extraction take turns with it.
    audience: &'a Mutex<Audience<F>>,
}

impl<T, F> Listener for Previewer<'_, T, F>
where
    T: DeserializeOwned,
    F: FnMut(usize, Preview<'_>) -> ControlFlow<()>,
{
    const DELIVERY: Delivery = Delivery::Stream;

    fn begin(&mut self) {
        self.stream = self.guard.stream();
        self.audience.lock().unwrap_or_else(PoisonError::into_inner).call += 1;
    }

    fn hear(&mut self, text: &str) -> ControlFlow<()> {
        let Audience { show, call } =
            &mut *self.audience.lock().unwrap_or_else(PoisonError::into_inner);
        let mut flow = ControlFlow::Continue(());
        self.stream.push(text, |preview| {
            let is_shown = self.shows_faults || preview.kind() != PreviewKind::Violation;
            if is_shown && flow.is_continue() {
                flow = show(*call, preview);
            }
        });
        flow
    }
}

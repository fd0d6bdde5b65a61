//! One run of the loop: transcripts if it needs any, and then the answer, whole or in chunks.

use std::fmt;
use std::marker::PhantomData;

use serde::de::DeserializeOwned;

use super::case::Case;
use super::chunk::{Assembly, Survey};
use super::course::{Course, Step};
use super::errand::{Errand, first_to_land};
use super::model::Cause;
use super::transcription::{Prelude, Transcription};
use super::{Failure, IntoResponse, Request, Response};
use crate::guard::Accepted;

/// What an extraction needs next.
///
/// ```
/// use contract_core::{Extractor, Next};
///
/// let extractor = Extractor::<Vec<u8>>::default();
/// let mut next = extractor.start("Seats 4 and 5, please.");
/// let seats = loop {
///     match next {
///         Next::Done(outcome) => break outcome?,
///         Next::Ask(extraction) => {
///             assert_eq!(extraction.request().messages().len(), 2); // send these with any client
///             next = extraction.receive("[4, 5]");
///         }
///     }
/// };
/// assert_eq!(*seats, [4, 5]);
/// # Ok::<(), contract_core::Failure>(())
/// ```
#[derive(Debug)]
#[must_use]
pub enum Next<'a, T> {
    /// The extraction needs a reply. Send its [`request`](Extraction::request) to the model, and
    /// pass the response to [`receive`](Extraction::receive).
    Ask(Extraction<'a, T>),
    /// The extraction has ended.
    Done(Result<Accepted<T>, Failure>),
}

/// An extraction that waits for a reply.
pub struct Extraction<'a, T> {
    phase: Phase<T>,
    prelude: Prelude,
    extractor: PhantomData<&'a ()>,
}

enum Phase<T> {
    /// With the one whose response is due.
    Errands(Box<(Errands<T>, Errand)>),
    Course(Box<Course<T>>),
}

/// Calls that may be in flight together.
struct Errands<T> {
    case: Case<T>,
    job: Job,
}

enum Job {
    Transcripts(Box<Transcription>),
    Chunks(Box<Survey>),
}

/// What follows when errands have ended.
enum Sequel<'a, T> {
    Next(Next<'a, T>),
    /// Only this needs to be awaited, for the guard's async rules.
    Check(Box<(Case<T>, Assembly, Prelude)>),
}

impl<T> Errands<T> {
    fn next(&mut self) -> Option<Errand> {
        match &mut self.job {
            Job::Transcripts(transcription) => transcription.next_errand(),
            Job::Chunks(survey) => survey.next_errand(&self.case),
        }
    }

    fn hear(&mut self, ticket: usize, response: Result<Response, Cause>) {
        match &mut self.job {
            Job::Transcripts(transcription) => transcription.hear(&self.case, ticket, response),
            Job::Chunks(survey) => survey.hear(ticket, response),
        }
    }
}

impl<'a, T: DeserializeOwned> Extraction<'a, T> {
    pub(super) fn begin(case: Case<T>) -> Next<'a, T> {
        if case.needs_transcripts() {
            let job = Job::Transcripts(Box::new(Transcription::new(&case)));
            return Self::proceed(Errands { case, job }, Prelude::default()).now();
        }
        Self::read(case, Prelude::default())
    }

    fn read(case: Case<T>, prelude: Prelude) -> Next<'a, T> {
        let Some(size) = case.chunk_size() else {
            return Self::follow(Step::Ask(Course::new(case)), prelude);
        };
        let job = Job::Chunks(Box::new(Survey::new(&case, size)));
        Self::proceed(Errands { case, job }, prelude).now()
    }

    fn follow(step: Step<T>, prelude: Prelude) -> Next<'a, T> {
        match step {
            Step::Ask(course) => Self::waiting(Phase::Course(Box::new(course)), prelude),
            Step::Done(outcome) => Next::Done(prelude.add_to(outcome)),
        }
    }

    fn waiting(phase: Phase<T>, prelude: Prelude) -> Next<'a, T> {
        Next::Ask(Self { phase, prelude, extractor: PhantomData })
    }

    /// No errand may be in flight.
    fn proceed(mut errands: Errands<T>, prelude: Prelude) -> Sequel<'a, T> {
        if let Some(errand) = errands.next() {
            let phase = Phase::Errands(Box::new((errands, errand)));
            return Sequel::Next(Self::waiting(phase, prelude));
        }
        let Errands { mut case, job } = errands;
        Sequel::Next(match job {
            Job::Transcripts(transcription) => match transcription.finish(&mut case) {
                (prelude, Ok(())) => Self::read(case, prelude),
                (prelude, Err(failure)) => Next::Done(prelude.add_to(Err(failure))),
            },
            Job::Chunks(survey) => match survey.finish(&case) {
                Ok(assembly) => return Sequel::Check(Box::new((case, assembly, prelude))),
                Err(failure) => Next::Done(prelude.add_to(Err(failure))),
            },
        })
    }

    /// The request to send to the model.
    pub fn request(&self) -> Request {
        match &self.phase {
            Phase::Errands(errands) => errands.1.request.clone(),
            Phase::Course(course) => course.request().clone(),
        }
    }

    /// Takes the model's response or the call's error, checks the reply, and returns what to do
    /// next.
    pub fn receive(self, response: impl IntoResponse) -> Next<'a, T> {
        let response = response.into_response();
        match self.phase {
            Phase::Errands(errands) => {
                let (mut errands, due) = *errands;
                errands.hear(due.ticket, response);
                Self::proceed(errands, self.prelude).now()
            }
            Phase::Course(course) => Self::follow(course.receive(response), self.prelude),
        }
    }

    /// Takes the model's response like [`receive`](Self::receive), and also awaits the guard's
    /// async rules.
    pub async fn receive_async(self, response: impl IntoResponse) -> Next<'a, T> {
        let response = response.into_response();
        match self.phase {
            Phase::Errands(errands) => {
                let (mut errands, due) = *errands;
                errands.hear(due.ticket, response);
                Self::proceed(errands, self.prelude).awaited().await
            }
            Phase::Course(course) => {
                Self::follow(course.receive_async(response).await, self.prelude)
            }
        }
    }

    /// Makes the calls that are due: one, or all the errands, as many at once as the model takes.
    pub(super) async fn drive<F>(self, mut call: impl FnMut(Request) -> F) -> Next<'a, T>
    where
        F: Future<Output: IntoResponse>,
    {
        let Phase::Errands(errands) = self.phase else {
            let response = call(self.request()).await.into_response();
            return self.receive_async(response).await;
        };
        let (mut errands, first) = *errands;
        let (mut due, mut flights) = (Some(first), Vec::new());
        loop {
            while flights.len() < errands.case.panel.concurrency
                && let Some(Errand { ticket, request }) = due.take().or_else(|| errands.next())
            {
                flights.push((ticket, Box::pin(call(request))));
            }
            let Some((ticket, response)) = first_to_land(&mut flights).await else {
                return Self::proceed(errands, self.prelude).awaited().await;
            };
            errands.hear(ticket, response);
        }
    }
}

impl<T> Extraction<'_, T> {
    pub(super) fn span(&self) -> &tracing::Span {
        match &self.phase {
            Phase::Errands(errands) => &errands.0.case.span,
            Phase::Course(course) => &course.case.span,
        }
    }
}

impl<'a, T: DeserializeOwned> Sequel<'a, T> {
    fn now(self) -> Next<'a, T> {
        match self {
            Self::Next(next) => next,
            Self::Check(check) => {
                let (case, assembly, prelude) = *check;
                Next::Done(prelude.add_to(assembly.conclude(&case)))
            }
        }
    }

    async fn awaited(self) -> Next<'a, T> {
        match self {
            Self::Next(next) => next,
            Self::Check(check) => {
                let (case, assembly, prelude) = *check;
                Next::Done(prelude.add_to(Box::pin(assembly.conclude_async(&case)).await))
            }
        }
    }
}

impl<T> fmt::Debug for Extraction<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Extraction");
        if let Phase::Course(course) = &self.phase {
            fields.field("attempts", &course.attempts());
        }
        fields.finish_non_exhaustive()
    }
}

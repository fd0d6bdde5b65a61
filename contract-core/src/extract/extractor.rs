//! The settings of the loop, and its two drivers.

use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use tracing::Instrument;

use super::OutputTokens;
use super::allowance::Allowance;
use super::brief::{Adaptation, Brief};
use super::case::{Case, Panel};
use super::model::Cause;
use super::{Extraction, Failure, IntoResponse, Lineup, Model, Next};
use crate::define::Contract;
use crate::ground::Source;
use crate::guard::{Accepted, Guard};
use crate::outcome::Purpose;
use crate::shape::Shape;
use crate::tell::{Dialect, DialectError, Prompt};

/// Extracts a checked value from a source text, with the help of a model.
///
/// An extractor prompts the model and checks the reply. If the reply has faults, the extractor
/// sends feedback and asks for a correction, up to a limit. The result is an [`Accepted`] value or
/// a [`Failure`].
///
/// ```
/// use contract_core::testing::ScriptedModel;
/// use contract_core::{Extractor, Guard};
///
/// let extractor = Extractor::new(Guard::<Vec<u8>>::new()).task("List the seat numbers.");
/// let model = ScriptedModel::new([r#"["four", 5]"#, "[4, 5]"]);
/// let seats = extractor.extract(&model, "Seats 4 and 5, please.")?;
/// assert_eq!(*seats, [4, 5]);
/// assert_eq!(seats.attempts().len(), 2);
/// # Ok::<(), contract_core::Failure>(())
/// ```
pub struct Extractor<T> {
    brief: Arc<Brief<T>>,
    allowance: Allowance,
}

impl<T> Extractor<T> {
    /// Creates an extractor that checks replies with `guard`, and uses that guard's prompt.
    ///
    /// By default it allows two corrections. The limit on output starts at 4,096 tokens, and may
    /// double up to 16,384.
    pub fn new(guard: Guard<T>) -> Self {
        let prompt = guard.prompt();
        Self {
            brief: Brief::new(guard, prompt),
            allowance: Allowance {
                corrections: 2,
                output_tokens: OutputTokens::DEFAULT,
                retries_missing: false,
                asks_twice: false,
                escalates: false,
                chunk_size: None,
                can_split: false,
            },
        }
    }

    /// Tells the model what to do with the source; see [`Prompt::task`].
    #[must_use]
    pub fn task(self, task: impl Into<String>) -> Self {
        self.prompt(|prompt| prompt.task(task))
    }

    /// Rewords the prompt.
    #[must_use]
    pub fn prompt(self, reword: impl FnOnce(Prompt) -> Prompt) -> Self {
        Self { brief: Brief::new(self.guard().clone(), reword(self.brief.prompt.clone())), ..self }
    }

    /// Sets how many times the extractor may send feedback and ask for a correction.
    #[must_use]
    pub fn corrections(mut self, count: u32) -> Self {
        self.allowance.corrections = count;
        self
    }

    /// Sets the limit on output tokens.
    ///
    /// The first request has the limit `first`. After a reply that was cut off, the limit doubles,
    /// up to `most`.
    #[must_use]
    pub fn output_tokens(mut self, first: u32, most: u32) -> Self {
        self.allowance.output_tokens = OutputTokens::chosen(first, most);
        self
    }

    /// Treats `null` in a required field as a fault that the model must correct.
    ///
    /// By default, that `null` means that the source lacks the value. Asking for a correction
    /// presses the model to invent a value, so mark these fields as `grounded`.
    #[must_use]
    pub fn retry_missing(mut self) -> Self {
        self.allowance.retries_missing = true;
        self
    }

    /// Asks for the answer a second time, in another way, and doubts each value that differs.
    ///
    /// A second opinion changes no value. A [`Lineup`] can name another model for the second
    /// opinion, as `Client::second_opinion` does. You then do not need this setting.
    ///
    /// ```
    /// use contract_core::testing::ScriptedModel;
    /// use contract_core::{DoubtReason, Extractor};
    ///
    /// let extractor = Extractor::<Vec<u8>>::default().second_opinion();
    /// let seats = extractor.extract(&ScriptedModel::new(["[4, 5]", "[4, 6]"]), "Seats 4 and 5.")?;
    /// let doubt = &seats.doubts()[0];
    /// assert!(doubt.path() == "/1" && doubt.reason() == DoubtReason::SecondOpinion);
    /// # Ok::<(), contract_core::Failure>(())
    /// ```
    #[must_use]
    pub fn second_opinion(mut self) -> Self {
        self.allowance.asks_twice = true;
        self
    }

    /// Makes one more call for the fields that are doubted or at fault, and takes the new values if
    /// the whole answer then passes.
    ///
    /// That request has the purpose [`Escalation`](crate::Purpose::Escalation), and your [`Model`]
    /// should send it to a stronger model. With `contract-client`, call `Client::escalate` instead
    /// of this method.
    ///
    /// ```
    /// use contract_core::{Contract, Extractor, Purpose, Request};
    ///
    /// #[derive(serde::Deserialize, Contract)]
    /// struct Bill {
    ///     #[contract(grounded)]
    ///     total: u32,
    /// }
    ///
    /// let models = |request: Request| match request.purpose() {
    ///     Purpose::Escalation => r#"{"total": 64}"#,
    ///     _ => r#"{"total": 46}"#,
    /// };
    /// let bill = Extractor::<Bill>::default().escalate().extract(models, "Total 64")?;
    /// assert_eq!(bill.total, 64);
    /// # Ok::<(), contract_core::Failure>(())
    /// ```
    #[must_use]
    pub fn escalate(mut self) -> Self {
        self.allowance.escalates = true;
        self
    }

    /// Reads a long source in overlapping chunks of at most `characters` characters each.
    ///
    /// The answers for the chunks are merged by where their values occur in the source. An item
    /// whose fault is never corrected is [left out](Accepted::left_out). A chunk that is too long
    /// for the model is split. If a chunk [fails](Failure::failed_chunks), the extraction fails. A
    /// conversation is never cut into chunks.
    ///
    /// ```
    /// use contract_core::{Extractor, Guard, Request};
    ///
    /// let source: String = (101..=160).map(|seat| format!("Seat {seat} is booked.\n")).collect();
    /// let model = |request: Request| {
    ///     let words = request.messages()[1].content().split(' ');
    ///     format!("{:?}", words.filter_map(|word| word.parse().ok()).collect::<Vec<u8>>())
    /// };
    /// let extractor = Extractor::new(Guard::<Vec<u8>>::new().ground("/*")).chunks(300);
    /// let seats = extractor.extract(model, source)?;
    /// assert!(seats.iter().copied().eq(101..=160) && seats.attempts().len() > 4);
    /// # Ok::<(), contract_core::Failure>(())
    /// ```
    #[must_use]
    pub fn chunks(mut self, characters: usize) -> Self {
        self.allowance.chunk_size = Some(characters.max(1));
        self
    }

    /// Adapts the extractor to the subset of JSON Schema that a provider accepts; see
    /// [`Guard::dialect`].
    ///
    /// # Errors
    /// The provider cannot express the contract.
    pub fn dialect(self, dialect: Dialect) -> Result<Self, DialectError> {
        let brief = self.brief.adapt(Adaptation { dialect: Some(dialect), today: None })?;
        Ok(Self { brief, ..self })
    }

    /// The guard that checks each reply.
    pub fn guard(&self) -> &Guard<T> {
        &self.brief.guard
    }
}

impl<T: DeserializeOwned> Extractor<T> {
    /// Begins an extraction in which you make the calls to the model yourself, one at a time.
    ///
    /// If the source has pictures, also send the pictures of each message.
    pub fn start(&self, source: impl Into<Source>) -> Next<'_, T> {
        Self::begin(self.case(|_| Ok(Lineup::default()), source.into()))
    }

    fn start_with(&self, model: &impl Model, source: Source) -> Next<'_, T> {
        let case = self.case(|shape| model.lineup(shape), source);
        Self::begin(case.and_then(|case| check_pictures(model, &case).map(|()| case)))
    }

    fn begin<'a>(case: Result<Case<T>, Failure>) -> Next<'a, T> {
        case.map_or_else(|failure| Next::Done(Err(failure)), Extraction::begin)
    }

    fn case(
        &self,
        lineup: impl FnOnce(&Shape) -> Result<Lineup, Cause>,
        source: Source,
    ) -> Result<Case<T>, Failure> {
        if let Some(flaw) = self.guard().flaw() {
            return Err(Failure::setup(flaw));
        }
        let lineup = lineup(self.guard().plain_shape()).map_err(Failure::setup)?;
        let panel = self.panel(lineup).map_err(Failure::setup)?;
        Ok(Case::new(self.allowance, panel, source))
    }

    fn panel(&self, lineup: Lineup) -> Result<Panel<T>, DialectError> {
        let Lineup { dialects, second, stronger, has_transcriber, concurrency, triage, today } =
            lineup;
        let brief = |dialect| self.brief.adapt(Adaptation { dialect, today });
        Ok(Panel {
            lineup: dialects.into_iter().map(brief).collect::<Result<_, _>>()?,
            second: second.map(|seat| brief(seat.dialect)).transpose()?,
            stronger: stronger.map(|seat| brief(seat.dialect)).transpose()?,
            triage,
            has_transcriber,
            concurrency,
        })
    }

    /// Runs an extraction on a blocking model.
    ///
    /// # Errors
    /// No reply was accepted. The failure says why, and holds every attempt.
    pub fn extract(
        &self,
        mut model: impl Model<Output: IntoResponse>,
        source: impl Into<Source>,
    ) -> Result<Accepted<T>, Failure> {
        if let Some(violation) = self.guard().needs_async() {
            return Err(Failure::setup(violation));
        }
        let mut next = self.start_with(&model, source.into());
        loop {
            match next {
                Next::Done(outcome) => return outcome,
                Next::Ask(extraction) => {
                    let response =
                        extraction.span().in_scope(|| model.complete(extraction.request()));
                    next = extraction.receive(response);
                }
            }
        }
    }

    /// Runs an extraction on an async model, on any runtime, and awaits the guard's async rules.
    ///
    /// # Errors
    /// Fails in the same cases as [`extract`](Self::extract).
    pub async fn extract_async(
        &self,
        mut model: impl Model<Output: IntoFuture<Output: IntoResponse>>,
        source: impl Into<Source>,
    ) -> Result<Accepted<T>, Failure> {
        let mut next = self.start_with(&model, source.into());
        loop {
            match next {
                Next::Done(outcome) => return outcome,
                Next::Ask(extraction) => {
                    let span = extraction.span().clone();
                    let call =
                        |request| model.complete(request).into_future().instrument(span.clone());
                    next = extraction.drive(call).await;
                }
            }
        }
    }
}

/// Asks the model about each picture that it would be sent.
fn check_pictures<T>(model: &impl Model, case: &Case<T>) -> Result<(), Failure> {
    let source = &case.source;
    let check = |picture, purpose| model.check_picture(picture, purpose).map_err(Failure::setup);
    if case.needs_transcripts() {
        source.unread_pictures().try_for_each(|picture| check(picture, Purpose::Transcript))?;
    }
    let mut shown = source.pictures_shown(case.panel.has_transcriber);
    shown.try_for_each(|picture| check(picture, Purpose::Answer))
}

impl<T: Contract> Default for Extractor<T> {
    fn default() -> Self {
        Self::new(Guard::new())
    }
}

impl<T> Clone for Extractor<T> {
    fn clone(&self) -> Self {
        Self { brief: Arc::clone(&self.brief), allowance: self.allowance }
    }
}

impl<T> fmt::Debug for Extractor<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Extractor")
            .field("guard", self.guard())
            .field("allowance", &self.allowance)
            .finish_non_exhaustive()
    }
}

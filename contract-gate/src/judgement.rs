//! What a person decides about a record.

use contract_core::Shape;

use crate::{Error, ErrorKind, Record, State};

/// What a person decides, for [`Gate::judge`](crate::Gate::judge) or
/// [`Store::judge`](crate::Store::judge).
///
/// ```
/// use contract_core::{Contract, Guard};
/// use contract_gate::{Decision, Gate, Judgement, Proposal, State, Store};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("gate.db");
/// contract_gate::block_on(async {
///     let pay = |cents: Proposal<u32>| async move { Ok::<_, String>(*cents.action()) };
///     let gate = Gate::new(Store::sqlite(&path).await?, Guard::new(), pay)
///         .policy(|_| async { Decision::needs_approval(["finance"]) });
///     let record = gate.propose(&u32::from_reply("90000")?, "support-bot", "order-17").await?;
///
///     // A program that has only the database records the approval.
///     let approval = Judgement::approve().because("the parcel came back");
///     let store = Store::sqlite(&path).await?;
///     let record = store.judge(record.id(), record.digest(), "finance", &approval).await?;
///     assert_eq!(record.state(), State::Approved);
///
///     // The service then carries it out.
///     assert_eq!(gate.carry_out().await?[0].state(), State::Done);
///     Ok::<(), Box<dyn std::error::Error>>(())
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Judgement {
    pub(crate) verb: Verb,
    reason: Option<String>,
    pub(crate) needs_settlers: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verb {
    Approve,
    Decline,
    Settle(State),
}

impl Judgement {
    fn of(verb: Verb) -> Self {
        Self { verb, reason: None, needs_settlers: true }
    }

    /// Approves a pending action, so that it may run.
    pub fn approve() -> Self {
        Self::of(Verb::Approve)
    }

    /// Declines a pending action so that it never runs, or closes a hand-over.
    pub fn decline() -> Self {
        Self::of(Verb::Decline)
    }

    /// Settles an action that is in doubt or unverified, as [`Done`](State::Done) or as
    /// [`Failed`](State::Failed).
    pub fn settle(outcome: State) -> Self {
        Self::of(Verb::Settle(outcome))
    }

    /// Sets the reason that the audit records.
    ///
    /// If the action came from a [tool](crate::Gate::as_tool), the model is told the reason when
    /// you settle the action as failed. The model is not told the reason when you decline.
    #[must_use]
    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }

    /// Lets [`Store::judge`](crate::Store::judge) settle a record that has no list of
    /// [settlers](Record::settlers).
    ///
    /// If the record has a list, the list still applies.
    #[must_use]
    pub fn without_settlers(self) -> Self {
        Self { needs_settlers: false, ..self }
    }

    fn participle(&self) -> &'static str {
        match self.verb {
            Verb::Approve => "approved",
            Verb::Decline => "declined",
            Verb::Settle(_) => "settled",
        }
    }

    /// The reason, redacted.
    pub(crate) fn reason(&self, record: &Record, shape: Option<&Shape>) -> String {
        match &self.reason {
            Some(words) => record.redact(words, shape),
            None => self.participle().to_owned(),
        }
    }

    pub(crate) fn require_outcome(&self) -> Result<(), Error> {
        match self.verb {
            Verb::Approve | Verb::Decline | Verb::Settle(State::Done | State::Failed) => Ok(()),
            Verb::Settle(_) => {
                Err(Error::new(ErrorKind::Argument, "an action is settled as done or as failed"))
            }
        }
    }

    pub(crate) fn require_state(&self, state: State) -> Result<(), Error> {
        let fits = match self.verb {
            Verb::Approve if state == State::HandedOver => {
                return Err(Error::wrong_state(state, "approved before its gate is given a value"));
            }
            Verb::Approve => state.is_waiting(),
            Verb::Decline => state.is_waiting() || state == State::HandedOver,
            Verb::Settle(_) => matches!(state, State::InDoubt | State::Unverified),
        };
        if fits { Ok(()) } else { Err(Error::wrong_state(state, self.participle())) }
    }
}

/// The record that a person saw. A call that loses a race reads the record again, and the key may
/// by then stand for another action.
pub(crate) struct Seen {
    /// Where the caller gives none, that of the first reading.
    digest: Option<String>,
    number: Option<i64>,
}

impl Seen {
    pub(crate) fn new(digest: Option<&str>) -> Self {
        Self { digest: digest.map(str::to_owned), number: None }
    }

    pub(crate) fn require(&mut self, record: &Record) -> Result<(), Error> {
        let digest = self.digest.get_or_insert_with(|| record.digest().to_owned());
        if digest == record.digest() && *self.number.get_or_insert(record.number) == record.number {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::WrongDigest,
            "the digest is not that of the stored action; read the record again",
        ))
    }
}

//! The gate as a tool of a conversation.

use contract_core::{Accepted, Booking, Ledger, Slot, Tool, Value};
use serde::de::DeserializeOwned;
use tokio::runtime::Handle;

use super::Gate;
use crate::action::record_id;
use crate::{Error, ErrorKind, Record, State};

type Cause = Box<dyn std::error::Error + Send + Sync>;

impl<T: DeserializeOwned + Send + Sync + 'static> Gate<T> {
    /// Returns a tool that has this gate's guard, and that proposes each call on behalf of `actor`.
    ///
    /// A call pauses its conversation if the action needs approval or is
    /// [in doubt](State::InDoubt). When you run the conversation again, the tool reads the record
    /// again, and carries out an approval that was given without a gate. That later run needs the
    /// same `actor`. [`Record::conversation`] leads from a record back to its conversation.
    ///
    /// The model is told why an action was denied or failed, and may repeat the reason to the user.
    /// The model is not told why a person declined. A call that repeats an earlier action has a
    /// [doubt](crate::Proposal::doubts), so let your policy look at the doubts.
    ///
    /// ```
    /// use contract_core::testing::ScriptedModel;
    /// use contract_core::{Contract, Conversation, Guard, ToolCall, Toolbox};
    /// use contract_gate::{Decision, Gate, Proposal, Store};
    ///
    /// #[derive(serde::Deserialize, Contract)]
    /// #[contract(name = "refund", grounded)]
    /// struct Refund {
    ///     dollars: u32,
    /// }
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("gate.db");
    /// contract_gate::block_on(async {
    ///     let pay = |refund: Proposal<Refund>| async move { Ok::<_, String>(refund.action().dollars) };
    ///     let gate = Gate::new(Store::sqlite(path).await?, Guard::new(), pay).policy(|refund| async move {
    ///         let is_routine = refund.action().dollars < 50 && refund.doubts().is_empty();
    ///         if is_routine { Decision::allow() } else { Decision::needs_approval(["finance"]) }
    ///     });
    ///     let tools = Toolbox::new().with(gate.as_tool("support-bot"));
    ///     let call = ToolCall::new("", "refund", r#"{"dollars": 250}"#);
    ///     let model = ScriptedModel::new([call]).then("I have refunded $250.");
    ///
    ///     let mut chat = Conversation::new("You are the support desk.").with_id("ticket-7");
    ///     assert!(chat.user("Please refund my $250.").run_async(&model, &tools).await?.is_paused());
    ///     let (id, stored) = (chat.waiting()[0], serde_json::to_string(&chat)?);
    ///
    ///     // Days later, in any process:
    ///     let record = gate.store().get(id).await?.ok_or("it has been purged")?;
    ///     assert_eq!(record.conversation(), Some("ticket-7"));
    ///     gate.approve(id, record.digest(), "finance").await?;
    ///     let mut chat: Conversation = serde_json::from_str(&stored)?;
    ///     assert_eq!(chat.run_async(&model, &tools).await?.text(), "I have refunded $250.");
    ///     Ok::<(), Box<dyn std::error::Error>>(())
    /// })?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn as_tool(&self, actor: impl Into<String>) -> Tool<'static> {
        Tool::gated(self.guard.clone(), Clerk { gate: self.clone(), actor: actor.into() })
    }
}

struct Clerk<T> {
    gate: Gate<T>,
    actor: String,
}

impl<T: DeserializeOwned + Send + Sync> Ledger<T> for Clerk<T> {
    async fn propose(&self, action: Accepted<T>, slot: Slot<'_>) -> Result<(), Cause> {
        let mut fresh = self.gate.fresh_record(&self.actor, slot.key(), Some(slot.source()))?;
        slot.turn().clone_into(&mut fresh.body.turn);
        on_runtime(self.gate.submit(&action, Some(slot.source()), fresh)).await?;
        Ok(())
    }

    async fn look_up(&self, key: &str) -> Result<Option<Booking>, Cause> {
        Ok(on_runtime(self.record(key)).await?.as_ref().map(booking))
    }
}

impl<T: DeserializeOwned> Clerk<T> {
    async fn record(&self, key: &str) -> Result<Option<Record>, Error> {
        let (gate, id) = (&self.gate, record_id(&self.actor, key));
        let Some(record) = gate.store.get(&id).await? else { return Ok(None) };
        gate.owner.require(&record, gate.guard.shape())?;
        if record.state != State::Approved {
            return Ok(Some(record));
        }
        match gate.carry_out_one(gate.adopted(record)).await {
            Err(error) if matches!(error.kind(), ErrorKind::Storage) => return Err(error),
            Err(error) => tracing::warn!(id, %error, "an approval was not carried out"),
            Ok(_) => {}
        }
        gate.store.get(&id).await
    }
}

/// A blocking turn has no runtime.
async fn on_runtime<O>(call: impl Future<Output = O>) -> O {
    let call = Box::pin(call);
    if Handle::try_current().is_ok() { call.await } else { crate::block_on(call) }
}

fn booking(record: &Record) -> Booking {
    let action = record.json_text().unwrap_or_default();
    let booking = match record.draft_text() {
        Some(proposed) => Booking::new(record.id(), proposed, &record.body.turn).corrected(action),
        None => Booking::new(record.id(), action, &record.body.turn),
    };
    match record.state {
        State::HandedOver | State::Pending | State::Approved | State::Running | State::InDoubt => {
            booking
        }
        State::Done => booking.done(match record.result() {
            None | Some(Value::Null) => State::Done.to_string(),
            Some(Value::String(text)) => text,
            Some(_) => record.body.result.clone().unwrap_or_default(),
        }),
        State::Unverified => booking.unverified(record.reason()),
        // A person writes their reason for the audit, and the model would repeat it to the customer.
        State::Declined => booking.stopped(State::Declined.to_string()),
        State::Failed | State::Denied | State::Expired | State::Rejected => {
            booking.stopped(format!("{} ({})", record.state, record.reason()))
        }
    }
}

//! The gate as a tool of a conversation.

use contract_core::{Accepted, Booking, Ledger, Source, Tool, Value};
use serde::de::DeserializeOwned;
use tokio::runtime::Handle;

use super::Gate;
use crate::action::record_id;
use crate::{Error, ErrorKind, Record, State};

type Cause = Box<dyn std::error::Error + Send + Sync>;

impl<T: DeserializeOwned + Send + Sync + 'static> Gate<T> {
    /// A tool with this gate's guard, whose calls are proposed on behalf of `actor`.
    ///
    /// A call that needs approval pauses its conversation, and so does one that is
    /// [in doubt](State::InDoubt). A later run asks for the record again, and carries out an approval
    /// that was given without a gate. That run needs the same `actor`. The [key](Record::key) of each
    /// record is the conversation's id, a slash, and two further parts.
    pub fn as_tool(&self, actor: impl Into<String>) -> Tool<'static> {
        Tool::gated(self.guard.clone(), Clerk { gate: self.clone(), actor: actor.into() })
    }
}

struct Clerk<T> {
    gate: Gate<T>,
    actor: String,
}

impl<T: DeserializeOwned + Send + Sync> Ledger<T> for Clerk<T> {
    async fn propose(
        &self,
        action: Accepted<T>,
        source: &Source,
        key: &str,
        turn: &str,
    ) -> Result<(), Cause> {
        let mut fresh = self.gate.fresh_record(&self.actor, key, Some(source))?;
        turn.clone_into(&mut fresh.body.turn);
        on_runtime(self.gate.submit(&action, Some(source), fresh)).await?;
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
        Some(proposed) => {
            Booking::waiting(record.id(), proposed, &record.body.turn).corrected(action)
        }
        None => Booking::waiting(record.id(), action, &record.body.turn),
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
        State::Failed | State::Denied | State::Declined | State::Expired | State::Rejected => {
            booking.stopped(format!("{} ({})", record.state, record.reason()))
        }
    }
}

//! When the model cannot give the value, a person does.

use contract_core::{Failure, Source};
use serde::de::DeserializeOwned;

use super::propose::key_reused;
use super::{Gate, require_name};
use crate::{AuditEntry, Error, Record, State};

impl<T: DeserializeOwned> Gate<T> {
    /// Queues a failed extraction for a person, with its reasons. The person sees `source` only if
    /// the gate [keeps sources](Self::keep_sources). If the key is in use, its record is returned.
    ///
    /// # Errors
    /// The key stands for an action of another contract, or the database failed.
    pub async fn hand_over(
        &self,
        failure: &Failure,
        source: &Source,
        actor: &str,
        key: &str,
    ) -> Result<Record, Error> {
        let (fresh, shape) = (self.fresh_record(actor, key, Some(source))?, self.guard.shape());
        let reason = if shape.has_sensitive_values() {
            without_values(failure)
        } else {
            failure.to_string()
        };
        let entry = self.entry(State::HandedOver, actor, reason).after(failure.attempts(), shape);
        loop {
            match self.store.get(fresh.id()).await? {
                Some(first) if first.contract() == shape.name() => {
                    return Ok(Record { is_repeat: true, ..first });
                }
                Some(_) => return Err(key_reused()),
                None => {}
            }
            if let Some(record) = self.store.change(fresh.clone(), entry.clone(), None).await? {
                return Ok(record);
            }
        }
    }

    /// Fills a hand-over with the JSON that a person wrote. It passes the same guard and policy as a
    /// model's answer would, for the same actor, but needs no grounding.
    ///
    /// # Errors
    /// The record is no hand-over, or the guard rejects the value, which leaves it in the queue.
    pub async fn supply(&self, id: &str, json: &str, person: &str) -> Result<Record, Error> {
        require_name("person", person)?;
        loop {
            let mut record = self.find(id).await?;
            if record.state != State::HandedOver {
                return Err(Error::wrong_state(record.state, "given a value"));
            }
            let action = self
                .guard
                .clone()
                .waive_grounding()
                .check_async(json)
                .await
                .map_err(Error::rejected)?;
            record.body.supplier = Some(person.to_owned());
            let entry =
                AuditEntry { waives_grounding: true, ..self.entry(State::Pending, person, "") };
            if let Some(record) = self.admit(record, action, entry).await? {
                return Ok(record);
            }
        }
    }
}

/// The extraction's guard may mask less than the gate's.
fn without_values(failure: &Failure) -> String {
    let violations = failure.attempts().last().map_or(&[][..], contract_core::Attempt::violations);
    violations.iter().fold(
        format!("the extraction failed ({})", failure.kind()),
        |reason, violation| {
            format!("{reason}; {} at {:?}", violation.code(), violation.path().pattern())
        },
    )
}

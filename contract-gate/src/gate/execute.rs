//! Claims an action and runs it to its end, whether or not its caller stays.
//!
//! The caller's own task does the work, so the executor sees its task-local values. If the caller's
//! future is dropped, a new task goes on from the stage that was reached.

use std::future::ready;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use contract_core::{Shape, Value};
use tokio::runtime::Handle;
use tracing::{Instrument, Span};

use super::Gate;
use super::claim::{Claim, Outcome};
use super::step::{Begun, Boxed, Panic, unwound};
use crate::proposal::Context;
use crate::record::after;
use crate::{AuditEntry, Error, Proposal, Record, State};

type Caught<O> = Result<Result<O, String>, Panic>;
type Returned = serde_json::Result<Value>;

enum Stage {
    Claiming(Boxed<Result<Option<Record>, Error>>),
    Executing(Boxed<Caught<Returned>>),
    Verifying(Boxed<Caught<()>>),
}

struct Run {
    stage: Stage,
    claim: Claim,
    shape: Shape,
    context: Arc<Context>,
    /// It goes on to the caller once the outcome is recorded.
    panic: Option<Panic>,
}

impl Run {
    /// `None` if someone else changed the record first. It may be dropped and called again.
    async fn reach_outcome(
        &mut self,
        execute: impl FnOnce(()) -> Begun<Returned>,
        mut verify: Option<impl FnOnce(Value) -> Begun<()>>,
    ) -> Result<Option<Outcome>, Error> {
        let mut execute = Some(execute);
        loop {
            self.stage = match &mut self.stage {
                Stage::Claiming(claiming) => {
                    let (Some(record), Some(execute)) = (claiming.await?, execute.take()) else {
                        return Ok(None);
                    };
                    self.claim.hold(record);
                    Stage::Executing(caught(|| execute(())))
                }
                Stage::Executing(execution) => {
                    let result = match execution.await {
                        Ok(Ok(Ok(result))) => result,
                        Ok(Ok(Err(error))) => return Ok(Some(self.unserialized(&error))),
                        Ok(Err(error)) => return Ok(Some(self.failed(&error))),
                        Err(panic) => {
                            return Ok(Some(self.panicked(State::InDoubt, "executor", panic)));
                        }
                    };
                    self.claim.record.body.result = Some(result.to_string());
                    let Some(verify) = verify.take() else {
                        return Ok(Some(Outcome::new(State::Done, "it ran")));
                    };
                    Stage::Verifying(caught(|| verify(result)))
                }
                Stage::Verifying(verification) => {
                    return Ok(Some(match verification.await {
                        Ok(Ok(())) => {
                            Outcome::new(State::Done, "it ran, and its result is verified")
                        }
                        Ok(Err(objection)) => {
                            Outcome::new(State::Unverified, self.redact(&objection))
                        }
                        Err(panic) => self.panicked(State::Unverified, "verifier", panic),
                    }));
                }
            };
        }
    }

    fn redact(&self, words: &str) -> String {
        self.claim.record.redact(words, Some(&self.shape))
    }

    fn failed(&self, error: &str) -> Outcome {
        let state = if self.context.is_in_doubt() { State::InDoubt } else { State::Failed };
        Outcome::new(state, self.redact(error))
    }

    fn unserialized(&self, error: &serde_json::Error) -> Outcome {
        let error = self.redact(&error.to_string());
        Outcome::new(
            State::Unverified,
            format!("it ran, and its result does not serialize: {error}"),
        )
    }

    fn panicked(&mut self, state: State, step: &str, panic: Panic) -> Outcome {
        self.panic = Some(panic);
        Outcome::new(state, format!("the {step} panicked"))
    }
}

/// Begins a step now, and turns its panic into a value, whenever that comes.
fn caught<O: Send + 'static>(begin: impl FnOnce() -> Begun<O>) -> Boxed<Caught<O>> {
    match catch_unwind(AssertUnwindSafe(begin)) {
        Ok(step) => Box::pin(unwound(step)),
        Err(panic) => Box::pin(ready(Err(panic))),
    }
}

/// A run that its caller waits for. Dropped while it holds the run, it hands that to a new task.
struct Attended<'a, T> {
    run: Option<Run>,
    gate: &'a Gate<T>,
    proposal: &'a Proposal<T>,
    runtime: Handle,
    span: Span,
}

impl<T> Drop for Attended<'_, T> {
    fn drop(&mut self) {
        let Some(mut run) = self.run.take() else { return };
        let Gate { guard, executor, verifier, .. } = self.gate;
        let execute = Arc::clone(executor).defer(guard, self.proposal);
        let verify = verifier.clone().map(|verifier| verifier.defer(guard, self.proposal));
        let rest = async move {
            match run.reach_outcome(execute, verify).await {
                Ok(Some(outcome)) => drop(run.claim.record(outcome)),
                Ok(None) => {}
                Err(error) => tracing::warn!(id = run.claim.record.id(), %error, "a claim failed"),
            }
        };
        self.runtime.spawn(rest.instrument(self.span.clone()));
    }
}

impl<T> Gate<T> {
    /// Gives `None`, and runs nothing, if someone else changed the record first.
    pub(super) async fn claim_and_run(
        &self,
        record: Record,
        entry: AuditEntry,
        proposal: Proposal<T>,
    ) -> Result<Option<Record>, Error> {
        let (store, deadline) = (self.store.clone(), after(self.lease));
        let run = Run {
            claim: Claim::new(&store, record.clone(), entry.clone(), self.lease),
            stage: Stage::Claiming(Box::pin(async move {
                store.change(record, entry, Some(deadline)).await
            })),
            shape: self.guard.shape().clone(),
            context: Arc::clone(&proposal.context),
            panic: None,
        };
        let (runtime, span, proposal) = (Handle::current(), Span::current(), &proposal);
        let mut attended = Attended { run: None, gate: self, proposal, runtime, span };
        let execute = |()| self.executor.begin(proposal.clone(), ());
        let verify = self
            .verifier
            .as_ref()
            .map(|verifier| |result| verifier.begin(proposal.clone(), result));
        let outcome = attended.run.insert(run).reach_outcome(execute, verify).await;
        let (Some(run), Some(outcome)) = (attended.run.take(), outcome?) else { return Ok(None) };
        let recorded = run.claim.record(outcome).await;
        match run.panic {
            Some(panic) => resume_unwind(panic),
            None => recorded.map(Some),
        }
    }
}

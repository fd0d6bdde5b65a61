//! The valid calls of all replies, and the faults that no later reply has mended.

use std::sync::{Mutex, MutexGuard, PoisonError};

use contract_core::{Accepted, Code, Language, Rejection, Value};

use crate::diagnostic;
use crate::output::{self, Stop};

type ValidCall = (String, Accepted<Value>);

#[derive(Default)]
pub(super) struct Harvest {
    calls: Vec<ValidCall>,
    faults: Vec<(String, Rejection)>,
    new_calls: Vec<ValidCall>,
    new_faults: Vec<(String, Rejection)>,
}

impl Harvest {
    pub(super) fn of(shared: &Mutex<Self>) -> MutexGuard<'_, Self> {
        shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn add_call(&mut self, tool: &str, arguments: Accepted<Value>) {
        self.new_calls.push((tool.to_owned(), arguments));
    }

    pub(super) fn add_fault(&mut self, tool: &str, rejection: &Rejection) {
        self.new_faults.push((tool.to_owned(), rejection.clone()));
    }

    /// Takes in the calls of one reply, and says whether it had only valid ones.
    pub(super) fn close_reply(&mut self) -> bool {
        let is_clean = !self.new_calls.is_empty() && self.new_faults.is_empty();
        let identity = |(tool, arguments): &ValidCall| (tool.clone(), arguments.canonical_json());
        let mut earlier: Vec<_> = self.calls.iter().map(identity).collect();
        for call in std::mem::take(&mut self.new_calls) {
            // A model that corrects one call often sends its siblings again.
            if let Some(place) = earlier.iter().position(|it| *it == identity(&call)) {
                earlier.swap_remove(place);
            } else {
                self.forget_fault_of(&call.0);
                self.calls.push(call);
            }
        }
        let new_faults = std::mem::take(&mut self.new_faults);
        for (tool, _) in &new_faults {
            self.forget_fault_of(tool);
        }
        self.faults.extend(new_faults);
        is_clean
    }

    /// A new call takes the place of a faulty one of the same tool, or else of one that named no tool.
    fn forget_fault_of(&mut self, tool: &str) {
        let names_no_tool = |(name, rejection): &(String, Rejection)| {
            name.is_empty()
                || rejection
                    .violations()
                    .iter()
                    .any(|it| matches!(it.code(), Code::UnknownTool | Code::Turn))
        };
        let own = self.faults.iter().position(|(name, _)| name == tool);
        if let Some(place) = own.or_else(|| self.faults.iter().position(names_no_tool)) {
            self.faults.remove(place);
        }
    }

    pub(super) fn faults(&self) -> &[(String, Rejection)] {
        &self.faults
    }

    pub(super) fn print_calls(&self, language: Language) -> Result<(), Stop> {
        for (tool, arguments) in &self.calls {
            diagnostic::show_doubts(arguments.doubts(), language);
            let (tool, arguments) = (Value::from(tool.as_str()), arguments.json_text());
            _ = output::data(&format!(r#"{{"tool":{tool},"arguments":{arguments}}}"#))?;
        }
        Ok(())
    }
}

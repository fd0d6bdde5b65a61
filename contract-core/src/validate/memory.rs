//! What a validation has found out already. Unions, conditions and `unique` each go over a value
//! again, and nested they would multiply.

use std::collections::HashMap;

use super::{Pass, Validator};
use crate::json::{Digests, Node};
use crate::outcome::Violations;
use crate::shape::{Absence, Form, Part, Rest, Rule, Selector, Shape};
use crate::text::Trail;

/// With so many branchings open, a trial may be asked for again, and so it is remembered.
pub(super) const NESTED: usize = 2;

/// A node and a part, by index and address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Pairing(usize, usize);

impl Pairing {
    pub(super) fn new(part: &Part, node: Node<'_>) -> Self {
        Self(node.index(), std::ptr::from_ref(part).addr())
    }
}

/// How a node fared against a part.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub(super) faults: usize,
    /// How many keys were fields, which tells how close a variant is.
    pub(super) known_fields: usize,
    is_reported: bool,
}

#[derive(Default)]
pub(super) struct Memory {
    /// The counts of faults in the values that a stream has finished.
    pub(super) finished: HashMap<Pairing, usize>,
    trials: HashMap<Pairing, Tally>,
    /// How many trials were run, each of which left its notes.
    pub(super) trials_run: usize,
    // These three rest on the notes of the nodes.
    asides: HashMap<Pairing, Tally>,
    /// For each large object, the node of each member's value.
    pub(super) members: HashMap<usize, HashMap<String, usize>>,
    pub(super) digests: Digests,
}

impl Validator<'_> {
    pub(super) fn memory(&mut self) -> &mut Memory {
        self.memory.get_or_insert_default()
    }

    /// Counts the faults, and reports none. A trial leaves its own notes on the nodes, or none.
    pub(super) fn probe(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) -> Tally {
        let violations = std::mem::replace(&mut self.violations, Violations::new(0));
        let (repeats, known_fields) = (self.repeats.len(), std::mem::take(&mut self.known_fields));
        let pass = if self.pass == Pass::Aside { Pass::Aside } else { Pass::Trial };
        self.in_pass(pass, |validator| {
            // Nothing comes back to what the outermost union has tried.
            if validator.open_branchings >= NESTED {
                validator.remembered(part, node, trail);
            } else {
                validator.whole_part(part, node, trail);
            }
        });
        if pass == Pass::Trial
            && let Some(memory) = &mut self.memory
            && has_variant_notes(self.shape)
        {
            memory.asides = HashMap::new();
            memory.members = HashMap::new();
            memory.digests.forget();
        }
        self.repeats.truncate(repeats);
        Tally {
            faults: std::mem::replace(&mut self.violations, violations).count,
            known_fields: std::mem::replace(&mut self.known_fields, known_fields),
            is_reported: false,
        }
    }

    /// Validates, unless the outcome is known.
    pub(super) fn remembered(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        let pairing = Pairing::new(part, node);
        let is_reported = self.violations.has_room();
        if let Some(tally) = self.recall(pairing, is_reported) {
            self.violations.count += tally.faults;
            self.known_fields += tally.known_fields;
            return;
        }
        let (faults, known_fields) = (self.violations.count, self.known_fields);
        self.whole_part(part, node, trail);
        let (faults, known_fields) =
            (self.violations.count - faults, self.known_fields - known_fields);
        match self.pass {
            Pass::Main => {}
            Pass::Trial => {
                let memory = self.memory();
                memory.trials_run += 1;
                memory.trials.insert(pairing, Tally { faults, known_fields, is_reported });
            }
            // Conditions can reach one fault in more ways than a count holds.
            Pass::Aside => {
                let tally = Tally { faults: faults.min(1), known_fields: 0, is_reported };
                self.memory().asides.insert(pairing, tally);
            }
        }
    }

    fn recall(&self, pairing: Pairing, must_report: bool) -> Option<Tally> {
        let memory = self.memory.as_ref()?;
        let tally = match self.pass {
            Pass::Main => {
                let faults = *memory.finished.get(&pairing)?;
                Tally { faults, known_fields: 0, is_reported: true }
            }
            Pass::Trial => *memory.trials.get(&pairing)?,
            Pass::Aside => *memory.asides.get(&pairing)?,
        };
        (tally.faults == 0 || tally.is_reported || !must_report).then_some(tally)
    }

    /// Runs a union or conditions. Once the outermost has ended, nothing asks for its tallies again.
    pub(super) fn branching<R>(&mut self, run: impl FnOnce(&mut Self) -> R) -> R {
        self.open_branchings += 1;
        let outcome = run(self);
        self.open_branchings -= 1;
        if self.open_branchings == 0
            && let Some(memory) = &mut self.memory
        {
            memory.trials = HashMap::new();
            memory.asides = HashMap::new();
            memory.members = HashMap::new();
        }
        outcome
    }

    /// Whether `part` reads the notes inside its value, and a trial that passes over what it knows
    /// already may leave it those of another variant.
    pub(super) fn needs_own_notes(&self, part: &Part) -> bool {
        if self.pass != Pass::Trial {
            return false;
        }
        let reads_notes = builds(part)
            || part.as_union().is_some_and(|union| matches!(union.selector, Selector::OnlyFit))
            || !part.conditions.is_empty()
            || part.rules.iter().any(|rule| matches!(rule, Rule::Unique));
        reads_notes && has_variant_notes(self.shape)
    }
}

fn builds(part: &Part) -> bool {
    !part.checks.is_empty() || part.is_untagged_enum()
}

/// Whether two variants can leave notes on one node whose difference matters.
fn has_variant_notes(shape: &Shape) -> bool {
    let drops_members = |part: &Part| {
        let Form::Object(object) = &part.form else { return false };
        matches!(object.rest, Rest::Ignored | Rest::Foreign)
            || object.fields.iter().any(|field| {
                matches!(field.absence, Absence::Null | Absence::DefaultWhenNull)
                    || !field.aliases.is_empty()
            })
    };
    let find = || shape.parts().any(|part| builds(part) || drops_members(part));
    *shape.cache().has_variant_notes.get_or_init(find)
}

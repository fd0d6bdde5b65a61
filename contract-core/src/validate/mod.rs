//! Walks a shape over a parsed answer and collects every fault.
//!
//! A call for each scalar costs more than its checks, so inlining is forced. Not in
//! debug builds, where it would make each level of nesting take too much stack.

mod aside;
mod check;
mod condition;
mod directory;
mod limit;
mod memory;
mod object;
mod progress;
mod repeats;
mod rules;
mod secrets;
mod union;
mod visit;

use std::ops::Range;

pub(crate) use check::Judged;
pub(crate) use object::unknown_field;
pub(crate) use progress::Progress;
pub(crate) use secrets::{Suspicion, mark_secrets};
pub(crate) use union::takes_kind;
pub(crate) use visit::{Visit, visit};

use crate::json::{Document, Kind, Node, Note, Tree};
use crate::outcome::{Code, Violation, Violations};
use crate::shape::{Choice, Form, Part, Precision, Shape, wording};
use crate::text::{Path, Phrase, Trail};

pub(crate) struct Findings {
    pub(crate) violations: Violations,
    /// The keys that repeat an earlier member exactly.
    pub(crate) repeats: Vec<Range<usize>>,
    /// Whether a fallback variant passed over members that it does not know.
    pub(crate) has_foreign_members: bool,
}

/// Validates a whole reply, storing at most `cap` violations.
pub(crate) fn validate(shape: &Shape, root: Node<'_>, cap: usize) -> Findings {
    if cap > 0 {
        Suspicion::of_reply(shape).mark(root);
    }
    validate_part(shape, shape.root(), root, &Path::default(), cap)
}

/// With a `cap` above zero, the secrets in `node` must be marked.
fn validate_part(shape: &Shape, part: &Part, node: Node<'_>, path: &Path, cap: usize) -> Findings {
    let mut validator = Validator::new(shape, cap);
    validator.whole_value(part, node, &Trail::From(path));
    let Validator { violations, repeats, has_foreign_members, .. } = validator;
    Findings { violations, repeats, has_foreign_members }
}

/// Whether `value` is valid as `part`.
pub(crate) fn fits(shape: &Shape, part: &Part, value: &serde_json::Value) -> bool {
    fits_counting(shape, part, value, &mut 0)
}

/// As [`fits`], and adds to `steps` the work that unions and conditions took.
pub(crate) fn fits_counting(
    shape: &Shape,
    part: &Part,
    value: &serde_json::Value,
    steps: &mut usize,
) -> bool {
    let tree = Tree::of_value(value);
    let mut validator = Validator::new(shape, 0);
    validator.whole_value(part, Document { reply: "", tree: &tree }.root(), &Trail::Root);
    *steps += validator.careful_steps;
    validator.violations.is_empty()
}

struct Validator<'s> {
    shape: &'s Shape,
    violations: Violations,
    repeats: Vec<Range<usize>>,
    has_foreign_members: bool,
    /// How many keys were fields so far, which tells how close a variant is.
    known_fields: usize,
    pass: Pass,
    /// Whether every part takes the slower way, on which the pass and the memory count.
    is_careful: bool,
    careful_steps: usize,
    /// How many unions with a choice to make, and parts with conditions, are being run.
    open_branchings: usize,
    nested_forms: usize,
    /// The first value that took too many steps.
    given_up: Option<Violation>,
    /// Most validations need none.
    memory: Option<Box<memory::Memory>>,
}

/// Why the validator goes over a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// To read it: every node gets its note.
    Main,
    /// To see whether a variant fits. It passes over what an earlier trial has counted.
    Trial,
    /// To hold it against a condition.
    Aside,
}

impl<'s> Validator<'s> {
    #[inline]
    fn new(shape: &'s Shape, cap: usize) -> Self {
        Self {
            shape,
            violations: Violations::new(cap),
            repeats: Vec::new(),
            has_foreign_members: false,
            known_fields: 0,
            pass: Pass::Main,
            is_careful: false,
            careful_steps: 0,
            open_branchings: 0,
            nested_forms: 0,
            given_up: None,
            memory: None,
        }
    }

    fn in_pass(&mut self, pass: Pass, run: impl FnOnce(&mut Self)) {
        let outer = (self.pass, self.is_careful);
        (self.pass, self.is_careful) = (pass, true);
        run(self);
        (self.pass, self.is_careful) = outer;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn part(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        // One branch for all three.
        if part.checks.len() | part.conditions.len() | usize::from(self.is_careful) != 0 {
            return self.careful_part(part, node, trail);
        }
        self.form(part, node, trail);
    }

    #[inline(never)]
    fn careful_part(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        if self.is_careful && node.is_large() {
            self.remembered(part, node, trail);
        } else {
            self.whole_part(part, node, trail);
        }
    }

    /// The form, then the conditions, and on a sound value the checks.
    fn whole_part(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        self.careful_steps += 1;
        if self.needs_own_notes(part) {
            return self.in_pass(Pass::Main, |validator| validator.whole_part(part, node, trail));
        }
        let faults = self.violations.count;
        if part.conditions.is_empty() {
            self.form_in_pass(part, node, trail);
        } else {
            self.conditioned(part, node, trail);
        }
        if self.violations.count == faults && !part.checks.is_empty() {
            self.run_checks(part, node, trail);
        }
    }

    fn form_in_pass(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        match self.pass {
            Pass::Main | Pass::Trial => self.any_form(part, node, trail),
            Pass::Aside => self.form_aside(part, node, trail),
        }
    }

    #[inline(never)]
    fn any_form(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        self.form(part, node, trail);
    }

    #[inline]
    fn referred(&mut self, index: usize, node: Node<'_>, trail: &Trail<'_>) {
        let target = self.shape.definition(index);
        if let Form::Reference(_) = target.value().form {
            self.nested(node, trail, |validator| validator.shared_part(target, node, trail));
        } else {
            self.shared_part(target, node, trail);
        }
    }

    /// A definition, or the variant that was chosen. Many ways may lead to one of these.
    fn shared_part(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        match self.pass {
            Pass::Main => self.part(part, node, trail),
            Pass::Trial | Pass::Aside => self.remembered(part, node, trail),
        }
    }

    /// Scalars are judged here, in line. Containers recurse through functions of their own.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn form(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        let kind = node.kind();
        let broken = match &part.form {
            Form::Text if kind == Kind::Text => rules::on_text(&part.rules, node.text()),
            Form::Integer { min, max } if kind == Kind::Number => {
                rules::on_integer(&part.rules, *min, *max, node)
            }
            Form::Number(precision) if kind == Kind::Number => {
                node.set_note(match precision {
                    Precision::Single | Precision::Double => Note::Float,
                    Precision::Exact => Note::Exact,
                });
                rules::on_number(&part.rules, *precision, node)
            }
            Form::Boolean if matches!(kind, Kind::True | Kind::False) => None,
            Form::Null | Form::Nullable(_) if kind == Kind::Null => None,
            Form::Object(object) if kind == Kind::Object && part.rules.is_empty() => {
                return self.object(object, node, trail);
            }
            Form::Any
            | Form::Null
            | Form::Boolean
            | Form::Integer { .. }
            | Form::Number(_)
            | Form::Text
            | Form::Choice(_)
            | Form::Nullable(_)
            | Form::List(_)
            | Form::Tuple(_)
            | Form::Object(_)
            | Form::Union(_)
            | Form::Reference(_) => return self.composite(part, node, trail),
        };
        if let Some(code) = broken {
            self.fault(code, part, node, trail);
        }
    }

    #[inline(never)]
    fn composite(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        let kind = node.kind();
        match &part.form {
            Form::Nullable(inner) => return self.optional(part, inner, node, trail),
            Form::Object(object) if kind == Kind::Object => self.object(object, node, trail),
            Form::List(item) if kind == Kind::List => self.list(part, item, node, trail),
            Form::Tuple(items) if kind == Kind::List => self.tuple(part, items, node, trail),
            Form::Choice(choices) if choices.has(node) => {}
            Form::Choice(choices) if kind != Kind::Null => {
                return self.bad_choice(part, choices, node, trail);
            }
            Form::Union(union) => self.union(part, union, node, trail),
            Form::Reference(index) => self.referred(*index, node, trail),
            Form::Any => self.any(node, trail),
            Form::Null
            | Form::Boolean
            | Form::Integer { .. }
            | Form::Number(_)
            | Form::Text
            | Form::Choice(_)
            | Form::List(_)
            | Form::Tuple(_)
            | Form::Object(_) => return self.wrong_kind(part, node, trail),
        }
        if !part.rules.is_empty() {
            self.rules(part, node, trail);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn list(&mut self, part: &Part, item: &Part, node: Node<'_>, trail: &Trail<'_>) {
        for (index, node) in node.items().enumerate() {
            let item = part.leading.get(index).unwrap_or(item);
            self.part(item, node, &Trail::Index(trail, index));
        }
    }

    fn tuple(&mut self, part: &Part, items: &[Part], node: Node<'_>, trail: &Trail<'_>) {
        if node.len() != items.len() {
            self.fault(Code::Length, part, node, trail);
        }
        for (index, (item, node)) in items.iter().zip(node.items()).enumerate() {
            self.part(item, node, &Trail::Index(trail, index));
        }
    }

    #[cold]
    fn wrong_kind(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        // A list with nothing in it is `[]`, so its `null` says nothing about the source.
        let may_be_empty = matches!(part.form, Form::List(_)) && part.length_bounds().0 == 0;
        let says_missing = node.kind() == Kind::Null && !may_be_empty;
        self.fault(if says_missing { Code::Null } else { Code::Type }, part, node, trail);
    }

    /// A fault of the value itself also says that `null` is allowed, so that a model with nothing
    /// to put there is not pressed to invent something.
    fn optional(&mut self, part: &Part, inner: &Part, node: Node<'_>, trail: &Trail<'_>) {
        let first = self.violations.stored.len();
        self.part(inner, node, trail);
        for violation in self.violations.stored.iter_mut().skip(first) {
            let is_about_form = matches!(
                violation.code(),
                Code::Type
                    | Code::Enum
                    | Code::Format
                    | Code::Pattern
                    | Code::NonEmpty
                    | Code::Length
                    | Code::Range
            );
            if is_about_form && !violation.0.is_objection && violation.span() == Some(node.span()) {
                violation.0.expected = wording::expected_for(self.shape, part, node);
            }
        }
    }

    fn any(&mut self, node: Node<'_>, trail: &Trail<'_>) {
        match node.kind() {
            Kind::Number if !node.double().is_finite() => {
                self.fault(Code::Range, &Part::new(Form::Number(Precision::Double)), node, trail)
            }
            Kind::Number => node.set_note(Note::AsWritten),
            Kind::List => {
                for (index, item) in node.items().enumerate() {
                    self.any_inside(item, &Trail::Index(trail, index));
                }
            }
            Kind::Object => {
                self.mark_repeats(None, node, trail);
                for (key, value) in node.kept_members() {
                    self.any_inside(value, &Trail::Key(trail, key.shown_key()));
                }
            }
            _ => {}
        }
    }

    /// A value inside another, which no part describes.
    fn any_inside(&mut self, node: Node<'_>, trail: &Trail<'_>) {
        if self.is_careful && node.is_large() {
            self.remembered(Part::anything(), node, trail);
        } else {
            self.any(node, trail);
        }
    }

    #[cold]
    fn bad_choice(&mut self, part: &Part, choices: &[Choice], node: Node<'_>, trail: &Trail<'_>) {
        let shape = self.shape;
        self.violations.add(|| {
            let names = choices.iter().filter_map(|choice| choice.value.as_str());
            let meant =
                quotable_text(node).and_then(|text| wording::same_but_for_case(text, names));
            about(Code::Enum, wording::expected(shape, part), node, trail).with_suggestion(meant)
        });
    }

    #[cold]
    fn fault(&mut self, code: Code, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        if code == Code::Limit {
            return self.give_up_matching(node, trail);
        }
        let shape = self.shape;
        self.violations.add(|| about(code, wording::expected_for(shape, part, node), node, trail));
    }
}

fn about(code: Code, expected: impl Into<Phrase>, node: Node<'_>, trail: &Trail<'_>) -> Violation {
    let found = wording::found(node, code);
    Violation::of(code, expected).with_path(trail.path()).with_found(found).with_span(node.span())
}

/// A suggestion would give a secret away as surely as a quotation.
fn quotable_text(node: Node<'_>) -> Option<&str> {
    (node.kind() == Kind::Text && !node.is_secret()).then(|| node.text())
}

//! Walks a shape over a parsed answer and collects every fault.
//!
//! A call for each scalar costs more than its checks, so inlining is forced. Not in
//! debug builds, where it would make each level of nesting take too much stack.

mod check;
mod object;
mod repeats;
mod rules;
mod secrets;
mod union;
mod visit;

use std::collections::BTreeMap;
use std::ops::Range;

pub(crate) use check::Judged;
pub(crate) use object::unknown_field;
pub(crate) use secrets::{Suspicion, mark_secrets};
pub(crate) use union::takes_kind;
pub(crate) use visit::{Visit, visit};

use crate::json::{Canonical, Document, Kind, Node, Note, Tree};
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
pub(crate) fn validate_part(
    shape: &Shape,
    part: &Part,
    node: Node<'_>,
    path: &Path,
    cap: usize,
) -> Findings {
    let mut validator = Validator::new(shape, cap);
    validator.part(part, node, &Trail::From(path));
    let Validator { violations, repeats, has_foreign_members, .. } = validator;
    Findings { violations, repeats, has_foreign_members }
}

pub(crate) fn is_valid(shape: &Shape, part: &Part, node: Node<'_>) -> bool {
    validate_part(shape, part, node, &Path::default(), 0).violations.is_empty()
}

/// Whether `value` is valid as `part`.
pub(crate) fn fits(shape: &Shape, part: &Part, value: &serde_json::Value) -> bool {
    let mut tree = Tree::default();
    tree.push_value(value);
    is_valid(shape, part, Document { reply: "", tree: &tree }.root())
}

struct Validator<'s> {
    shape: &'s Shape,
    violations: Violations,
    repeats: Vec<Range<usize>>,
    has_foreign_members: bool,
    /// How many keys were fields so far, which tells how close a variant is.
    known_fields: usize,
    /// The variant that each node took in each untagged union. Without it, nested unions would try
    /// every combination.
    selections: BTreeMap<(usize, usize), union::Selection>,
}

impl<'s> Validator<'s> {
    fn new(shape: &'s Shape, cap: usize) -> Self {
        Self {
            shape,
            violations: Violations::new(cap),
            repeats: Vec::new(),
            has_foreign_members: false,
            known_fields: 0,
            selections: BTreeMap::new(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn part(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        if !part.checks.is_empty() {
            return self.checked_part(part, node, trail);
        }
        self.form(part, node, trail);
    }

    #[inline(never)]
    fn checked_part(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        let faults = self.violations.count;
        self.form(part, node, trail);
        if self.violations.count == faults {
            self.run_checks(part, node, trail);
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
            Form::List(item) if kind == Kind::List => {
                for (index, node) in node.items().enumerate() {
                    let item = part.leading.get(index).unwrap_or(item);
                    self.part(item, node, &Trail::Index(trail, index));
                }
            }
            Form::Tuple(items) if kind == Kind::List => {
                if node.len() != items.len() {
                    self.fault(Code::Length, part, node, trail);
                }
                for (index, (item, node)) in items.iter().zip(node.items()).enumerate() {
                    self.part(item, node, &Trail::Index(trail, index));
                }
            }
            Form::Choice(choices) if is_among(choices, node) => {}
            Form::Choice(choices) if kind != Kind::Null => {
                return self.bad_choice(part, choices, node, trail);
            }
            Form::Union(union) => self.union(part, union, node, trail),
            Form::Reference(index) => self.part(self.shape.definition(*index), node, trail),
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
                violation.0.expected = wording::expected(self.shape, part);
            }
        }
    }

    fn any(&mut self, node: Node<'_>, trail: &Trail<'_>) {
        match node.kind() {
            Kind::Number if !node.double().is_finite() => {
                self.fault(Code::Range, &Part::new(Form::Number(Precision::Double)), node, trail)
            }
            Kind::Number => node.set_note(Note::AsWritten),
            Kind::List => node
                .items()
                .enumerate()
                .for_each(|(index, item)| self.any(item, &Trail::Index(trail, index))),
            Kind::Object => {
                self.mark_repeats(None, node, trail);
                for (key, value) in node.kept_members() {
                    self.any(value, &Trail::Key(trail, key.shown_key()));
                }
            }
            _ => {}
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
        let shape = self.shape;
        self.violations.add(|| about(code, wording::expected(shape, part), node, trail));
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

fn is_among(choices: &[Choice], node: Node<'_>) -> bool {
    if node.kind() == Kind::Text {
        return choices.iter().any(|choice| choice.answers_to(node.text()));
    }
    let mut others = choices.iter().filter(|choice| !choice.value.is_string()).peekable();
    others.peek().is_some() && {
        let written = Canonical::as_written(node);
        others.any(|choice| Canonical::from(&choice.value) == written)
    }
}

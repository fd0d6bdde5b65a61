//! Walks a shape over a parsed answer and collects every fault.
//!
//! A call for each scalar costs more than its checks, so inlining is forced. Not in
//! debug builds, where it would make each level of nesting take too much stack.

mod check;
mod object;
mod rules;
mod union;
mod visit;

use std::collections::HashMap;
use std::ops::Range;

pub(crate) use check::{blame_build, place};
pub(crate) use object::unknown_field;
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
}

/// Validates a whole answer, storing at most `cap` violations.
pub(crate) fn validate(shape: &Shape, node: Node<'_>, cap: usize) -> Findings {
    validate_part(shape, shape.root(), node, &Path::default(), false, cap)
}

pub(crate) fn validate_part(
    shape: &Shape,
    part: &Part,
    node: Node<'_>,
    path: &Path,
    is_sensitive: bool,
    cap: usize,
) -> Findings {
    let mut validator = Validator {
        shape,
        violations: Violations::new(cap),
        repeats: Vec::new(),
        is_sensitive,
        known_fields: 0,
        choices: HashMap::new(),
    };
    validator.part(part, node, &Trail::From(path));
    Findings { violations: validator.violations, repeats: validator.repeats }
}

/// Whether `value` is valid as `part`.
pub(crate) fn fits(shape: &Shape, part: &Part, value: &serde_json::Value) -> bool {
    let mut tree = Tree::default();
    tree.push_value(value);
    validate_part(
        shape,
        part,
        Document { reply: "", tree: &tree }.root(),
        &Path::default(),
        false,
        0,
    )
    .violations
    .is_empty()
}

struct Validator<'s> {
    shape: &'s Shape,
    violations: Violations,
    repeats: Vec<Range<usize>>,
    /// Whether the current value is inside a `sensitive` one.
    is_sensitive: bool,
    /// How many keys were fields so far, which tells how close a variant is.
    known_fields: usize,
    /// The variant that each node took in each untagged union. Without it, nested unions would try
    /// every combination.
    choices: HashMap<(usize, usize), union::Choice>,
}

impl Validator<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn part(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        if part.marks.sensitive || !part.checks.is_empty() {
            return self.guarded_part(part, node, trail);
        }
        self.form(part, node, trail);
    }

    #[inline(never)]
    fn guarded_part(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        let (was_sensitive, faults) = (self.is_sensitive, self.violations.count);
        self.is_sensitive |= part.marks.sensitive;
        self.form(part, node, trail);
        if self.violations.count == faults {
            self.run_checks(part, node, trail);
        }
        self.is_sensitive = was_sensitive;
    }

    /// Scalars are judged here, in line. Containers recurse through functions of their own.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn form(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        let broken = match (&part.form, node.kind()) {
            (Form::Text, Kind::Text) => rules::on_text(&part.rules, node.text()),
            (Form::Integer { min, max }, Kind::Number) => {
                rules::on_integer(&part.rules, *min, *max, node)
            }
            (Form::Number(precision), Kind::Number) => {
                node.set_note(if *precision == Precision::Exact {
                    Note::Exact
                } else {
                    Note::AsWritten
                });
                rules::on_number(&part.rules, *precision, node)
            }
            (Form::Boolean, Kind::True | Kind::False)
            | (Form::Null | Form::Nullable(_), Kind::Null) => None,
            (Form::Object(object), Kind::Object) if part.rules.is_empty() => {
                return self.object(object, node, trail);
            }
            _ => return self.composite(part, node, trail),
        };
        if let Some(code) = broken {
            self.fault(code, part, node, trail);
        }
    }

    #[inline(never)]
    fn composite(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        match (&part.form, node.kind()) {
            (Form::Nullable(inner), _) => return self.optional(part, inner, node, trail),
            (Form::Object(object), Kind::Object) => self.object(object, node, trail),
            (Form::List(item), Kind::List) => {
                for (index, node) in node.items().enumerate() {
                    self.part(
                        part.leading.get(index).unwrap_or(item),
                        node,
                        &Trail::Index(trail, index),
                    );
                }
            }
            (Form::Tuple(items), Kind::List) => {
                if node.len() != items.len() {
                    self.fault(Code::Length, part, node, trail);
                }
                for (index, (item, node)) in items.iter().zip(node.items()).enumerate() {
                    self.part(item, node, &Trail::Index(trail, index));
                }
            }
            (Form::Choice(choices), _) if is_among(choices, node) => {}
            (Form::Choice(choices), kind) if kind != Kind::Null => {
                return self.bad_choice(part, choices, node, trail);
            }
            (Form::Union(union), _) => self.union(part, union, node, trail),
            (Form::Reference(index), _) => self.part(self.shape.definition(*index), node, trail),
            (Form::Any, _) => self.any(node, trail),
            // A list with nothing in it is `[]`, so its `null` says nothing about the source.
            (Form::List(_), Kind::Null) if part.length_bounds().0 == 0 => {
                return self.fault(Code::Type, part, node, trail);
            }
            (_, Kind::Null) => return self.fault(Code::Null, part, node, trail),
            _ => return self.fault(Code::Type, part, node, trail),
        }
        if !part.rules.is_empty() {
            self.rules(part, node, trail);
        }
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
            if is_about_form && violation.span() == Some(node.span()) {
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
                node.kept_members().for_each(|(key, value)| {
                    self.any(value, &Trail::key(trail, key.text(), self.is_sensitive))
                });
            }
            _ => {}
        }
    }

    #[cold]
    fn bad_choice(&mut self, part: &Part, choices: &[Choice], node: Node<'_>, trail: &Trail<'_>) {
        let (shape, is_sensitive) = (self.shape, self.is_sensitive);
        self.violations.add(|| {
            let names = choices.iter().filter_map(|choice| choice.value.as_str());
            let meant = (node.kind() == Kind::Text && !is_sensitive)
                .then(|| wording::same_but_for_case(node.text(), names))
                .flatten();
            about(Code::Enum, wording::expected(shape, part), node, trail, is_sensitive)
                .with_suggestion(meant)
        });
    }

    #[cold]
    fn fault(&mut self, code: Code, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        let shape = self.shape;
        self.report(code, || wording::expected(shape, part), node, trail, part);
    }

    #[cold]
    fn report(
        &mut self,
        code: Code,
        expected: impl FnOnce() -> Phrase,
        node: Node<'_>,
        trail: &Trail<'_>,
        part: &Part,
    ) {
        let (shape, is_sensitive) = (self.shape, self.is_sensitive);
        // Text where an object belongs may hold what was meant for a `sensitive` field in it.
        let is_masked = || {
            is_sensitive
                || (shape.marks().sensitive && shape.resolve(part).marks_within().sensitive)
        };
        self.violations.add(|| about(code, expected(), node, trail, is_masked()));
    }
}

fn about(
    code: Code,
    expected: Phrase,
    node: Node<'_>,
    trail: &Trail<'_>,
    is_masked: bool,
) -> Violation {
    let found = wording::found(node, code, is_masked);
    Violation::of(code, expected).with_path(trail.path()).with_found(found).with_span(node.span())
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

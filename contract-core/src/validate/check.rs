//! Runs the user's code on sound parts, and gives what it objects to a path, a span and a mask.

use super::Validator;
use super::visit::{Visit, visit};
use crate::json::{BuildError, Builder, Kind, Node};
use crate::outcome::{Code, Violation};
use crate::shape::{Part, Shape, wording};
use crate::text::{Expected, MASK, Path, Phrase, Segment, Trail};

impl Validator<'_> {
    pub(super) fn run_checks(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        let (shape, is_sensitive) = (self.shape, self.is_sensitive);
        for check in &part.checks {
            match (check.judge)(Builder::new(node).hiding(&check.hidden)) {
                Ok(violations) => {
                    for violation in violations {
                        self.violations.add(|| {
                            place(shape, part, node, &trail.path(), is_sensitive, violation)
                        });
                    }
                }
                // The other checks would fail to build in the same way.
                Err(error) => {
                    return self.violations.add(|| {
                        blame_build(shape, part, node, &trail.path(), is_sensitive, &error)
                    });
                }
            }
        }
    }
}

/// Completes a user's violation, whose path starts at `node`.
pub(crate) fn place(
    shape: &Shape,
    part: &Part,
    node: Node<'_>,
    path: &Path,
    is_sensitive: bool,
    mut violation: Violation,
) -> Violation {
    let blamed = violation.path().segments().iter().try_fold(node, |node, segment| match segment {
        Segment::Index(index) if node.kind() == Kind::List => node.items().nth(*index),
        Segment::Index(index) => node.member(&index.to_string()),
        Segment::Field(name) | Segment::Key(name) => node.member(name),
    });
    let mut inner = violation.path().clone();
    let (mut is_masked, mut message) = (is_sensitive, violation.expected().to_owned());
    let mut secrets = Vec::new();
    visit(shape, part, node, &mut |visit: &Visit<'_>| {
        let is_secret = is_sensitive || visit.marks.sensitive;
        if blamed.is_some_and(|blamed| blamed.index() == visit.node.index()) && !visit.is_key {
            // Only the shape knows which names in the pointer the model chose.
            (inner, is_masked) = (visit.trail.path(), is_masked || is_secret);
        }
        if is_secret
            && matches!(visit.node.kind(), Kind::Text | Kind::Number)
            && !visit.node.text().is_empty()
        {
            secrets.push(visit.node.text().to_owned());
        }
    });
    secrets.sort_unstable_by_key(|secret| std::cmp::Reverse(secret.len()));
    for secret in secrets {
        message = message.replace(&format!("{secret:?}"), MASK).replace(&secret, MASK);
    }
    if message != violation.expected() {
        violation.0.expected = Phrase::verbatim(message);
    }
    violation =
        violation.with_path(path.clone().join(&inner)).with_span(blamed.unwrap_or(node).span());
    match blamed {
        Some(blamed) if !matches!(blamed.kind(), Kind::List | Kind::Object) => {
            violation.with_found(wording::found(blamed, Code::Check, is_masked))
        }
        _ => violation,
    }
}

/// Turns the refusal of a type's own `Deserialize` into a violation at the innermost node.
pub(crate) fn blame_build(
    shape: &Shape,
    part: &Part,
    node: Node<'_>,
    path: &Path,
    is_sensitive: bool,
    error: &BuildError,
) -> Violation {
    let (mut inner, mut blamed_span, mut is_masked) = (Path::default(), node.span(), is_sensitive);
    let target = error.node().unwrap_or(node.index());
    let mut found = None;
    visit(shape, part, node, &mut |visit: &Visit<'_>| {
        if visit.node.index() == target {
            (inner, blamed_span) = (visit.trail.path(), visit.node.span());
            is_masked |= visit.marks.sensitive || visit.part.marks_within().sensitive;
            found = Some(wording::found(visit.node, Code::Build, is_masked));
        }
    });
    // A parser's message may quote any piece of its input.
    let message =
        if is_masked { Expected::ValidValue.into() } else { Phrase::verbatim(error.message()) };
    let mut violation = Violation::of(Code::Build, message)
        .with_path(path.clone().join(&inner))
        .with_span(blamed_span);
    violation.0.found = found;
    violation
}

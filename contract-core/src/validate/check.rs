//! Runs the user's code on sound parts, and gives what it objects to a path, a span and a mask.

use std::cell::{LazyCell, OnceCell};

use super::Validator;
use super::directory::Directory;
use crate::json::{BuildError, Builder, Kind, Node};
use crate::outcome::{Code, Violation};
use crate::shape::{Part, Shape, wording};
use crate::text::{Expected, MASK, Path, Phrase, Redactor, Segment, Trail};

impl Validator<'_> {
    pub(super) fn run_checks(&mut self, part: &Part, node: Node<'_>, trail: &Trail<'_>) {
        let shape = self.shape;
        let judged = LazyCell::new(|| Judged::new(shape, part, node, trail));
        for check in &part.checks {
            match (check.judge)(Builder::new(node).hiding(&check.hidden)) {
                Ok(objections) => {
                    for objection in objections {
                        self.violations.add(|| judged.place(objection));
                    }
                }
                // The other checks would fail to build in the same way.
                Err(error) => return self.violations.add(|| judged.blame(&error)),
            }
        }
    }
}

/// A sound value that the user's code has seen. Its secrets must be marked.
pub(crate) struct Judged<'a> {
    shape: &'a Shape,
    node: Node<'a>,
    trail: &'a Trail<'a>,
    directory: Directory<'a>,
    redactor: OnceCell<Redactor>,
}

impl<'a> Judged<'a> {
    pub(crate) fn new(
        shape: &'a Shape,
        part: &'a Part,
        node: Node<'a>,
        trail: &'a Trail<'a>,
    ) -> Self {
        Self {
            shape,
            node,
            trail,
            directory: Directory::new(shape, part, node),
            redactor: OnceCell::new(),
        }
    }

    /// Completes an objection, whose path starts at the value.
    pub(crate) fn place(&self, mut objection: Violation) -> Violation {
        objection.0.is_objection = true;
        objection.0.checked_nodes = Some(self.node.index()..self.node.end());
        // Only the user's own words are the same in every language, and only they can quote.
        if objection.0.expected.is_verbatim() {
            objection.0.expected = Phrase::verbatim(self.redactor().redact(objection.expected()));
        }
        // One that comes from a check of the user's own quotes what that check saw.
        if objection.found().is_some_and(|found| self.redactor().redact(found) != found) {
            objection = objection.with_found(Phrase::verbatim(MASK));
        }
        let (reached, beyond) = self.directory.follow(objection.path().segments());
        let beyond: Path = beyond.iter().map(|segment| self.shown(segment)).collect();
        let objection = objection.with_path(self.path_of(reached).join(&beyond));
        if !beyond.is_root() {
            return objection.with_span(self.node.span());
        }
        let objection = objection.with_span(reached.span());
        if let Kind::List | Kind::Object = reached.kind() {
            return objection;
        }
        objection.with_found(wording::found(reached, Code::Check))
    }

    /// Turns the refusal of a type's own `Deserialize` into a violation at the innermost node.
    pub(crate) fn blame(&self, error: &BuildError) -> Violation {
        let blamed = error.node().map_or(self.node, |index| self.node.at(index));
        // A parser's message may quote any piece of its input, which no redactor would find. A
        // key's parser is blamed at its value, so the whole of that member counts.
        let key = self.node.key_of(blamed);
        let message = if key.into_iter().chain(blamed.descendants()).any(Node::is_secret) {
            Expected::ValidValue.into()
        } else {
            Phrase::verbatim(error.message())
        };
        Violation::of(Code::Build, message)
            .with_path(self.path_of(blamed))
            .with_found(wording::found(blamed, Code::Build))
            .with_span(blamed.span())
    }

    /// Where the value at `path` starts in the reply, or else the nearest one around it.
    pub(crate) fn position_of(&self, path: &Path) -> usize {
        self.directory.follow(path.segments()).0.span().start
    }

    fn path_of(&self, node: Node<'_>) -> Path {
        self.trail.path().join(&self.directory.path_of(node))
    }

    /// A step of the user's pointer that leads to no node. It may be made of a secret.
    fn shown(&self, segment: &Segment) -> Segment {
        let name = segment.name();
        let is_secret = !self.shape.has_field(&name) && self.redactor().redact(&name) != name;
        if is_secret { Segment::Key(MASK.to_owned()) } else { segment.clone() }
    }

    fn redactor(&self) -> &Redactor {
        self.redactor.get_or_init(|| {
            let mut secrets = Vec::new();
            self.shape.quotable(self.node, &mut secrets);
            Redactor::new(secrets)
        })
    }
}

//! Follows the nodes of one candidate as the scanner adds them, and says what each brings.

use std::collections::HashSet;
use std::ops::Range;

use super::{Preview, PreviewKind};
use crate::json::{Document, Kind, Node};
use crate::outcome::{Code, Violation};
use crate::read::{Policy, Reader, decode_loosely};
use crate::shape::{Form, Part, Rest, Selector, Shape, wording};
use crate::text::{Path, Segment};
use crate::validate::{takes_kind, unknown_field, validate_part};

pub(super) type Sink<'s> = dyn FnMut(Preview<'_>) + 's;

/// What a value must be. `None` inside a union whose variant is not known yet.
#[derive(Clone, Copy)]
struct Wanted<'g> {
    part: Option<&'g Part>,
    is_sensitive: bool,
}

/// A list or object that is open.
pub(super) struct Level<'g> {
    index: usize,
    wanted: Wanted<'g>,
    /// Past references, and past a union once its tag has come.
    resolved: Option<&'g Part>,
    /// The key whose value is due, and whether it is a field.
    key: Option<(usize, bool)>,
    count: usize,
}

/// The place of the value that is being read.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    levels: &'a [Level<'a>],
    document: &'a Document<'a>,
    shape: &'a Shape,
}

impl Place<'_> {
    fn in_reply(self) -> Path {
        self.levels
            .iter()
            .map(|level| match level.key {
                Some((key, true)) => Segment::Field(self.document.node(key).text().to_owned()),
                Some(_) if level.wanted.is_sensitive => Segment::Key(crate::text::MASK.to_owned()),
                Some((key, false)) => Segment::Key(self.document.node(key).text().to_owned()),
                None => Segment::Index(level.count),
            })
            .collect()
    }

    pub(super) fn in_answer(self) -> Path {
        self.shape.path_in_answer(&self.in_reply())
    }
}

pub(super) struct Follower<'g> {
    reader: Reader<'g>,
    pub(super) candidate: usize,
    levels: Vec<Level<'g>>,
    /// The first node that has not been seen.
    next: usize,
    /// How much of the open text was used, and how much that gave.
    shown: (usize, usize),
    reported: HashSet<(Option<usize>, Code, String)>,
}

impl<'g> Follower<'g> {
    pub(super) fn new(reader: Reader<'g>, candidate: usize) -> Self {
        Self {
            reader,
            candidate,
            levels: Vec::new(),
            next: 0,
            shown: (0, 0),
            reported: HashSet::new(),
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.levels.len()
    }

    pub(super) fn due_key<'d>(&self, document: &'d Document<'d>) -> Option<&'d str> {
        self.levels.last()?.key.map(|(key, _)| document.node(key).text())
    }

    pub(super) fn catch_up(
        &mut self,
        document: &Document<'_>,
        open_text: Option<Range<usize>>,
        sink: &mut Sink<'_>,
    ) {
        loop {
            // An open container has no end yet.
            while let Some(level) = self
                .levels
                .pop_if(|level| (1..=self.next).contains(&document.node(level.index).end()))
            {
                self.finish(document.node(level.index), level.wanted, document, sink);
            }
            if self.next >= document.tree.entries.len() {
                break;
            }
            self.next += 1;
            self.meet(document.node(self.next - 1), document, sink);
        }
        if let Some(raw) =
            open_text.and_then(|text| document.reply.get(text.start + self.shown.0..text.end))
        {
            if !raw.bytes().any(|byte| byte == b'\\') {
                self.shown = (self.shown.0 + raw.len(), self.shown.1 + raw.len());
                return self.show_text(raw, document, sink);
            }
            let mut piece = String::new();
            self.shown =
                (self.shown.0 + decode_loosely(raw, &mut piece), self.shown.1 + piece.len());
            self.show_text(&piece, document, sink);
        }
    }

    fn place<'a>(&'a self, document: &'a Document<'a>) -> Place<'a> {
        Place { levels: &self.levels, document, shape: self.reader.shape }
    }

    fn show_text(&self, text: &str, document: &Document<'_>, sink: &mut Sink<'_>) {
        if !text.is_empty() {
            sink(Preview {
                text,
                place: Some(self.place(document)),
                ..Preview::new(PreviewKind::Text, self.candidate)
            });
        }
    }

    fn meet(&mut self, node: Node<'_>, document: &Document<'_>, sink: &mut Sink<'_>) {
        if self.levels.last().is_some_and(|level| {
            level.key.is_none() && document.node(level.index).kind() == Kind::Object
        }) {
            return self.meet_key(node, document, sink);
        }
        let (shape, wanted) = (self.reader.shape, self.wanted(document));
        match node.kind() {
            kind @ (Kind::List | Kind::Object) => {
                let fitting = wanted.part.filter(|part| takes_kind(shape, part, kind));
                if let (Some(part), None) = (wanted.part, fitting) {
                    let violation = Violation::of(Code::Type, wording::expected(shape, part))
                        .with_path(self.place(document).in_reply());
                    self.report(&violation.with_span(node.span()), sink);
                }
                self.levels.push(Level {
                    index: node.index(),
                    wanted,
                    resolved: fitting.map(|part| shape.resolve(part)),
                    key: None,
                    count: 0,
                });
                return;
            }
            Kind::Text => {
                let shown = std::mem::take(&mut self.shown).1;
                self.show_text(node.text().get(shown..).unwrap_or_default(), document, sink);
                self.select_variant(node, document);
            }
            _ => {}
        }
        self.finish(node, wanted, document, sink);
    }

    fn meet_key(&mut self, key: Node<'_>, document: &Document<'_>, sink: &mut Sink<'_>) {
        let Some(level) = self.levels.last_mut() else { return };
        let mut is_field = false;
        if let Some(Form::Union(union)) = level.resolved.map(|part| &part.form) {
            match &union.selector {
                Selector::Key => {
                    level.resolved = union
                        .variants
                        .iter()
                        .find(|variant| variant.answers_to(key.text()))
                        .map(|variant| &variant.part)
                }
                selector => is_field = matches!(selector, Selector::Tag(tag) if tag == key.text()),
            }
        }
        let object = level.resolved.and_then(|part| {
            if let Form::Object(object) = &part.form { Some(object) } else { None }
        });
        is_field |= object
            .is_some_and(|object| object.fields.iter().any(|field| field.answers_to(key.text())));
        level.key = Some((key.index(), is_field));
        let is_sensitive = level.wanted.is_sensitive;
        if let Some(object) = object
            .filter(|object| !is_field && matches!(object.rest, Rest::Refused) && self.has_room())
        {
            self.report(
                &unknown_field(object, key, is_sensitive)
                    .with_path(self.place(document).in_reply()),
                sink,
            );
        }
    }

    fn select_variant(&mut self, text: Node<'_>, document: &Document<'_>) {
        let (shape, key) = (self.reader.shape, self.due_key(document));
        if let Some(level) = self.levels.last_mut()
            && let Some(Form::Union(union)) = level.resolved.map(|part| &part.form)
            && matches!(&union.selector, Selector::Tag(tag) if Some(tag.as_str()) == key)
        {
            level.resolved = union.named(text.text()).map(|variant| shape.resolve(&variant.part));
        }
    }

    fn wanted(&self, document: &Document<'_>) -> Wanted<'g> {
        let shape = self.reader.shape;
        let part = self.levels.last().map_or(Some(shape.root()), |level| {
            match (&level.resolved?.form, self.due_key(document)) {
                (Form::Object(object), Some(key)) => {
                    let entry = || {
                        if let Rest::Entries { value, .. } = &object.rest {
                            Some(&**value)
                        } else {
                            None
                        }
                    };
                    object
                        .fields
                        .iter()
                        .find(|field| field.answers_to(key))
                        .map(|field| &field.part)
                        .or_else(entry)
                }
                _ => level.resolved?.item(level.count),
            }
        });
        let is_marked = |part: &Part| {
            [part, part.value(), shape.resolve(part)].iter().any(|part| part.marks.sensitive)
        };
        let is_inside = self.levels.last().is_some_and(|level| {
            level.wanted.is_sensitive || level.resolved.is_some_and(is_marked)
        });
        Wanted {
            part,
            is_sensitive: shape.marks().sensitive && (is_inside || part.is_some_and(is_marked)),
        }
    }

    /// Validates a whole value, announces it, and moves on to the next.
    fn finish(
        &mut self,
        node: Node<'_>,
        wanted: Wanted<'g>,
        document: &Document<'_>,
        sink: &mut Sink<'_>,
    ) {
        let Reader { shape, limits, .. } = self.reader;
        let faulty = wanted.part.filter(|part| {
            !validate_part(shape, part, node, &Path::default(), false, 0).violations.is_empty()
        });
        match (faulty, self.levels.last()) {
            (Some(part), _) if self.has_room() => {
                let found = validate_part(
                    shape,
                    part,
                    node,
                    &self.place(document).in_reply(),
                    wanted.is_sensitive,
                    limits.violations,
                );
                found.violations.stored.iter().for_each(|violation| self.report(violation, sink));
            }
            (None, Some(level)) if self.levels.len() > shape.answer_depth() => {
                let drops_others = |part: &Part| match &part.form {
                    Form::Object(object) => !matches!(object.rest, Rest::Kept),
                    _ => false,
                };
                let is_unknown = level.key.is_some_and(|(_, is_field)| !is_field)
                    && wanted.part.is_none()
                    && level.resolved.is_some_and(drops_others);
                let kind = if level.key.is_some() { PreviewKind::Field } else { PreviewKind::Item };
                if !is_unknown && level.resolved.is_some() {
                    sink(Preview {
                        node: Some(node),
                        place: Some(self.place(document)),
                        ..Preview::new(kind, self.candidate)
                    });
                }
            }
            _ => {}
        }
        if let Some(level) = self.levels.last_mut() {
            (level.key, level.count) = (None, level.count + 1);
        }
    }

    fn has_room(&self) -> bool {
        self.reported.len() < self.reader.limits.violations
    }

    /// Each fault is told once, though every value around it shows it again.
    pub(super) fn report(&mut self, violation: &Violation, sink: &mut Sink<'_>) {
        use Code::{Length, Limit, NonEmpty, Pattern, Range, Syntax, Unique};
        let may_be_coerced = self.reader.policy == Policy::Coerce
            && !matches!(
                violation.code(),
                Range | Length | NonEmpty | Pattern | Unique | Syntax | Limit
            );
        let identity = (
            violation.span().map(|span| span.start),
            violation.code(),
            violation.path().to_string(),
        );
        if self.has_room() && self.reported.insert(identity) && !may_be_coerced {
            sink(Preview {
                violation: Some(violation),
                ..Preview::new(PreviewKind::Violation, self.candidate)
            });
        }
    }
}

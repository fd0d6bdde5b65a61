//! Follows the nodes of one candidate as the scanner adds them, and says what each brings.

use std::collections::HashSet;
use std::ops::Range;

use super::place::{DueKey, Level, Place, Wanted, suspicion};
use super::preview::{Preview, PreviewKind};
use crate::json::{Document, Kind, Node};
use crate::outcome::{Code, Violation};
use crate::read::{Policy, Reader, decode_loosely};
use crate::shape::{Form, Part, Rest, Selector, wording};
use crate::text::Path;
use crate::validate::{Progress, takes_kind, unknown_field};

pub(super) type Sink<'s> = dyn FnMut(Preview<'_>) + 's;

/// How much of the open text was shown.
#[derive(Default)]
struct Shown {
    written: usize,
    decoded: usize,
}

pub(super) struct Follower<'g> {
    reader: Reader<'g>,
    pub(super) candidate: usize,
    /// Whether faults are kept back, since the whole text may give its quotes another reading.
    pub(super) is_muted: bool,
    levels: Vec<Level<'g>>,
    /// The first node that has not been seen.
    next: usize,
    shown: Shown,
    progress: Progress,
    reported: HashSet<(Option<usize>, Code, String)>,
}

impl<'g> Follower<'g> {
    pub(super) fn new(reader: Reader<'g>, candidate: usize) -> Self {
        Self {
            reader,
            candidate,
            is_muted: false,
            levels: Vec::new(),
            next: 0,
            shown: Shown::default(),
            progress: Progress::default(),
            reported: HashSet::new(),
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.levels.len()
    }

    pub(super) fn due_key<'d>(&self, document: &'d Document<'d>) -> Option<&'d str> {
        self.levels.last()?.key.map(|key| document.node(key.index).text())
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
                self.finish(document.node(level.index), &level.wanted, document, sink);
            }
            if self.next >= document.tree.entries.len() {
                break;
            }
            self.next += 1;
            self.meet(document.node(self.next - 1), document, sink);
        }
        let unshown = open_text.map(|text| text.start + self.shown.written..text.end);
        let Some(raw) = unshown.and_then(|unshown| document.reply.get(unshown)) else { return };
        if !raw.bytes().any(|byte| byte == b'\\') {
            self.shown.written += raw.len();
            self.shown.decoded += raw.len();
            return self.show_text(raw, document, sink);
        }
        let mut piece = String::new();
        self.shown.written += decode_loosely(raw, &mut piece);
        self.shown.decoded += piece.len();
        self.show_text(&piece, document, sink);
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
                if let (Some(part), None, true) = (wanted.part, fitting, self.has_room()) {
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
                let shown = std::mem::take(&mut self.shown).decoded;
                self.show_text(node.text().get(shown..).unwrap_or_default(), document, sink);
                self.select_variant(node, document);
            }
            _ => {}
        }
        self.finish(node, &wanted, document, sink);
    }

    fn meet_key(&mut self, key: Node<'_>, document: &Document<'_>, sink: &mut Sink<'_>) {
        let Some(level) = self.levels.last_mut() else { return };
        key.set_secret(level.wanted.suspicion.hides_key(key.text()));
        let mut is_field = false;
        if let Some(union) = level.resolved.and_then(Part::as_union) {
            match &union.selector {
                Selector::Tag(tag) => is_field = tag == key.text(),
                Selector::Key => {
                    level.resolved = union.known_as(key.text()).map(|variant| &variant.part);
                }
                Selector::FirstFit { .. } | Selector::OnlyFit => {}
            }
        }
        let object = level.resolved.and_then(Part::as_object);
        is_field |= object.is_some_and(|object| object.field(key.text()).is_some());
        level.key = Some(DueKey { index: key.index(), is_field });
        if let Some(object) = object
            && !is_field
            && matches!(object.rest, Rest::Refused)
            && self.has_room()
        {
            let path = self.place(document).in_reply();
            self.report(&unknown_field(self.reader.shape, object, key).with_path(path), sink);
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
        let suspicion = suspicion(self.reader.shape, &self.levels, document);
        Wanted { part: self.wanted_part(document), suspicion }
    }

    fn wanted_part(&self, document: &Document<'_>) -> Option<&'g Part> {
        let Some(level) = self.levels.last() else { return Some(self.reader.shape.root()) };
        let Some(key) = self.due_key(document) else { return level.resolved?.item(level.count) };
        let object = level.resolved?.as_object()?;
        if let Some(field) = object.field(key) {
            return Some(&field.part);
        }
        if let Rest::Entries { value, .. } = &object.rest { Some(value) } else { None }
    }

    /// Validates a whole value, announces it, and moves on to the next.
    fn finish(
        &mut self,
        node: Node<'_>,
        wanted: &Wanted<'g>,
        document: &Document<'_>,
        sink: &mut Sink<'_>,
    ) {
        let Reader { shape, limits, .. } = self.reader;
        let mut faults = 0;
        if let Some(part) = wanted.part {
            faults = self.progress.validate(shape, part, node, &Path::default(), 0).count;
            if faults > 0 && self.has_room() {
                wanted.suspicion.mark(node);
                let path = self.place(document).in_reply();
                let found = self.progress.validate(shape, part, node, &path, limits.violations);
                found.stored.iter().for_each(|violation| self.report(violation, sink));
            }
            self.progress.finish(part, node, faults);
        }
        if let Some(kind) = self.news_of(wanted).filter(|_| faults == 0) {
            let place = Some(self.place(document));
            sink(Preview { node: Some(node), place, ..Preview::new(kind, self.candidate) });
        }
        if let Some(level) = self.levels.last_mut() {
            (level.key, level.count) = (None, level.count + 1);
        }
    }

    /// How a sound value is announced. The whole answer is not, nor a member that is no part of it.
    fn news_of(&self, wanted: &Wanted<'g>) -> Option<PreviewKind> {
        let is_inside_answer = self.levels.len() > self.reader.shape.answer_depth();
        let level = self.levels.last().filter(|_| is_inside_answer)?;
        let parent = level.resolved?;
        let Some(key) = level.key else { return Some(PreviewKind::Item) };
        let drops_others =
            parent.as_object().is_some_and(|object| !matches!(object.rest, Rest::Kept));
        let is_dropped = !key.is_field && wanted.part.is_none() && drops_others;
        (!is_dropped).then_some(PreviewKind::Field)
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
        let may_be_recased = self.reader.recases_enums && violation.code() == Code::Enum;
        let may_be_coerced = may_be_coerced || may_be_recased;
        let identity = (
            violation.span().map(|span| span.start),
            violation.code(),
            violation.path().to_string(),
        );
        let may_be_misread = self.is_muted && violation.code() != Limit;
        if self.has_room() && self.reported.insert(identity) && !may_be_coerced && !may_be_misread {
            sink(Preview {
                violation: Some(violation),
                ..Preview::new(PreviewKind::Violation, self.candidate)
            });
        }
    }
}

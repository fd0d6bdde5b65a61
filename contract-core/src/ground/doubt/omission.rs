//! Values that are left empty, though the source may have them.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::{Scene, field};
use crate::ground::index::Wanted;
use crate::ground::label::{Sought, Zones};
use crate::ground::mention::{Length, Mention, Topic, Value};
use crate::ground::phrase::SearchText;
use crate::ground::token::{Class, Gap};
use crate::ground::{MOST_NAMES, claim};
use crate::json::{Kind, Node};
use crate::outcome::{Doubt, DoubtReason};
use crate::shape::{Field, Form, Labels, Part, Shape};
use crate::text::{Misgiving, Path, Phrase, Trail, quote};
use crate::validate::{Visit, visit};

/// A wider object is a sparse record, in which an absent field says nothing.
const MOST_FIELDS: usize = 256;

/// So many values of an enum are looked for in the source.
const MOST_CHOICES: usize = 64;

/// In tokens: how far from its evidence the line of a list's item is searched.
const REACH: usize = 64;

/// Past this many doubts, one about the whole answer stands for the rest.
const MOST_DOUBTS: usize = 10_000;

/// What would fill a gap.
#[derive(PartialEq, Eq)]
enum Filling {
    Count,
    Number,
    Duration,
    Date,
    Time,
    OneOf(Vec<String>),
    /// Nothing that a grammar can tell from the rest of the source.
    Other,
}

/// A place in the answer that is left empty.
struct Vacancy {
    filling: Filling,
    /// Its `near` labels. A value from elsewhere would be rejected, so none is missing here.
    near: Option<Labels>,
    sought: Sought,
}

impl Vacancy {
    fn of(shape: &Shape, empty: &Part, outer: Option<&Labels>) -> Self {
        Self {
            filling: Filling::of(shape, empty),
            near: field::near(shape, empty, outer),
            sought: field::sought(field::element(shape, empty)),
        }
    }
}

pub(in crate::ground) fn has_gaps(shape: &Shape, answer: Node<'_>) -> bool {
    let mut has_any = answer.says_nothing();
    visit(shape, shape.answer(), answer, &mut |visit: &Visit<'_>| {
        has_any = has_any || !gaps(visit).is_empty();
    });
    has_any
}

/// The fields of an object that are `null`, absent or an empty list, with their positions.
fn gaps<'a>(visit: &Visit<'a>) -> Vec<(&'a Field, usize)> {
    let object = visit.part.as_object().filter(|_| visit.node.kind() == Kind::Object);
    let Some(object) = object else { return Vec::new() };
    let (mut gaps, mut present) = (Vec::new(), HashSet::new());
    for (key, value) in visit.node.members() {
        let Some(position) = object.position(key.text()) else { continue };
        if present.insert(position) && value.says_nothing() {
            gaps.push((&object.fields[position], value.span().start));
        }
    }
    if object.fields.len() <= MOST_FIELDS {
        let absent = object.fields.iter().enumerate().filter(|(at, _)| !present.contains(at));
        gaps.extend(absent.map(|(_, field)| (field, visit.node.span().end)));
    }
    gaps
}

impl Filling {
    fn of(shape: &Shape, empty: &Part) -> Self {
        let part = field::element(shape, empty);
        let words =
            part.choices().iter().take(MOST_CHOICES).filter_map(|choice| choice.value.as_str());
        match field::sought(part) {
            Sought::Number if field::is_duration(shape, empty) => Self::Duration,
            Sought::Number if matches!(part.form, Form::Number(_)) => Self::Number,
            Sought::Number => Self::Count,
            Sought::Date => Self::Date,
            Sought::Time => Self::Time,
            Sought::Text if part.choices().is_empty() => Self::Other,
            Sought::Text => Self::OneOf(words.map(|word| word.replace('_', " ")).collect()),
        }
    }

    fn is_met_by(&self, mention: &Mention) -> bool {
        let is_number = mention.topic == Topic::Number;
        mention.values().any(|value| match value {
            Value::Number(number) => {
                is_number
                    && (*self == Self::Number || (*self == Self::Count && number.is_integer()))
            }
            Value::Length(_) => *self == Self::Duration,
            Value::Date(_) => *self == Self::Date,
            Value::Time(_) => *self == Self::Time,
            Value::Moment(_) | Value::Instant(_) => false,
        })
    }
}

/// What the answer accounts for.
struct Account<'a> {
    scene: &'a Scene<'a>,
    /// The evidence, in order, each with the furthest end so far.
    taken: Vec<Range<usize>>,
    /// The values that need no evidence. Each accounts for every mention of itself.
    unproved: HashSet<Value>,
    /// The stretch over the evidence of each item of a list.
    items: HashMap<String, Range<usize>>,
}

pub(super) fn doubts(scene: &Scene<'_>) -> Vec<Doubt> {
    let (shape, answer) = (scene.shape, scene.answer);
    if !has_gaps(shape, answer) {
        return Vec::new();
    }
    let account = Account::new(scene);
    let doubt = |path, position, words| Doubt::new(path, position, DoubtReason::Omitted, words);
    if answer.says_nothing() {
        let vacancy = Vacancy::of(shape, shape.answer(), None);
        let words = account.unclaimed(&vacancy).filter(|_| !scene.is_item);
        let words = words.map(|tokens| account.objection(&tokens));
        return Vec::from_iter(words.map(|it| doubt(Path::default(), answer.span().start, it)));
    }
    let (mut doubts, mut names_left) = (Vec::new(), MOST_NAMES);
    // A list or a map has the same fields many times over.
    let (mut vacancies, mut anywhere) = (HashMap::new(), HashMap::new());
    visit(shape, shape.answer(), answer, &mut |visit: &Visit<'_>| {
        if visit.node.kind() != Kind::Object || doubts.len() >= MOST_DOUBTS {
            return;
        }
        let line = item_of(scene, &visit.trail.path()).map(|item| account.line_of(&item));
        if line == Some(None) {
            return;
        }
        for (field, position) in gaps(visit) {
            let outer = visit.marks.labels.as_ref();
            let key = (std::ptr::from_ref(field).addr(), outer.cloned());
            let vacancy = (vacancies.entry(key.clone()))
                .or_insert_with(|| Vacancy::of(shape, &field.part, outer));
            let words = match line.clone().flatten() {
                Some(line) => {
                    account.unclaimed_mention(vacancy, line).map(|it| account.objection(&it))
                }
                None => (anywhere.entry(key))
                    .or_insert_with(|| account.objection_to(field, vacancy, &mut names_left))
                    .clone(),
            };
            let path = || Trail::Field(visit.trail, &field.name).path();
            doubts.extend(words.map(|words| doubt(path(), position, words)));
        }
    });
    if doubts.len() >= MOST_DOUBTS {
        doubts.push(doubt(Path::default(), 0, Misgiving::UnclaimedMention { words: None }.into()));
    }
    doubts
}

/// The pointer of the list's item that a value belongs to.
fn item_of(scene: &Scene<'_>, path: &Path) -> Option<String> {
    path.item().map(|item| item.to_string()).or_else(|| scene.is_item.then(String::new))
}

impl<'a> Account<'a> {
    fn new(scene: &'a Scene<'a>) -> Self {
        let mut taken: Vec<_> = scene.placed.iter().map(|placed| placed.tokens.clone()).collect();
        taken.sort_by_key(|tokens| tokens.start);
        for later in 1..taken.len() {
            taken[later].end = taken[later].end.max(taken[later - 1].end);
        }
        let mut items: HashMap<String, Range<usize>> = HashMap::new();
        for placed in scene.placed {
            let Some(item) = item_of(scene, &placed.claim.path) else { continue };
            let stretch = items.entry(item).or_insert_with(|| placed.tokens.clone());
            *stretch = stretch.start.min(placed.tokens.start)..stretch.end.max(placed.tokens.end);
        }
        Self { scene, taken, unproved: unproved_values(scene), items }
    }

    /// What the whole source has against leaving `field` empty.
    fn objection_to(
        &self,
        field: &Field,
        vacancy: &Vacancy,
        names_left: &mut usize,
    ) -> Option<Phrase> {
        if !self.may_be_filled(vacancy) {
            return None;
        }
        let labels = field::labels(field);
        let label = (*names_left > 0).then(|| self.scene.stated_label(&labels)).flatten();
        *names_left = names_left.saturating_sub(1);
        match label {
            Some(label) => Some(Misgiving::UnansweredLabel { label: &quote(label) }.into()),
            None => self.unclaimed(vacancy).map(|tokens| self.objection(&tokens)),
        }
    }

    /// With `near` labels, whether one of them has a value that the answer does not use.
    fn may_be_filled(&self, vacancy: &Vacancy) -> bool {
        let Some(zones) = self.zones(vacancy) else { return true };
        if vacancy.filling != Filling::Other {
            return self.unclaimed(vacancy).is_some();
        }
        let tokens = self.scene.finder.index.tokens();
        zones.has_token(|at| tokens.class(at) != Some(Class::Mark) && !self.is_taken(&(at..at + 1)))
    }

    fn zones(&self, vacancy: &Vacancy) -> Option<Arc<Zones>> {
        vacancy.near.as_ref().map(|labels| self.scene.finder.zones(labels, vacancy.sought))
    }

    fn objection(&self, unclaimed: &Range<usize>) -> Phrase {
        Misgiving::UnclaimedMention { words: self.scene.quoted(unclaimed).as_deref() }.into()
    }

    /// The rest of the lines on which an item's evidence stands.
    fn line_of(&self, item: &str) -> Option<Range<usize>> {
        let (stretch, tokens) = (self.items.get(item)?, self.scene.finder.index.tokens());
        let starts_line = |at: &usize| tokens.gap(*at) >= Gap::Line;
        let start = (stretch.start.saturating_sub(REACH)..=stretch.start).rfind(starts_line);
        let end = (stretch.end..stretch.end + REACH).find(starts_line);
        let line = start.unwrap_or(stretch.start)..end.unwrap_or(stretch.end);
        (line.len() <= 4 * REACH).then_some(line)
    }

    fn is_taken(&self, tokens: &Range<usize>) -> bool {
        let earlier = &self.taken[..self.taken.partition_point(|taken| taken.start < tokens.end)];
        earlier.last().is_some_and(|taken| taken.end > tokens.start)
    }

    fn unclaimed(&self, vacancy: &Vacancy) -> Option<Range<usize>> {
        let Filling::OneOf(words) = &vacancy.filling else {
            return self.unclaimed_mention(vacancy, 0..usize::MAX);
        };
        words.iter().find_map(|word| {
            let wanted = Wanted::Text(SearchText::new(word).needle(), None);
            let places = self.scene.finder.find(&wanted, vacancy.near.as_ref());
            places.iter().map(|place| place.tokens.clone()).find(|tokens| !self.is_taken(tokens))
        })
    }

    fn unclaimed_mention(&self, vacancy: &Vacancy, within: Range<usize>) -> Option<Range<usize>> {
        let zones = self.zones(vacancy);
        let is_free = |mention: &&Mention| {
            vacancy.filling.is_met_by(mention)
                && zones.as_ref().is_none_or(|zones| zones.holds(&mention.tokens))
                && !self.is_taken(&mention.tokens)
                && !mention.values().any(|value| self.unproved.contains(value))
        };
        let mentions = self.scene.finder.index.mentions_in(within);
        mentions.iter().find(is_free).map(|mention| mention.tokens.clone())
    }
}

fn unproved_values(scene: &Scene<'_>) -> HashSet<Value> {
    let proved: HashSet<_> = scene.placed.iter().map(|placed| placed.claim.node).collect();
    let mut values = HashSet::new();
    visit(scene.shape, scene.shape.answer(), scene.answer, &mut |visit: &Visit<'_>| {
        if proved.contains(&visit.node.index()) {
            return;
        }
        match claim::wanted(visit.node, visit.part, visit.marks.unit) {
            Some(Wanted::Amount(number, unit)) => {
                values.extend(Length::of(unit).times(&number).map(Value::from));
                values.insert(Value::Number(number));
            }
            wanted => match wanted.and_then(|wanted| wanted.meaning()) {
                Some(Value::Moment(moment)) => {
                    values.extend([Value::Date(moment.date()), Value::Time(moment.time())]);
                }
                meaning => values.extend(meaning),
            },
        }
    });
    values
}

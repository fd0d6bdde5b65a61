//! Values that are left empty, though the source may have them.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::{Scene, field};
use crate::ground::index::Wanted;
use crate::ground::label::Sought;
use crate::ground::mention::{Length, Mention, Topic, Value};
use crate::ground::phrase::Phrase;
use crate::ground::token::Gap as Space;
use crate::ground::{MOST_NAMES, claim};
use crate::json::{Kind, Node};
use crate::outcome::{Doubt, DoubtReason};
use crate::shape::{Field, Form, Labels, Part, Shape};
use crate::text::{Misgiving, Path, Trail, quote};
use crate::validate::{Visit, visit};

/// A wider object is a sparse record, in which an absent field says nothing.
const MOST_FIELDS: usize = 256;

/// In tokens: how far from its evidence the line of a list's item is searched.
const REACH: usize = 64;

/// A `null`, an absent field or an empty list.
pub(in crate::ground) struct Gap {
    path: Path,
    position: usize,
    labels: Option<Labels>,
    lack: Lack,
}

/// What would fill a gap.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Lack {
    Count,
    Number,
    Duration,
    Date,
    Time,
    OneOf(Vec<String>),
    /// Nothing that a grammar can tell from the rest of the source.
    Other,
}

pub(in crate::ground) fn gaps(shape: &Shape, answer: Node<'_>) -> Vec<Gap> {
    let mut gaps = Vec::new();
    if answer.says_nothing() {
        let lack = Lack::of(field::element(shape, shape.answer()));
        let position = answer.span().start;
        gaps.push(Gap { path: Path::default(), position, labels: None, lack });
    }
    visit(shape, shape.answer(), answer, &mut |visit: &Visit<'_>| {
        let object = visit.part.as_object().filter(|_| visit.node.kind() == Kind::Object);
        let Some(object) = object else { return };
        let mut add = |field: &Field, position: usize| {
            gaps.push(Gap {
                path: Trail::Field(visit.trail, &field.name).path(),
                position,
                labels: Some(field::labels(field)),
                lack: Lack::of(field::element(shape, &field.part)),
            });
        };
        let mut present = HashSet::new();
        for (key, value) in visit.node.members() {
            let Some(position) = object.position(key.text()) else { continue };
            if present.insert(position) && value.says_nothing() {
                add(&object.fields[position], value.span().start);
            }
        }
        if object.fields.len() <= MOST_FIELDS {
            let absent = object.fields.iter().enumerate().filter(|(at, _)| !present.contains(at));
            absent.for_each(|(_, field)| add(field, visit.node.span().end));
        }
    });
    gaps
}

impl Lack {
    fn of(part: &Part) -> Self {
        let words =
            part.choices().iter().take(MOST_NAMES).filter_map(|choice| choice.value.as_str());
        match field::sought(part) {
            Sought::Number if field::is_duration(part) => Self::Duration,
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

pub(super) fn doubts(scene: &Scene<'_>, gaps: &[Gap]) -> Vec<Doubt> {
    if gaps.is_empty() {
        return Vec::new();
    }
    let account = Account::new(scene);
    let (mut anywhere, mut names_left) = (HashMap::new(), MOST_NAMES);
    let mut doubts = Vec::new();
    for gap in gaps {
        let doubt = |words: Misgiving<'_>| {
            Doubt::new(gap.path.clone(), gap.position, DoubtReason::Omitted, words)
        };
        let unclaimed = if let Some(item) = item_of(scene, &gap.path) {
            account.line_of(&item).and_then(|line| account.unclaimed_mention(&gap.lack, line))
        } else if let Some(label) = stated_label(scene, gap, &mut names_left) {
            doubts.push(doubt(Misgiving::UnansweredLabel { label: &quote(label) }));
            continue;
        } else {
            anywhere.entry(&gap.lack).or_insert_with(|| account.unclaimed(&gap.lack)).clone()
        };
        if let Some(tokens) = unclaimed {
            let words = scene.quoted(&tokens);
            doubts.push(doubt(Misgiving::UnclaimedMention { words: words.as_deref() }));
        }
    }
    doubts
}

/// The pointer of the list's item that a value belongs to.
fn item_of(scene: &Scene<'_>, path: &Path) -> Option<String> {
    path.item().map(|item| item.to_string()).or_else(|| scene.is_item.then(String::new))
}

fn stated_label<'g>(scene: &Scene<'_>, gap: &'g Gap, names_left: &mut usize) -> Option<&'g String> {
    *names_left = names_left.checked_sub(1)?;
    let is_stated =
        |label: &&String| scene.finder.zones(&[(*label).clone()].into(), Sought::Text).has_label();
    gap.labels.as_ref()?.iter().find(is_stated)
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

    /// The rest of the lines on which an item's evidence stands.
    fn line_of(&self, item: &str) -> Option<Range<usize>> {
        let (stretch, tokens) = (self.items.get(item)?, self.scene.finder.index.tokens());
        let starts_line = |at: &usize| tokens.gap(*at) >= Space::Line;
        let start = (stretch.start.saturating_sub(REACH)..=stretch.start).rfind(starts_line);
        let end = (stretch.end..stretch.end + REACH).find(starts_line);
        let line = start.unwrap_or(stretch.start)..end.unwrap_or(stretch.end);
        (line.len() <= 4 * REACH).then_some(line)
    }

    fn is_taken(&self, tokens: &Range<usize>) -> bool {
        let earlier = &self.taken[..self.taken.partition_point(|taken| taken.start < tokens.end)];
        earlier.last().is_some_and(|taken| taken.end > tokens.start)
    }

    fn unclaimed(&self, lack: &Lack) -> Option<Range<usize>> {
        let Lack::OneOf(words) = lack else { return self.unclaimed_mention(lack, 0..usize::MAX) };
        words.iter().find_map(|word| {
            let places =
                self.scene.finder.find(&Wanted::Text(Phrase::new(word).needle(), None), None);
            places.iter().map(|place| place.tokens.clone()).find(|tokens| !self.is_taken(tokens))
        })
    }

    fn unclaimed_mention(&self, lack: &Lack, within: Range<usize>) -> Option<Range<usize>> {
        let is_free = |mention: &&Mention| {
            lack.is_met_by(mention)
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

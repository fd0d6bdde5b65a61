//! Gives each item of a list a place of its own, so that items can be told apart by their places.
//!
//! An item is placed by one of its values, the anchor, and its other values are looked for beside that.
//! Of the anchor's occurrences it gets a free one that has those values around it, and else the next
//! after the item before, since a model mostly keeps the order of the source. On which side of the
//! anchor each field stands is found by trying both.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::choice::Found;
use super::distance::{Distance, distance};
use super::index::{Index, Occurrence, Wanted};
use super::label::Sought;
use super::sides;
use crate::text::Path;

/// So many occurrences on each side of the item before are weighed, which keeps the time linear.
const NEIGHBOURS: usize = 64;

/// For so many fields the other side of the anchor is tried. Each try places the whole list.
const MOST_TRIES: usize = 12;

pub(super) struct Item<'a> {
    /// In the order of the answer. There is at least one.
    pub(super) values: Vec<Found<'a>>,
    /// Whether a value that needs evidence has none. Such an item takes no place from a sound one.
    pub(super) is_unproved: bool,
    /// The token of the item that it is in, if it is the first there.
    pub(super) start: Option<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Placement {
    /// For each value, which of its occurrences it has. Empty if the item has no place.
    pub(super) occurrences: Vec<usize>,
    /// Which of the values is the anchor.
    pub(super) anchor: usize,
    misfit: Misfit,
}

/// How many of an item's other values fit one occurrence of its anchor badly. Earlier fields count for more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Misfit {
    in_other_paragraphs: usize,
    on_other_lines: usize,
    in_other_clauses: usize,
    /// Those that stand on the wrong side of the anchor, or beyond that of another item.
    astray: usize,
}

/// How well a value serves as the anchor. An earlier case is the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fitness {
    /// Words that occur as often as the list gives them.
    Words,
    /// Words that occur often enough, unless an item was given twice.
    WordsOfRepeat,
    Figure,
    FigureOfRepeat,
    /// Several items must share one occurrence, as they do a heading.
    Shared,
}

/// A field with a value.
type Demand<'a> = (String, &'a Wanted);

struct Row<'i, 'a> {
    item: &'i Item<'a>,
    demands: Vec<Demand<'a>>,
    fitness: Vec<Fitness>,
}

struct Aligner<'i> {
    index: &'i Index,
    /// Each token at which the anchor of any sound item occurs, in order.
    anchors: &'i [usize],
    /// The fields that stand on the other side of the anchor in the source than in the answer.
    turned: &'i [&'i str],
    taken: HashSet<usize>,
    cursor: usize,
    flaws: Flaws,
}

/// How badly a whole list fits the source. Earlier fields count for more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Flaws {
    /// With all those of an item that has to count as a repeat.
    values_astray: usize,
    /// Not a count: among few values, each pairs with the row before by luck, but hardly in perfect order.
    is_out_of_order: bool,
}

/// A placement for each of these items, which are of one list or of the same list in several items.
pub(super) fn align(index: &Index, items: &[Item<'_>]) -> Vec<Placement> {
    let rows = rows(items);
    let mut seen = HashSet::new();
    let anchors = rows.iter().filter(|row| !row.item.is_unproved).map(|row| (row, row.anchor()));
    let distinct = anchors.filter(|(row, anchor)| seen.insert(&row.demands[*anchor]));
    let occurrences = distinct.flat_map(|(row, anchor)| row.item.values[anchor].occurrences.iter());
    let mut anchors: Vec<_> = occurrences.map(|occurrence| occurrence.tokens.start).collect();
    anchors.sort_unstable();
    anchors.dedup();
    let anchors = &anchors[..];
    let try_with = |turned: &[&str]| {
        let (taken, flaws) = (HashSet::new(), Flaws::default());
        let mut aligner = Aligner { index, anchors, turned, taken, cursor: 0, flaws };
        (aligner.place_all(&rows), aligner.flaws)
    };
    let (placements, flaws) = try_with(&[]);
    if flaws == Flaws::default() {
        return placements;
    }
    try_with(&sides::turned(&fields_beside_anchors(&rows), |turned| try_with(turned).1)).0
}

fn fields_beside_anchors<'r>(rows: &'r [Row<'_, '_>]) -> Vec<&'r str> {
    let fields = rows.iter().flat_map(|row| {
        let anchor = row.anchor();
        let others = row.demands.iter().enumerate().filter(move |(at, _)| *at != anchor);
        others.map(|(_, (field, _))| field.as_str())
    });
    let mut seen = HashSet::new();
    fields.filter(|field| seen.insert(*field)).take(MOST_TRIES).collect()
}

/// The path inside the item. The keys of an object with no schema count as its fields.
fn field(path: &Path) -> String {
    let outside = path.item().map_or(0, |item| item.segments().len());
    path.segments()[outside..].iter().cloned().collect::<Path>().to_string()
}

fn rows<'i, 'a>(items: &'i [Item<'a>]) -> Vec<Row<'i, 'a>> {
    let row = |item: &'i Item<'a>| {
        let demands = item.values.iter().map(|it| (field(&it.claim.path), &it.claim.wanted));
        Row { item, demands: demands.collect(), fitness: Vec::new() }
    };
    let mut rows: Vec<_> = items.iter().map(row).collect();
    let (mut by_all, mut by_distinct) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
    let mut seen = HashSet::new();
    for row in rows.iter().filter(|row| !row.item.is_unproved) {
        let is_new = seen.insert(&row.demands);
        for demand in &row.demands {
            *by_all.entry(demand.clone()).or_default() += 1;
            *by_distinct.entry(demand.clone()).or_default() += usize::from(is_new);
        }
    }
    for Row { item, demands, fitness } in &mut rows {
        fitness.extend(item.values.iter().zip(demands).map(|(value, demand)| {
            let suffices =
                |by: &HashMap<_, usize>| by.get(demand) <= Some(&value.occurrences.len());
            let is_words = Sought::of(&value.claim.wanted) == Sought::Text;
            match (is_words, suffices(&by_all), suffices(&by_distinct)) {
                (true, true, _) => Fitness::Words,
                (true, false, true) => Fitness::WordsOfRepeat,
                (false, true, _) => Fitness::Figure,
                (false, false, true) => Fitness::FigureOfRepeat,
                (_, false, false) => Fitness::Shared,
            }
        }));
    }
    rows
}

impl Misfit {
    /// Where the anchor may be a mere mention, a comma is too weak a sign to break the order for.
    /// "Bob spoke of the budget" would win over a later "Action: Bob, budget".
    fn coarse(self) -> Self {
        Self { in_other_clauses: 0, ..self }
    }
}

impl Fitness {
    /// Whether each item that has the value can have an occurrence of its own.
    fn suffices(self) -> bool {
        matches!(self, Self::Words | Self::Figure)
    }
}

impl Row<'_, '_> {
    /// Whether an item that equals an earlier one may have a place that fits it so. Otherwise it was
    /// given twice. One value may be further off, as a date is that only a day's first row has. But where
    /// the source has too few rows, a worse one is another item's.
    fn may_stand_again(&self, earlier: Misfit, own: Misfit) -> bool {
        let anchor = self.anchor();
        if !self.fitness[anchor].suffices() {
            return own <= earlier;
        }
        let (others, off) = (self.fitness.len() - 1, own.on_other_lines);
        off <= earlier.on_other_lines + usize::from(off < others)
    }

    /// The first fit field, so that the items of a list have the same one as far as they can. Words that
    /// equal items share may be a heading if they occur only once.
    fn anchor(&self) -> usize {
        let rank = |at: &usize| {
            let Found { claim, occurrences } = &self.item.values[*at];
            let is_no_heading =
                self.fitness[*at] == Fitness::WordsOfRepeat && occurrences.len() > 1;
            (if is_no_heading { Fitness::Words } else { self.fitness[*at] }, !claim.is_grounded)
        };
        (0..self.fitness.len()).min_by_key(rank).unwrap_or(0)
    }
}

impl Aligner<'_> {
    fn place_all(&mut self, rows: &[Row<'_, '_>]) -> Vec<Placement> {
        let mut placements = vec![Placement::default(); rows.len()];
        let mut last_equal = HashMap::new();
        let mut cursors = Vec::new();
        for (at, row) in rows.iter().enumerate() {
            self.cursor = row.item.start.unwrap_or(self.cursor);
            cursors.push(self.cursor);
            if row.item.is_unproved {
                continue;
            }
            let equal = last_equal.insert(&row.demands, at).map(|earlier| &placements[earlier]);
            let free = self.best(row, true);
            let is_repeat = |equal: &&Placement| {
                free.is_none_or(|(_, misfit)| !row.may_stand_again(equal.misfit, misfit))
            };
            placements[at] = match (equal.filter(is_repeat), free.or_else(|| self.best(row, false)))
            {
                (Some(equal), _) => {
                    self.flaws.values_astray += row.item.values.len();
                    equal.clone()
                }
                (None, best) => best.map(|best| self.take(row, best)).unwrap_or_default(),
            };
        }
        for (at, row) in rows.iter().enumerate().filter(|(_, row)| row.item.is_unproved) {
            self.cursor = cursors[at];
            placements[at] =
                self.best(row, true).map(|best| self.take(row, best)).unwrap_or_default();
        }
        placements
    }

    /// Which occurrence of its anchor suits the item best.
    fn best(&self, row: &Row<'_, '_>, must_be_free: bool) -> Option<(usize, Misfit)> {
        let anchor = row.anchor();
        let all = &row.item.values[anchor].occurrences;
        let next = all.partition_point(|it| it.tokens.start < self.cursor);
        let is_open = |at: &usize| !must_be_free || !self.taken.contains(&all[*at].tokens.start);
        let weighed = |at: usize| (at, self.misfit(row, anchor, all[at].tokens.start));
        // Of equal ones the first counts, so those after the item before come first.
        let near =
            (next..all.len().min(next + NEIGHBOURS)).chain(next.saturating_sub(NEIGHBOURS)..next);
        let has_spare = row.fitness[anchor].suffices();
        let weight = |misfit: Misfit| if has_spare { misfit.coarse() } else { misfit };
        let mut best: Option<(usize, Misfit)> = None;
        for (at, misfit) in near.filter(is_open).map(weighed) {
            if best.is_none_or(|(_, least)| weight(misfit) < weight(least)) {
                best = Some((at, misfit));
            }
            if weight(misfit) == Misfit::default() {
                break;
            }
        }
        best.or_else(|| (0..all.len().min(NEIGHBOURS * NEIGHBOURS)).find(is_open).map(weighed))
    }

    fn take(&mut self, row: &Row<'_, '_>, (chosen, misfit): (usize, Misfit)) -> Placement {
        let anchor = row.anchor();
        let token = row.item.values[anchor].occurrences[chosen].tokens.start;
        self.flaws.values_astray += misfit.astray;
        self.flaws.is_out_of_order |= token < self.cursor;
        self.cursor = token + 1;
        self.taken.insert(token);
        let mut occurrences = Vec::new();
        for (at, value) in row.item.values.iter().enumerate() {
            let own = if at == anchor { chosen } else { self.beside(row, at, anchor, token) };
            if row.fitness[at] != Fitness::Shared {
                self.taken.insert(value.occurrences[own].tokens.start);
            }
            occurrences.push(own);
        }
        Placement { occurrences, anchor, misfit }
    }

    fn misfit(&self, row: &Row<'_, '_>, anchor: usize, token: usize) -> Misfit {
        let distance = |other: Option<usize>| {
            other.map_or(Distance::Far, |it| distance(self.index, token, it))
        };
        let (mut misfit, mut own) = (Misfit::default(), Vec::new());
        for (at, value) in row.item.values.iter().enumerate().filter(|(at, _)| *at != anchor) {
            let [before, after] = around(&value.occurrences, token);
            let expected = if self.follows(row, at, anchor) { after } else { before };
            if row.fitness[at] == Fitness::Shared && distance(expected) > Distance::Line {
                misfit.astray += usize::from(before.is_none());
                continue;
            }
            let nearest = distance(before).min(distance(after));
            misfit.in_other_paragraphs += usize::from(nearest > Distance::Paragraph);
            misfit.on_other_lines += usize::from(nearest > Distance::Line);
            misfit.in_other_clauses += usize::from(nearest > Distance::Clause);
            match expected.filter(|_| distance(expected) <= nearest.max(Distance::Line)) {
                Some(expected) => own.push(expected),
                None => misfit.astray += 1,
            }
        }
        let record = self.record(token, &own);
        misfit.astray += own.iter().filter(|it| !record.contains(it)).count();
        misfit
    }

    /// The tokens between the anchors of the items before and after. A value of the item itself is no
    /// other item's anchor, as the "Rome" of "Oslo to Rome" is not that of "Rome to Oslo".
    fn record(&self, token: usize, own: &[usize]) -> Range<usize> {
        let (before, after) = self.anchors.split_at(self.anchors.partition_point(|it| *it < token));
        let is_foreign = |other: &&usize| **other != token && !own.contains(other);
        before.iter().rfind(is_foreign).map_or(0, |last| last + 1)
            ..after.iter().find(is_foreign).copied().unwrap_or(usize::MAX)
    }

    /// The occurrence of the value `at` that belongs to the anchor at `token`.
    fn beside(&self, row: &Row<'_, '_>, at: usize, anchor: usize, token: usize) -> usize {
        const FEW: usize = 4;
        let all = &row.item.values[at].occurrences;
        let next = all.partition_point(|it| it.tokens.start < token);
        // A heading stands before its items.
        let follows = row.fitness[at] != Fitness::Shared && self.follows(row, at, anchor);
        let rank = |near: &usize| {
            let start = all[*near].tokens.start;
            let is_on_wrong_side = follows != (start > token);
            let distance = distance(self.index, token, start);
            (distance, self.taken.contains(&start), is_on_wrong_side, start.abs_diff(token))
        };
        (next.saturating_sub(FEW)..all.len().min(next + FEW)).min_by_key(rank).unwrap_or(0)
    }

    fn follows(&self, row: &Row<'_, '_>, value: usize, anchor: usize) -> bool {
        (value > anchor) != self.turned.contains(&row.demands[value].0.as_str())
    }
}

/// The tokens at which the nearest occurrence before `token` starts, and the nearest from it on.
fn around(occurrences: &[Occurrence], token: usize) -> [Option<usize>; 2] {
    let next = occurrences.partition_point(|it| it.tokens.start < token);
    [next.checked_sub(1), Some(next)].map(|at| Some(occurrences.get(at?)?.tokens.start))
}

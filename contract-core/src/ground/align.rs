//! Gives each item of a list a place of its own, so that items can be told apart by their places.
//!
//! An item is placed by one of its values, the anchor, and its other values are looked for beside that.
//! Of the anchor's occurrences it gets a free one that has those values around it, and else the next
//! after the item before, since a model mostly keeps the order of the source.

use std::collections::{HashMap, HashSet};

use super::choice::Found;
use super::index::{Index, Occurrence, Wanted};
use super::label::Sought;
use super::token::Gap;

/// So many occurrences on each side of the item before are weighed, which keeps the time linear.
const NEIGHBOURS: usize = 64;

/// In tokens: how far apart two values of one row or sentence may stand.
const REACH: usize = 96;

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
}

/// The lower, the better. Earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    values_on_other_lines: usize,
    /// Those that stand on the wrong side of the anchor, or beyond its next occurrence.
    values_astray: usize,
    is_out_of_order: bool,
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

/// A field, by the pattern of its path, with a value.
type Demand<'a> = (String, &'a Wanted);

struct Row<'i, 'a> {
    item: &'i Item<'a>,
    demands: Vec<Demand<'a>>,
    fitness: Vec<Fitness>,
}

struct Aligner<'i> {
    index: &'i Index,
    /// Whether the source has the fields in the order of the answer, or the other way round.
    is_forward: bool,
    taken: HashSet<usize>,
    cursor: usize,
    flaws: Flaws,
}

/// How badly a whole list fits the source. Earlier fields count for more.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Flaws {
    values_astray: usize,
    items_out_of_order: usize,
}

/// A placement for each of these items, which are of one list or of the same list in several items.
pub(super) fn align(index: &Index, items: &[Item<'_>]) -> Vec<Placement> {
    let rows = rows(items);
    let [forward, backward] = [true, false].map(|is_forward| {
        let mut aligner = Aligner {
            index,
            is_forward,
            taken: HashSet::new(),
            cursor: 0,
            flaws: Flaws::default(),
        };
        (aligner.place_all(&rows), aligner.flaws)
    });
    if backward.1 < forward.1 { backward.0 } else { forward.0 }
}

fn rows<'i, 'a>(items: &'i [Item<'a>]) -> Vec<Row<'i, 'a>> {
    let row = |item: &'i Item<'a>| {
        let demands = item.values.iter().map(|it| (it.claim.path.pattern(), &it.claim.wanted));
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

impl Row<'_, '_> {
    fn anchor(&self) -> usize {
        let rank = |at: &usize| {
            let Found { claim, occurrences } = &self.item.values[*at];
            (self.fitness[*at], !claim.is_grounded, occurrences.len())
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
            let repeated = || Some(Placement::clone(&placements[*last_equal.get(&row.demands)?]));
            placements[at] = (self.place(row, true).or_else(repeated))
                .or_else(|| self.place(row, false))
                .unwrap_or_default();
            last_equal.insert(&row.demands, at);
        }
        for (at, row) in rows.iter().enumerate().filter(|(_, row)| row.item.is_unproved) {
            self.cursor = cursors[at];
            placements[at] = self.place(row, true).unwrap_or_default();
        }
        placements
    }

    fn place(&mut self, row: &Row<'_, '_>, must_be_free: bool) -> Option<Placement> {
        let anchor = row.anchor();
        let all = &row.item.values[anchor].occurrences;
        let next = all.partition_point(|it| it.tokens.start < self.cursor);
        let is_open = |at: &usize| !must_be_free || !self.taken.contains(&all[*at].tokens.start);
        let near = next.saturating_sub(NEIGHBOURS)..all.len().min(next + NEIGHBOURS);
        let best = near.filter(is_open).min_by_key(|at| self.cost(row, anchor, *at));
        let chosen = best.or_else(|| (0..all.len().min(NEIGHBOURS * NEIGHBOURS)).find(is_open))?;
        let cost = self.cost(row, anchor, chosen);
        self.flaws.values_astray += cost.values_astray;
        self.flaws.items_out_of_order += usize::from(cost.is_out_of_order);
        let token = all[chosen].tokens.start;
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
        Some(Placement { occurrences, anchor })
    }

    /// Of placing the item at that occurrence of its anchor.
    fn cost(&self, row: &Row<'_, '_>, anchor: usize, chosen: usize) -> Cost {
        let all = &row.item.values[anchor].occurrences;
        let token = all[chosen].tokens.start;
        let start_of = |at: Option<usize>| Some(all.get(at?)?.tokens.start);
        let record = start_of(chosen.checked_sub(1)).unwrap_or(0)
            ..start_of(Some(chosen + 1)).unwrap_or(usize::MAX);
        let mut cost = Cost {
            values_on_other_lines: 0,
            values_astray: 0,
            is_out_of_order: token < self.cursor,
        };
        for (at, value) in row.item.values.iter().enumerate() {
            let [before, after] = around(&value.occurrences, token);
            if at == anchor
                || [before, after].iter().flatten().any(|it| self.are_together(token, *it))
            {
                continue;
            }
            let expected = if self.follows(at, anchor) { after } else { before };
            let is_astray = match row.fitness[at] {
                Fitness::Shared => before.is_none(),
                _ => !expected.is_some_and(|it| record.contains(&it)),
            };
            cost.values_on_other_lines += 1;
            cost.values_astray += usize::from(is_astray);
        }
        cost
    }

    /// The occurrence of the value `at` that belongs to the anchor at `token`.
    fn beside(&self, row: &Row<'_, '_>, at: usize, anchor: usize, token: usize) -> usize {
        const FEW: usize = 4;
        let all = &row.item.values[at].occurrences;
        let next = all.partition_point(|it| it.tokens.start < token);
        // A heading stands before its items.
        let follows = row.fitness[at] != Fitness::Shared && self.follows(at, anchor);
        let rank = |near: &usize| {
            let start = all[*near].tokens.start;
            let is_on_wrong_side = follows != (start > token);
            let is_apart = !self.are_together(token, start);
            (is_apart, self.taken.contains(&start), is_on_wrong_side, start.abs_diff(token))
        };
        (next.saturating_sub(FEW)..all.len().min(next + FEW)).min_by_key(rank).unwrap_or(0)
    }

    fn follows(&self, value: usize, anchor: usize) -> bool {
        (value > anchor) == self.is_forward
    }

    /// Whether two tokens are in one row or one sentence.
    fn are_together(&self, one: usize, other: usize) -> bool {
        let (tokens, mut between) = (self.index.tokens(), one.min(other)..one.max(other));
        between.len() <= REACH
            && !between.any(|at| tokens.gap(at + 1) >= Gap::Line || tokens.ends_sentence(at))
    }
}

/// The tokens at which the nearest occurrence before `token` starts, and the nearest from it on.
fn around(occurrences: &[Occurrence], token: usize) -> [Option<usize>; 2] {
    let next = occurrences.partition_point(|it| it.tokens.start < token);
    [next.checked_sub(1), Some(next)].map(|at| Some(occurrences.get(at?)?.tokens.start))
}

//! Picks one occurrence for each value: near its siblings, and not taken by another value.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::claim::Claim;
use super::evidence::{Evidence, Match};
use super::finder::Occurrences;
use super::index::{Index, Occurrence};
use super::phrase::SearchText;
use super::quotation::Quotation;
use super::token::Gap;
use crate::text::Segment;

/// So many occurrences on each side of a sibling are looked at, which keeps the time linear.
const NEIGHBOURS: usize = 8;

/// A value, and the places that say it. There is at least one.
pub(super) struct Found<'a> {
    pub(super) claim: &'a Claim,
    pub(super) occurrences: Occurrences,
}

/// A value, and the one place that is its evidence.
pub(super) struct Placed<'a> {
    pub(super) claim: &'a Claim,
    pub(super) tokens: Range<usize>,
    pub(super) evidence: Evidence,
}

/// The lower, the better. Earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent keys of one order")]
struct Rank {
    is_taken_by_other_item: bool,
    siblings_on_other_lines: usize,
    is_taken: bool,
    is_doubtful: bool,
    lines_away: usize,
    is_out_of_order: bool,
    tokens_away: usize,
}

/// Where a search for a value starts.
#[derive(Clone, Copy)]
enum Anchor<'a> {
    /// The evidence of a sibling, and whether that comes earlier in the answer.
    Sibling { token: usize, is_earlier: bool },
    /// The evidence of the item before, for a value whose siblings have none yet.
    After { token: usize, family: &'a [usize] },
}

struct Chooser<'a> {
    index: &'a Index,
    found: &'a [Found<'a>],
    chosen: Vec<Option<&'a Occurrence>>,
    /// The end of each stretch that is some value's evidence, by its start.
    taken: BTreeMap<usize, usize>,
}

pub(super) fn choose<'a>(index: &Index, found: &[Found<'a>]) -> Vec<Placed<'a>> {
    let mut chooser =
        Chooser { index, found, chosen: vec![None; found.len()], taken: BTreeMap::new() };
    for (value, Found { occurrences, .. }) in found.iter().enumerate() {
        if let [only] = &occurrences[..] {
            chooser.take(value, only);
        }
    }
    if chooser.chosen.iter().any(Option::is_none) {
        chooser.place_families();
    }
    let chosen = found.iter().zip(&chooser.chosen);
    chosen.filter_map(|(found, chosen)| Some(placed(index, found.claim, (*chosen)?))).collect()
}

/// The values that have the same parent, for each parent. The rows of a table come before the
/// fields around it, because they have more siblings to go by.
fn families(found: &[Found<'_>]) -> Vec<(usize, Vec<usize>)> {
    let (mut families, mut by_parent) = (Vec::<(usize, Vec<usize>)>::new(), HashMap::new());
    for (value, Found { claim, .. }) in found.iter().enumerate() {
        let depth = claim.path.segments().len();
        let parent: Vec<_> =
            claim.path.segments().iter().take(depth.saturating_sub(1)).map(Segment::name).collect();
        let family = *by_parent.entry(parent).or_insert_with(|| {
            families.push((depth, Vec::new()));
            families.len() - 1
        });
        families[family].1.push(value);
    }
    families.sort_by_key(|(depth, _)| Reverse(*depth));
    families
}

impl<'a> Chooser<'a> {
    fn take(&mut self, value: usize, occurrence: &'a Occurrence) {
        self.chosen[value] = Some(occurrence);
        let end = self.taken.entry(occurrence.tokens.start).or_default();
        *end = occurrence.tokens.end.max(*end);
    }

    fn is_taken(&self, tokens: &Range<usize>) -> bool {
        self.taken.range(..tokens.end).next_back().is_some_and(|(_, end)| *end > tokens.start)
    }

    fn start_of(&self, value: usize) -> Option<usize> {
        self.chosen[value].map(|occurrence| occurrence.tokens.start)
    }

    fn place_families(&mut self) {
        let (mut last_depth, mut reached) = (0, 0);
        for (depth, family) in families(self.found) {
            if depth != std::mem::replace(&mut last_depth, depth) {
                reached = 0;
            }
            let placed = family.iter().copied().find(|value| self.chosen[*value].is_some());
            let rarest =
                || family.iter().copied().min_by_key(|value| self.found[*value].occurrences.len());
            let Some(mut sibling) = placed.or_else(rarest) else { continue };
            self.place(sibling, Anchor::After { token: reached, family: &family });
            let first = sibling;
            for value in family.iter().copied() {
                let token = self.start_of(sibling).unwrap_or(reached);
                self.place(value, Anchor::Sibling { token, is_earlier: sibling < value });
                sibling = if value > first { value } else { first };
            }
            reached = self.start_of(first).map_or(reached, |start| start + 1);
        }
    }

    fn place(&mut self, value: usize, anchor: Anchor<'_>) {
        if self.chosen[value].is_some() {
            return;
        }
        let Found { claim, occurrences } = &self.found[value];
        let (Anchor::Sibling { token, .. } | Anchor::After { token, .. }) = anchor;
        let near = neighbours(occurrences, token);
        if let Some(best) =
            near.iter().min_by_key(|occurrence| self.rank(claim, occurrence, anchor))
        {
            self.take(value, best);
        }
    }

    fn line(&self, token: usize) -> usize {
        let byte = self.index.tokens().get(token).map_or(usize::MAX, |token| token.written.start);
        self.index.prepared.lines.line(byte)
    }

    /// How many values of `family` can have no occurrence of their own on the line of `token`.
    fn missing_from_line(&self, family: &[usize], token: usize) -> usize {
        let mut used = Vec::new();
        let is_missing = |value: &&usize| {
            let on_line =
                neighbours(&self.found[**value].occurrences, token).iter().find(|occurrence| {
                    let start = occurrence.tokens.start;
                    self.line(start) == self.line(token)
                        && !self.is_taken(&occurrence.tokens)
                        && !used.contains(&start)
                });
            used.extend(on_line.map(|occurrence| occurrence.tokens.start));
            on_line.is_none()
        };
        family.iter().take(NEIGHBOURS).filter(is_missing).count()
    }

    fn rank(&self, claim: &Claim, occurrence: &Occurrence, anchor: Anchor<'_>) -> Rank {
        let line = |token: usize| self.line(token);
        let (start, is_taken) = (occurrence.tokens.start, self.is_taken(&occurrence.tokens));
        let is_doubtful =
            occurrence.is_ambiguous || fit(self.index, claim, occurrence).matched == Match::Loose;
        let is_item = matches!(claim.path.segments().last(), Some(Segment::Index(_)));
        // Where a scanner gives each cell a line, a sibling's line holds nothing else.
        let fills_line = [start, occurrence.tokens.end]
            .iter()
            .all(|edge| self.index.tokens().gap(*edge) >= Gap::Line);
        match anchor {
            Anchor::Sibling { token, is_earlier } => Rank {
                is_taken_by_other_item: is_taken && is_item,
                siblings_on_other_lines: usize::from(
                    line(start) != line(token) || (is_taken && fills_line),
                ),
                is_taken,
                is_doubtful,
                lines_away: line(start).abs_diff(line(token)),
                is_out_of_order: is_earlier != (token <= start),
                tokens_away: start.abs_diff(token),
            },
            Anchor::After { token, family } => Rank {
                is_taken_by_other_item: false,
                siblings_on_other_lines: if is_item {
                    0
                } else {
                    self.missing_from_line(family, start)
                },
                is_taken,
                is_doubtful,
                lines_away: 0,
                is_out_of_order: start < token,
                tokens_away: start.abs_diff(token),
            },
        }
    }
}

fn neighbours(occurrences: &[Occurrence], token: usize) -> &[Occurrence] {
    let middle = occurrences.partition_point(|occurrence| occurrence.tokens.start < token);
    &occurrences[middle.saturating_sub(NEIGHBOURS)..occurrences.len().min(middle + NEIGHBOURS)]
}

/// How a value matches an occurrence, which may reach over punctuation that both have.
struct Fit {
    tokens: Range<usize>,
    matched: Match,
}

fn fit(index: &Index, claim: &Claim, occurrence: &Occurrence) -> Fit {
    if let Some(matched) = occurrence.matched {
        return Fit { tokens: occurrence.tokens.clone(), matched };
    }
    let phrase = SearchText::new(claim.text.as_deref().unwrap_or_default());
    let tokens = phrase.with_outer_marks(index.tokens(), occurrence.tokens.clone());
    Fit { matched: phrase.matched(index.text(), index.tokens(), &tokens), tokens }
}

fn placed<'a>(index: &Index, claim: &'a Claim, occurrence: &Occurrence) -> Placed<'a> {
    let Fit { tokens, matched } = fit(index, claim, occurrence);
    let (span, lines) = (index.tokens().written(&tokens), &index.prepared.lines);
    let [start, end] =
        [span.start, span.end].map(|byte| lines.characters_before(index.text(), byte));
    let evidence = Evidence {
        path: claim.path.clone(),
        matched,
        chars: start..end,
        line: lines.line(span.start),
        page: lines.page(span.start),
        is_ambiguous: occurrence.is_ambiguous,
        quote: Quotation::new(&index.prepared.lexed.text, span.clone()),
        span,
        message: None,
        rests_on_transcript: false,
    };
    Placed { claim, tokens, evidence }
}

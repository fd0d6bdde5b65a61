//! The pairs that are still to be compared, and the changes that were found.

use std::cell::Cell;
use std::collections::{HashSet, VecDeque};

use crate::diff::change::{Change, Effect, Shown};
use crate::diff::listing::{Id, Listing, ROOT};
use crate::pointer;

/// A [`Budget`] has so many steps, and so many more for each unit of the listings' size.
const LEAST_STEPS: usize = 1_000_000;
const STEPS_PER_SIZE: usize = 100;

/// Whether stored answers may have members that an open object did not name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Undeclared {
    Possible,
    Absent,
}

/// How a change at a place bears on the whole answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Stance {
    Direct,
    /// A narrowing may be moot, as in one of two variants that overlap.
    Doubtful,
    /// A widening may break answers too, as under `not`.
    Fixed,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    last_turn: Option<usize>,
    stance: Stance,
}

/// Places share their beginnings, so that a long chain of definitions is not copied for each link.
struct Turn {
    before: Option<usize>,
    words: String,
    /// Whether it goes to a member or an item, and not into a variant or a condition.
    is_step: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub(super) old: Id,
    pub(super) new: Id,
    pub(super) place: Place,
}

/// Keeps the work in proportion to the listings, whatever their unions and references multiply to.
pub(super) struct Budget(Cell<usize>);

pub(super) struct TooIntricate;

pub(super) struct Comparison<'l> {
    pub(super) old: &'l Listing,
    pub(super) new: &'l Listing,
    pub(super) undeclared: Undeclared,
    pub(super) budget: Budget,
    turns: Vec<Turn>,
    waiting: VecDeque<Pair>,
    entered: HashSet<(Id, Id, Stance)>,
    changes: Vec<Change>,
}

impl Budget {
    pub(super) fn spend(&self, steps: usize) -> Result<(), TooIntricate> {
        self.0.set(self.0.get().checked_sub(steps).ok_or(TooIntricate)?);
        Ok(())
    }
}

impl Place {
    pub(super) fn at_least(self, stance: Stance) -> Self {
        Self { stance: self.stance.max(stance), ..self }
    }
}

impl<'l> Comparison<'l> {
    pub(super) fn new(old: &'l Listing, new: &'l Listing, undeclared: Undeclared) -> Self {
        let place = Place { last_turn: None, stance: Stance::Direct };
        Self {
            old,
            new,
            undeclared,
            budget: Budget(Cell::new(LEAST_STEPS + STEPS_PER_SIZE * (old.size() + new.size()))),
            turns: Vec::new(),
            waiting: [Pair { old: ROOT, new: ROOT, place }].into(),
            entered: HashSet::new(),
            changes: Vec::new(),
        }
    }

    pub(super) fn next_pair(&mut self) -> Option<Pair> {
        self.waiting.pop_front()
    }

    /// A pair that is met again, as in a recursive contract, has nothing new to report.
    pub(super) fn compare_later(&mut self, old: Id, new: Id, place: Place) {
        if self.entered.insert((old, new, place.stance)) {
            self.waiting.push_back(Pair { old, new, place });
        }
    }

    /// The place of a member or an item.
    pub(super) fn step(&mut self, place: Place, step: &str) -> Place {
        self.turn(place, step.to_owned(), true)
    }

    /// The same value, in a variant or a condition that `words` name.
    pub(super) fn within(&mut self, place: Place, words: impl Into<String>) -> Place {
        self.turn(place, words.into(), false)
    }

    fn turn(&mut self, place: Place, words: String, is_step: bool) -> Place {
        self.turns.push(Turn { before: place.last_turn, words, is_step });
        Place { last_turn: Some(self.turns.len() - 1), ..place }
    }

    pub(super) fn report(&mut self, place: Place, effect: Effect, what: impl Into<String>) {
        self.report_shown(place, effect, what, Shown::AtValue);
    }

    pub(super) fn report_shown(
        &mut self,
        place: Place,
        effect: Effect,
        what: impl Into<String>,
        shown: Shown,
    ) {
        let turn = |index: Option<usize>| index.map(|index| &self.turns[index]);
        let backwards = std::iter::successors(turn(place.last_turn), |later| turn(later.before));
        let (steps, scopes): (Vec<_>, Vec<_>) = backwards.partition(|turn| turn.is_step);
        let path = steps.iter().rev().map(|step| pointer::child("", &step.words)).collect();
        let mut what = what.into();
        if !scopes.is_empty() {
            let scopes: Vec<_> = scopes.iter().rev().map(|scope| scope.words.as_str()).collect();
            what = format!("{what} ({})", scopes.join(", "));
        }
        let effect = match place.stance {
            Stance::Direct => effect,
            Stance::Doubtful => effect.min(Effect::MayBreak),
            Stance::Fixed => Effect::MayBreak,
        };
        self.changes.push(Change { shown, ..Change::new(path, effect, what) });
    }

    /// What stands around a union is compared for each of its variants, and is said once.
    pub(super) fn into_changes(mut self) -> Vec<Change> {
        let mut said = HashSet::new();
        self.changes.retain(|it| said.insert((it.path.clone(), it.what.clone(), it.effect)));
        self.changes
    }
}

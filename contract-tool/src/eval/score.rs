//! The marks of a run, added up. It serializes as the report of `--json`.

use std::collections::{BTreeMap, HashMap};

use contract_core::Usage;
use serde::Serialize;

use super::interval::{self, Estimate};
use super::marking::{Mark, Marked, Sheet};
use crate::pointer;

#[derive(Serialize)]
pub(super) struct Score {
    pub(super) texts: usize,
    pub(super) accepted: usize,
    pub(super) drafts: usize,
    /// The texts in which every value is right.
    pub(super) wholly_right: usize,
    /// In the order in which the gold has them.
    pub(super) fields: Vec<Field>,
    pub(super) all: Values,
    /// By their reason.
    pub(super) doubts: BTreeMap<String, Counts>,
    pub(super) calls: Expense,
    pub(super) input_tokens: Expense,
    pub(super) output_tokens: Expense,
    /// `None` unless every model that answered has prices.
    pub(super) cost: Option<Expense>,
}

#[derive(Serialize)]
pub(super) struct Field {
    pub(super) path: String,
    #[serde(flatten)]
    pub(super) values: Values,
}

#[derive(Serialize)]
pub(super) struct Values {
    #[serde(flatten)]
    pub(super) counts: Counts,
    /// Of all values, the share that is right.
    pub(super) accuracy: Option<Estimate>,
    /// Of the values without a doubt, the share that is right.
    pub(super) precision: Option<Estimate>,
    /// Of all values, the share without a doubt.
    pub(super) coverage: Option<Estimate>,
}

/// Each value is right, wrong or missing. Any of them may be doubted as well.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Counts {
    pub(super) right: usize,
    pub(super) wrong: usize,
    pub(super) missing: usize,
    pub(super) doubted: usize,
    pub(super) undoubted_right: usize,
    /// Of the right values, those that are `null` or `[]`.
    pub(super) empty: usize,
    pub(super) undoubted_empty: usize,
}

#[derive(Serialize)]
pub(super) struct Expense {
    pub(super) total: f64,
    pub(super) per_text: Option<Estimate>,
}

impl Counts {
    fn add(&mut self, value: &Marked<'_>) {
        let is_undoubted = usize::from(value.reasons.is_empty());
        self.doubted += 1 - is_undoubted;
        match value.mark {
            Mark::Wrong => self.wrong += 1,
            Mark::Missing => self.missing += 1,
            Mark::Right | Mark::RightlyEmpty => {
                self.right += 1;
                self.undoubted_right += is_undoubted;
            }
        }
        if value.mark == Mark::RightlyEmpty {
            self.empty += 1;
            self.undoubted_empty += is_undoubted;
        }
    }

    pub(super) fn of<'a>(values: impl IntoIterator<Item = &'a Marked<'a>>) -> Self {
        let mut counts = Self::default();
        values.into_iter().for_each(|value| counts.add(value));
        counts
    }

    pub(super) fn all(&self) -> usize {
        self.right + self.wrong + self.missing
    }

    pub(super) fn undoubted(&self) -> usize {
        self.all() - self.doubted
    }
}

impl Values {
    /// Those of one field, with all that is inside it.
    pub(super) fn within(path: &str, sheets: &[Option<Sheet<'_>>]) -> Self {
        let is_within = |value: &&Marked<'_>| pointer::lineage(&value.field).any(|it| it == path);
        let groups = sheets.iter().flatten().map(|it| it.values.iter().filter(is_within).collect());
        Self::new(&groups.collect::<Vec<_>>())
    }

    /// Each group holds the values of one text.
    fn new(groups: &[Vec<&Marked<'_>>]) -> Self {
        let texts: Vec<_> = groups.iter().map(|group| Counts::of(group.iter().copied())).collect();
        let share = |part: fn(&Counts) -> (usize, usize)| interval::share(texts.iter().map(part));
        Self {
            counts: Counts::of(groups.iter().flatten().copied()),
            accuracy: share(|text| (text.right, text.all())),
            precision: share(|text| (text.undoubted_right, text.undoubted())),
            coverage: share(|text| (text.undoubted(), text.all())),
        }
    }
}

impl Expense {
    fn new(texts: &[f64]) -> Self {
        let per_text =
            interval::mean(texts).map(|mean| Estimate { low: mean.low.max(0.0), ..mean });
        Self { total: texts.iter().sum(), per_text }
    }
}

impl Score {
    #[expect(clippy::cast_precision_loss, reason = "counts of tokens are far below 2^52")]
    pub(super) fn new<'a>(sheets: impl IntoIterator<Item = &'a Sheet<'a>>) -> Self {
        let sheets: Vec<_> = sheets.into_iter().collect();
        let count = |is: fn(&Sheet<'_>) -> bool| sheets.iter().filter(|sheet| is(sheet)).count();
        let expense = |of: fn(&Sheet<'_>) -> f64| {
            Expense::new(&sheets.iter().map(|sheet| of(sheet)).collect::<Vec<_>>())
        };
        let mut reasons: BTreeMap<String, Counts> = BTreeMap::new();
        for value in sheets.iter().flat_map(|sheet| &sheet.values) {
            value
                .reasons
                .iter()
                .for_each(|reason| reasons.entry((*reason).to_owned()).or_default().add(value));
        }
        let whole: Vec<_> = sheets.iter().map(|sheet| sheet.values.iter().collect()).collect();
        let has_prices = count(|sheet| sheet.verdict.usage.cost().is_some()) > 0
            && count(|it| {
                it.verdict.usage.cost().is_none() && it.verdict.usage != Usage::default()
            }) == 0;
        Self {
            texts: sheets.len(),
            accepted: count(|sheet| sheet.verdict.accepted.is_some()),
            drafts: count(|sheet| sheet.verdict.draft.is_some()),
            wholly_right: count(|it| {
                !it.values.is_empty() && Counts::of(&it.values).right == it.values.len()
            }),
            fields: fields(&sheets),
            all: Values::new(&whole),
            doubts: reasons,
            calls: expense(|sheet| sheet.verdict.calls.into()),
            input_tokens: expense(|sheet| sheet.verdict.usage.input_tokens() as f64),
            output_tokens: expense(|sheet| sheet.verdict.usage.output_tokens() as f64),
            cost: has_prices.then(|| expense(|sheet| sheet.verdict.usage.cost().unwrap_or(0.0))),
        }
    }
}

fn fields(sheets: &[&Sheet<'_>]) -> Vec<Field> {
    let (mut paths, mut groups) = (Vec::new(), HashMap::<&str, BTreeMap<usize, Vec<_>>>::new());
    for (text, sheet) in sheets.iter().enumerate() {
        for value in &sheet.values {
            let texts = groups.entry(&value.shown).or_insert_with(|| {
                paths.push(value.shown.as_str());
                BTreeMap::new()
            });
            texts.entry(text).or_default().push(value);
        }
    }
    let field = |path: &str| {
        let texts: Vec<_> = groups.remove(path).unwrap_or_default().into_values().collect();
        Field { path: path.to_owned(), values: Values::new(&texts) }
    };
    paths.into_iter().map(field).collect()
}

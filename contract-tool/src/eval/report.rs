//! A score as tables for a person, or as JSON.

use std::collections::HashMap;

use contract_core::json;

use super::comparison::{Change, Comparison};
use super::interval::Estimate;
use super::score::{Expense, Score, Values};
use crate::table::{Row, table};

pub(super) fn json(score: &Score, comparison: Option<&Comparison>) -> String {
    let mut report = json!(score);
    if let Some(comparison) = comparison {
        report["comparison"] = json!(comparison);
    }
    report.to_string()
}

pub(super) fn text(score: &Score, comparison: Option<&Comparison>) -> String {
    let mut sections = vec![summary(score), fields(score)];
    sections.extend((!score.doubts.is_empty()).then(|| doubts(score)));
    sections.push(expenses(score));
    if let Some(comparison) = comparison {
        sections.extend([changes(comparison), totals(comparison)]);
    }
    sections.push(
        "Accuracy is the share of all values that are right, and coverage the share without a doubt.\n\
         Precision is the share of the undoubted that are right. Intervals are of 95%."
            .to_owned(),
    );
    sections.join("\n\n")
}

fn summary(score: &Score) -> String {
    let Score { texts, accepted, drafts, wholly_right, .. } = score;
    let (others, counts) = (texts.saturating_sub(accepted + drafts), score.all.counts);
    let mut summary = format!(
        "texts: {texts}; accepted: {accepted}, drafts: {drafts}, no answer: {others}; wholly right: {wholly_right}\n\
         values: {}; right: {}; undoubted: {}, of which right: {}",
        counts.all(),
        counts.right,
        counts.undoubted(),
        counts.undoubted_right,
    );
    if counts.empty > 0 {
        summary = format!("{summary}\nof the right values, null or []: {}", counts.empty);
    }
    summary
}

fn fields(score: &Score) -> String {
    let row = |name: String, Values { counts, accuracy, precision, coverage }: &Values| -> Row {
        let counts =
            [counts.right, counts.wrong, counts.missing, counts.doubted].map(|it| it.to_string());
        [name]
            .into_iter()
            .chain(counts)
            .chain([*accuracy, *precision, *coverage].map(percent))
            .collect()
    };
    let rows = score.fields.iter().map(|field| row(label(&field.path), &field.values));
    let heads =
        ["field", "right", "wrong", "missing", "doubted", "accuracy", "precision", "coverage"];
    table(&heads, 1, rows.chain([row("all".to_owned(), &score.all)]))
}

fn doubts(score: &Score) -> String {
    let rows = score.doubts.iter().map(|(reason, counts)| {
        let counts = [counts.right, counts.wrong, counts.missing].map(|it| it.to_string());
        [label(reason)].into_iter().chain(counts).collect()
    });
    table(&["doubt", "right", "wrong", "missing"], 1, rows)
}

/// Each with its name and its count of decimals.
fn spent(score: &Score) -> Vec<(&'static str, &Expense, usize)> {
    let tokens =
        [("input tokens", &score.input_tokens, 0), ("output tokens", &score.output_tokens, 0)];
    let cost = score.cost.iter().map(|cost| ("cost", cost, 6));
    [("calls", &score.calls, 0)].into_iter().chain(tokens).chain(cost).collect()
}

fn expenses(score: &Score) -> String {
    let rows = spent(score).into_iter().map(|(name, Expense { total, per_text }, decimals)| {
        let fine = decimals.max(1);
        let mean = per_text.map_or_else(dash, |Estimate { value, low, high }| {
            format!("{value:.fine$} ({low:.fine$}-{high:.fine$})")
        });
        vec![name.to_owned(), format!("{total:.decimals$}"), mean]
    });
    table(&["spent", "in all", "per text"], 1, rows)
}

fn changes(Comparison { baseline, run, fields, all }: &Comparison) -> String {
    let [old, new] = [baseline, run].map(|score| {
        let fields =
            score.fields.iter().map(|field| (Some(field.path.as_str()), field.values.counts.right));
        fields.chain([(None, score.all.counts.right)]).collect::<HashMap<_, _>>()
    });
    let row = |Change { path, better, worse, errors_removed: gain, is_clear }: &Change| {
        let [old, new] =
            [&old, &new].map(|right| right.get(&path.as_deref()).copied().unwrap_or(0));
        let verdict = match gain {
            Some(gain) if *is_clear && gain.value > 0.0 => "better",
            _ if *is_clear => "worse",
            _ if better + worse == 0 => "the same",
            _ => "may be chance",
        };
        let gain = gain.map_or_else(dash, |Estimate { value, low, high }| {
            format!("{value:+.0} ({low:+.1} to {high:+.1})")
        });
        let name = path.as_deref().map_or_else(|| "all".to_owned(), label);
        vec![
            name,
            format!("{old} -> {new}"),
            better.to_string(),
            worse.to_string(),
            gain,
            verdict.to_owned(),
        ]
    };
    let heads = [
        "against the baseline",
        "right",
        "texts better",
        "texts worse",
        "errors removed",
        "change",
    ];
    table(&heads, 1, fields.iter().chain([all]).map(row))
}

fn totals(Comparison { baseline, run, .. }: &Comparison) -> String {
    let share = |name: &str, of: fn(&Values) -> Option<Estimate>| {
        vec![name.to_owned(), percent(of(&baseline.all)), percent(of(&run.all))]
    };
    let shares = [
        share("accuracy", |it| it.accuracy),
        share("precision", |it| it.precision),
        share("coverage", |it| it.coverage),
    ];
    let expenses =
        spent(baseline).into_iter().zip(spent(run)).map(|((name, old, decimals), (_, new, _))| {
            vec![
                name.to_owned(),
                format!("{:.decimals$}", old.total),
                format!("{:.decimals$}", new.total),
            ]
        });
    table(
        &[&format!("texts in both: {}", run.texts), "baseline", "this run"],
        1,
        shares.into_iter().chain(expenses),
    )
}

fn dash() -> String {
    "-".to_owned()
}

fn percent(share: Option<Estimate>) -> String {
    share.map_or_else(dash, |Estimate { value, low, high }| {
        format!("{:.0}% ({:.0}-{:.0})", value * 100.0, low * 100.0, high * 100.0)
    })
}

/// A model may have written the key, so it is kept short and on its line.
fn label(path: &str) -> String {
    const LONGEST: usize = 60;
    if path.is_empty() {
        return "the answer".to_owned();
    }
    path.chars().take(LONGEST).map(|it| if it.is_control() { ' ' } else { it }).collect()
}

//! The rows that one verdict gives a table.

use std::collections::HashMap;

use super::cell;
use super::layout::{EACH, Layout};
use crate::exact::Json;
use crate::pointer;
use crate::verdict::{Doubt, Verdict};

/// A cell names so many doubts, and counts the rest.
const MOST_DOUBTS: usize = 20;

/// A value that gets a row.
struct Item<'a> {
    pointer: String,
    /// The item that each `*` stands for, from the outermost.
    items: Vec<&'a Json>,
}

pub(super) fn rows(verdict: &Verdict, layout: &Layout) -> Vec<Vec<String>> {
    let row = |status: &str, cells: Vec<String>, remark: &str| {
        let first = [cell::of_value(&Json::from(&verdict.id)), status.to_owned()];
        first.into_iter().chain(cells).chain([cell::of_text(remark)]).collect()
    };
    let blank = || vec![String::new(); layout.columns.len()];
    // A draft has passed no check, so its values stay out of the table.
    let Some(answer) = &verdict.accepted else {
        return vec![row("failed", blank(), &cause(verdict))];
    };
    let mut items = Vec::new();
    find_items(
        answer,
        &layout.rows,
        Item { pointer: String::new(), items: Vec::new() },
        &mut items,
    );
    let is_lost_row = |it: &&Doubt| it.reason == "left_out" && is_list_of_rows(&it.path, layout);
    let (lost, doubts): (Vec<_>, Vec<_>) = verdict.doubts.iter().partition(is_lost_row);
    let by_owner = by_owner(&doubts, layout);
    let of_item = |item: &Item<'_>| {
        let owners: Vec<_> =
            pointer::lineage(&item.pointer).filter_map(|owner| by_owner.get(owner)).collect();
        let count: usize = owners.iter().map(|doubts| doubts.len()).sum();
        let mut lines: Vec<_> =
            owners.into_iter().flatten().take(MOST_DOUBTS).map(|it| said(it)).collect();
        lines.extend((count > MOST_DOUBTS).then(|| format!("and {} more", count - MOST_DOUBTS)));
        lines.extend(verdict.transcript.then(|| "its source holds a transcript".to_owned()));
        let value = |steps: &Vec<String>| value_at(answer, steps, &item.items).map(cell::of_value);
        let cells = layout.columns.iter().map(|steps| value(steps).unwrap_or_default());
        row(if count == 0 { "accepted" } else { "doubted" }, cells.collect(), &lines.join(" | "))
    };
    let lost = lost.iter().map(|doubt| row("left_out", blank(), &said(doubt)));
    items.iter().map(of_item).chain(lost).collect()
}

/// With the parts of the source that were not read, since a missing value may stand in one.
fn cause(verdict: &Verdict) -> String {
    let gaps = verdict.doubts.iter().filter(|it| it.reason == "unread");
    let lines = verdict.message.iter().cloned().chain(gaps.take(MOST_DOUBTS).map(said));
    lines.collect::<Vec<_>>().join(" | ")
}

fn said(Doubt { path, reason, message }: &Doubt) -> String {
    format!("{path} ({reason}): {}", message.as_deref().unwrap_or_default()).trim_start().to_owned()
}

/// A record whose list is empty still gets a row.
fn find_items<'a>(value: &'a Json, steps: &[String], item: Item<'a>, found: &mut Vec<Item<'a>>) {
    let Some((step, rest)) = steps.split_first() else { return found.push(item) };
    let mut inner = value.children();
    inner.retain(|(name, _)| step == EACH || name == step);
    if inner.is_empty() {
        return found.push(item);
    }
    for (name, value) in inner {
        let items = item.items.iter().copied().chain((step == EACH).then_some(value)).collect();
        find_items(
            value,
            rest,
            Item { pointer: pointer::child(&item.pointer, &name), items },
            found,
        );
    }
}

fn value_at<'a>(answer: &'a Json, steps: &[String], items: &[&'a Json]) -> Option<&'a Json> {
    let mut items = items.iter();
    steps.iter().try_fold(answer, |value, step| match value {
        _ if step == EACH => items.next().copied(),
        Json::Object(members) => members.iter().find(|(name, _)| name == step).map(|(_, it)| it),
        Json::List(list) => list.get(step.parse::<usize>().ok()?),
        _ => None,
    })
}

fn leads_to_rows(step: &str, own: &str) -> bool {
    own == EACH || own == step
}

fn is_list_of_rows(path: &str, layout: &Layout) -> bool {
    let steps = pointer::steps(path);
    layout.rows.get(steps.len()).is_some_and(|next| next == EACH)
        && steps.iter().zip(&layout.rows).all(|(step, own)| leads_to_rows(step, own))
}

/// By the pointer of the innermost item with rows that each doubt is in. One that is in none is
/// about every row, and stands under the empty pointer.
fn by_owner<'a>(doubts: &[&'a Doubt], layout: &Layout) -> HashMap<String, Vec<&'a Doubt>> {
    let mut by_owner: HashMap<_, Vec<_>> = HashMap::new();
    for doubt in doubts {
        let (mut owner, mut reached) = (String::new(), String::new());
        let steps = pointer::steps(&doubt.path).into_iter().zip(&layout.rows);
        for (step, own) in steps.take_while(|(step, own)| leads_to_rows(step, own)) {
            reached = pointer::child(&reached, &step);
            if own == EACH {
                owner.clone_from(&reached);
            }
        }
        by_owner.entry(owner).or_default().push(*doubt);
    }
    by_owner
}

//! Tells a check that the reply breaks from one that the source breaks.

use std::ops::Range;

use jiff::civil::Date;

use super::claim::{Claim, claims};
use super::finder::Finder;
use super::label::Sought;
use super::source::Source;
use crate::json::{Document, Kind, Node};
use crate::outcome::{Advice, Code, Violation, Violations};
use crate::shape::Shape;

/// Marks the objections of `check` functions to values that all stand in the source. None is marked
/// if the reply has other faults too.
pub(crate) fn weigh_objections(
    shape: &Shape,
    reply: &Document<'_>,
    source: &Source,
    today: Option<Date>,
    violations: &mut Violations,
) {
    let are_all_checks = violations.stored.len() == violations.count
        && violations.stored.iter().all(|violation| violation.code() == Code::Check);
    let Some(finder) =
        (are_all_checks && shape.marks().grounded).then(|| source.finder(today)).flatten()
    else {
        return;
    };
    let root = reply.root();
    let mut claims = claims(shape, shape.answer_node(root));
    claims.retain(|claim| !claim.is_only_copied);
    let mut weighed: Vec<(Range<usize>, bool, Advice)> = Vec::new();
    for violation in &mut violations.stored {
        let Some(nodes) = violation.0.checked_nodes.clone() else { continue };
        let count_before = |node: usize| claims.partition_point(|claim| claim.node < node);
        let within = &claims[count_before(nodes.start)..count_before(nodes.end)];
        let Some(blames_value) = blames_value(violation, root, within) else { continue };
        let known = weighed
            .iter()
            .position(|(checked, blames, _)| *checked == nodes && *blames == blames_value);
        let place = known.unwrap_or_else(|| {
            weighed.push((
                nodes.clone(),
                blames_value,
                weigh(&finder, root.at(nodes.start), within, blames_value),
            ));
            weighed.len() - 1
        });
        violation.0.advice = weighed[place].2.clone();
    }
}

/// Whether it blames one grounded number or date, or else a whole object or list. `None` if it
/// blames a value that the model is free to change.
fn blames_value(violation: &Violation, root: Node<'_>, within: &[Claim]) -> Option<bool> {
    if violation.found().is_none() {
        return Some(false);
    }
    let blamed =
        within.iter().find(|claim| Some(root.at(claim.node).span()) == violation.span())?;
    (Sought::of(&blamed.wanted) != Sought::Text).then_some(true)
}

fn weigh(finder: &Finder, checked: Node<'_>, claims: &[Claim], blames_value: bool) -> Advice {
    let is_text = |claim: &&Claim| Sought::of(&claim.wanted) == Sought::Text;
    let is_claimed =
        |node: Node<'_>| claims.binary_search_by_key(&node.index(), |claim| claim.node).is_ok();
    let has_free_number =
        checked.descendants().any(|node| node.kind() == Kind::Number && !is_claimed(node));
    let is_stated = |claim: &Claim| !finder.find(&claim.wanted, claim.labels.as_ref()).is_empty();
    if has_free_number
        || claims.iter().all(|claim| is_text(&claim))
        || !claims.iter().all(is_stated)
    {
        return Advice::Usual;
    }
    // A model can also break a sum by taking the wrong number, or by leaving one out.
    let may_lack_values =
        checked.descendants().any(|node| matches!(node.kind(), Kind::Null | Kind::List));
    let is_labelled = |claim: &Claim| {
        claim.labels.is_some()
            || claim
                .name_as_label()
                .is_some_and(|name| !finder.find(&claim.wanted, Some(&name)).is_empty())
    };
    let has_free_text = checked.descendants().any(|node| {
        node.kind() == Kind::Object
            && node.members().any(|(_, value)| value.kind() != Kind::Object && !is_claimed(value))
    });
    let mut involved = claims.iter().filter(|claim| !(blames_value && is_text(claim)));
    let is_certain =
        !may_lack_values && (blames_value || !has_free_text) && involved.all(is_labelled);
    Advice::SourceBreaksCheck { is_certain }
}

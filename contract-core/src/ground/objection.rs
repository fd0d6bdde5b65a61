//! Tells a check that the reply breaks from one that the source breaks.

use std::collections::HashMap;
use std::mem::discriminant;

use jiff::civil::Date;

use super::claim::{Claim, claims};
use super::finder::Finder;
use super::label::Sought;
use super::mention::Mention;
use super::source::Source;
use crate::json::{Document, Kind, Node};
use crate::outcome::{Advice, Code, Violation, Violations};
use crate::shape::Shape;

/// Finding out that a value was the only choice costs a pass over the source, so it is done for a
/// check of at most so many values.
const MOST_CLAIMS: usize = 64;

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
    claims.retain(|claim| claim.is_grounded);
    let mut weighed: HashMap<_, Advice> = HashMap::new();
    for violation in &mut violations.stored {
        let Some(nodes) = violation.0.checked_nodes.clone() else { continue };
        let count_before = |node: usize| claims.partition_point(|claim| claim.node < node);
        let within = &claims[count_before(nodes.start)..count_before(nodes.end)];
        let Some(blames_value) = blames_value(violation, root, within) else { continue };
        let checked = root.at(nodes.start);
        let advice = weighed
            .entry((nodes, blames_value))
            .or_insert_with(|| weigh(&finder, checked, within, blames_value));
        violation.0.advice = advice.clone();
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
    let has_free_text = checked.descendants().any(|node| {
        node.kind() == Kind::Object
            && node.members().any(|(_, value)| value.kind() != Kind::Object && !is_claimed(value))
    });
    let mut involved = claims.iter().filter(|claim| !(blames_value && is_text(claim)));
    let is_certain = !may_lack_values
        && (blames_value || !has_free_text)
        && claims.len() <= MOST_CLAIMS
        && involved.all(|claim| is_only_choice(finder, claim));
    Advice::SourceBreaksCheck { is_certain }
}

/// Whether the value stands by its label or its field's name, and no other of its kind does. In
/// `Tax 6% 12.00`, and in `Start 03/05/2027`, a second look may find another.
fn is_only_choice(finder: &Finder, claim: &Claim) -> bool {
    let Some(labels) = claim.labels.clone().or_else(|| claim.name_as_label()) else { return false };
    let zones = finder.zones(&labels, Sought::of(&claim.wanted));
    let mentions = finder.mentions().iter().filter(|mention| zones.holds(&mention.tokens));
    let mut first_of_kind = HashMap::new();
    let is_alone = |value| *first_of_kind.entry(discriminant(value)).or_insert(value) == value;
    !finder.find(&claim.wanted, Some(&labels)).is_empty()
        && mentions.flat_map(Mention::values).all(is_alone)
}

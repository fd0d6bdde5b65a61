//! Evidence that stands by the wrong label.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Scene, field};
use crate::ground::MOST_NAMES;
use crate::ground::choice::Placed;
use crate::ground::label::{Sought, Zones};
use crate::ground::token::Gap;
use crate::json::Kind;
use crate::outcome::{Doubt, DoubtReason};
use crate::shape::Labels;
use crate::text::{Misgiving, Segment, quote};
use crate::validate::{Visit, visit};

/// A field of the answer, and the stretches of the source that belong to its labels.
struct Slot {
    name: String,
    labels: Labels,
    sought: Sought,
    zones: Arc<Zones>,
}

/// The slots of each kind of object, and the kind of object that each value is a member of.
#[derive(Default)]
struct Slots {
    objects: Vec<Vec<Slot>>,
    object_of_node: HashMap<usize, usize>,
}

pub(super) fn doubts(scene: &Scene<'_>) -> Vec<Doubt> {
    if scene.placed.is_empty() {
        return Vec::new();
    }
    let all = Slots::new(scene);
    let doubt = |placed: &Placed<'_>| {
        let slots = &all.objects[*all.object_of_node.get(&placed.claim.node)?];
        let name = placed.claim.path.segments().last().map(Segment::name)?;
        let own = slots.iter().find(|slot| slot.name == name)?;
        against(scene, placed, own, slots)
    };
    scene.placed.iter().filter_map(doubt).collect()
}

impl Slots {
    fn new(scene: &Scene<'_>) -> Self {
        let (shape, mut all) = (scene.shape, Self::default());
        let (mut known, mut names_left) = (HashMap::new(), MOST_NAMES);
        visit(shape, shape.answer(), scene.answer, &mut |visit: &Visit<'_>| {
            if visit.node.kind() != Kind::Object {
                return;
            }
            let object = *known.entry(std::ptr::from_ref(visit.part).addr()).or_insert_with(|| {
                let slots = visit.part.fields().iter().take(names_left).map(|field| {
                    let labels = field::labels(field);
                    let sought = field::sought(shape.resolve(&field.part));
                    let zones = scene.finder.zones(&labels, sought);
                    Slot { name: field.name.clone(), labels, sought, zones }
                });
                let slots: Vec<_> = slots.collect();
                names_left -= slots.len();
                all.objects.push(slots);
                all.objects.len() - 1
            });
            let values = visit.node.kept_members().map(|(_, value)| (value.index(), object));
            all.object_of_node.extend(values);
        });
        all
    }
}

fn against(scene: &Scene<'_>, placed: &Placed<'_>, own: &Slot, slots: &[Slot]) -> Option<Doubt> {
    let doubt = |words: Misgiving<'_>| Some(scene.doubt(placed, DoubtReason::OtherLabel, words));
    let label = |slot: &Slot| slot.labels.first().map(|label| quote(label)).unwrap_or_default();
    if own.zones.holds(&placed.tokens) || leads_label(scene, placed, own) {
        return None;
    }
    // In a table, a label stands for a whole column of values.
    let is_single = !scene.is_item && placed.claim.path.item().is_none();
    let holds = |slot: &&Slot| slot.sought == own.sought && slot.zones.holds(&placed.tokens);
    match slots.iter().find(holds) {
        Some(other) => doubt(Misgiving::ByOtherLabel { label: &label(other) }),
        None if is_single && has_other_value(scene, placed, own) => {
            doubt(Misgiving::AwayFromLabel { label: &label(own) })
        }
        None => None,
    }
}

/// As the 3 of "2 adults and 3 rooms", which follows another label and still is the rooms'.
fn leads_label(scene: &Scene<'_>, placed: &Placed<'_>, own: &Slot) -> bool {
    own.zones.has_label_at(placed.tokens.end)
        && scene.finder.index.tokens().gap(placed.tokens.end) <= Gap::Space
}

/// Whether a number, date or time that is no reading of the evidence stands by the label.
fn has_other_value(scene: &Scene<'_>, placed: &Placed<'_>, own: &Slot) -> bool {
    let index = &scene.finder.index;
    let Some(wanted) = placed.claim.wanted.meaning() else { return false };
    let by_label = index.mentions.iter().filter(|mention| own.zones.holds(&mention.tokens));
    let mut others = by_label.filter(|mention| {
        mention.tokens.start >= placed.tokens.end || mention.tokens.end <= placed.tokens.start
    });
    others.any(|mention| {
        let is_of_kind = |value| std::mem::discriminant(value) == std::mem::discriminant(&wanted);
        mention.values().any(is_of_kind)
            && mention.values().all(|value| *value != wanted)
            && !index.is_rate_or_count(mention)
    })
}

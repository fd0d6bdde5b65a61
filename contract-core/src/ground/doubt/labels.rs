//! Evidence that stands by the wrong label.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use super::{Scene, field};
use crate::ground::MOST_NAMES;
use crate::ground::choice::Placed;
use crate::ground::label::{Sought, Zones};
use crate::ground::mention::Mention;
use crate::ground::token::Gap;
use crate::json::Kind;
use crate::outcome::{Doubt, DoubtReason};
use crate::shape::Labels;
use crate::text::{Misgiving, Segment, quote};
use crate::validate::{Visit, visit};

/// A field of the answer, and the stretches of the source that belong to its labels.
struct Slot<'a> {
    name: String,
    labels: Labels,
    sought: Sought,
    zones: Arc<Zones>,
    is_object: bool,
    /// The first few in its zones.
    mentions: OnceCell<Vec<&'a Mention>>,
}

/// The slots of each kind of object.
#[derive(Default)]
struct Slots<'a> {
    objects: Vec<Vec<Slot<'a>>>,
    /// For each value of a member, and each of its items: the kind of its object, and that object's node.
    homes: HashMap<usize, (usize, usize)>,
}

pub(super) fn doubts(scene: &Scene<'_>) -> Vec<Doubt> {
    if scene.placed.is_empty() {
        return Vec::new();
    }
    let all = Slots::new(scene);
    let doubt = |placed: &Placed<'_>| {
        let segments = placed.claim.path.segments().iter().rev();
        let mut names = segments.filter(|it| !matches!(it, Segment::Index(_))).map(Segment::name);
        let (own, slots, object) = all.around(placed.claim.node, &names.next()?)?;
        against(scene, placed, own, slots).or_else(|| {
            let (parent, slots, _) = all.around(object, &names.next()?)?;
            against_parent(scene, placed, own.sought, parent, slots)
        })
    };
    scene.placed.iter().filter_map(doubt).collect()
}

impl<'a> Slots<'a> {
    /// The slot of the member `name` at `node`, all slots of its object, and that object's node.
    fn around(&self, node: usize, name: &str) -> Option<(&Slot<'a>, &[Slot<'a>], usize)> {
        let (kind, object) = *self.homes.get(&node)?;
        let slots = &self.objects[kind];
        Some((slots.iter().find(|slot| slot.name == name)?, slots, object))
    }

    fn new(scene: &Scene<'a>) -> Self {
        let (shape, mut all) = (scene.shape, Self::default());
        let (mut known, mut names_left) = (HashMap::new(), MOST_NAMES);
        visit(shape, shape.answer(), scene.answer, &mut |visit: &Visit<'_>| {
            if visit.node.kind() != Kind::Object {
                return;
            }
            let object = *known.entry(std::ptr::from_ref(visit.part).addr()).or_insert_with(|| {
                let slots = visit.part.fields().iter().take(names_left).map(|field| {
                    let labels = field::labels(field);
                    let part = field::element(shape, &field.part);
                    let (sought, is_object) = (field::sought(part), part.as_object().is_some());
                    let zones = scene.finder.zones(&labels, sought);
                    let (name, mentions) = (field.name.clone(), OnceCell::new());
                    Slot { name, labels, sought, zones, is_object, mentions }
                });
                let slots: Vec<_> = slots.collect();
                names_left -= slots.len();
                all.objects.push(slots);
                all.objects.len() - 1
            });
            let home = (object, visit.node.index());
            for (_, value) in visit.node.kept_members() {
                let items = (value.kind() == Kind::List).then(|| value.items());
                let nodes = items.into_iter().flatten().chain([value]);
                all.homes.extend(nodes.map(|node| (node.index(), home)));
            }
        });
        all
    }
}

fn against<'a>(
    scene: &Scene<'a>,
    placed: &Placed<'_>,
    own: &Slot<'a>,
    slots: &[Slot<'_>],
) -> Option<Doubt> {
    let doubt = |words: Misgiving<'_>| Some(scene.doubt(placed, DoubtReason::OtherLabel, words));
    if own.zones.holds(&placed.tokens) || leads_label(scene, placed, own) {
        return None;
    }
    // In a table, a label stands for a whole column of values.
    let is_field = |segment: &Segment| matches!(segment, Segment::Field(_));
    let is_single = !scene.is_item && placed.claim.path.segments().iter().all(is_field);
    let holds = |slot: &&Slot<'_>| slot.sought == own.sought && slot.zones.holds(&placed.tokens);
    match slots.iter().find(holds) {
        Some(other) => doubt(Misgiving::ByOtherLabel { label: &other.stated_label(scene) }),
        None if is_single && has_other_value(scene, placed, own) => {
            doubt(Misgiving::AwayFromLabel { label: &own.stated_label(scene) })
        }
        None => None,
    }
}

/// As a buyer's name that stands by "Seller".
fn against_parent(
    scene: &Scene<'_>,
    placed: &Placed<'_>,
    sought: Sought,
    parent: &Slot<'_>,
    slots: &[Slot<'_>],
) -> Option<Doubt> {
    let holds = |slot: &Slot<'_>| scene.finder.zones(&slot.labels, sought).holds(&placed.tokens);
    let other = slots.iter().find(|slot| slot.is_object && holds(slot))?;
    let words = Misgiving::ByOtherLabel { label: &other.stated_label(scene) };
    (!holds(parent)).then(|| scene.doubt(placed, DoubtReason::OtherLabel, words))
}

impl Slot<'_> {
    fn stated_label(&self, scene: &Scene<'_>) -> String {
        let label = scene.stated_label(&self.labels).or(self.labels.first());
        label.map(|label| quote(label)).unwrap_or_default()
    }
}

/// As the 3 of "2 adults and 3 rooms", which follows another label and still is the rooms'.
fn leads_label(scene: &Scene<'_>, placed: &Placed<'_>, own: &Slot<'_>) -> bool {
    own.zones.has_label_at(placed.tokens.end)
        && scene.finder.index.tokens().gap(placed.tokens.end) <= Gap::Space
}

/// Whether a number, date or time that is no reading of the evidence stands by the label.
fn has_other_value<'a>(scene: &Scene<'a>, placed: &Placed<'_>, own: &Slot<'a>) -> bool {
    const MOST_MENTIONS: usize = 64;
    let index = &scene.finder.index;
    let Some(wanted) = placed.claim.wanted.meaning() else { return false };
    let by_label = own.mentions.get_or_init(|| {
        let held = index.mentions.iter().filter(|mention| own.zones.holds(&mention.tokens));
        held.filter(|mention| !index.is_rate_or_count(mention)).take(MOST_MENTIONS).collect()
    });
    let mut others = by_label.iter().filter(|mention| {
        mention.tokens.start >= placed.tokens.end || mention.tokens.end <= placed.tokens.start
    });
    others.any(|mention| {
        let is_of_kind = |value| std::mem::discriminant(value) == std::mem::discriminant(&wanted);
        mention.values().any(is_of_kind) && mention.values().all(|value| *value != wanted)
    })
}

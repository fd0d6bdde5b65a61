//! The values in which two answers to one question differ.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::ground::is_same_text;
use crate::guard::Reading;
use crate::json::{Canonical, Kind, Node};
use crate::outcome::{Code, Doubt, DoubtReason};
use crate::shape::{Shape, wording};
use crate::text::{Misgiving, Path, Phrase, Segment, Trail};

/// A value of one answer, which the other has otherwise.
struct Difference {
    path: Path,
    position: usize,
    /// Where the other answer has it. That differs where a list has gained or lost an item.
    other_path: Path,
    /// What the other answer has, quoted and masked.
    other: Phrase,
}

/// A doubt for each value that the second opinion has otherwise.
pub(super) fn dissent(own: &Reading, second: &Reading) -> Vec<Doubt> {
    let doubt = |it: Difference| {
        it.doubt(DoubtReason::SecondOpinion, |other| Misgiving::SecondOpinion { other })
    };
    differences(own, second).into_iter().map(doubt).collect()
}

/// A doubt for each value that another reply of the same model has otherwise, though it was at
/// fault in none of them.
pub(super) fn unasked_changes(own: &Reading, others: &[Reading]) -> Vec<Doubt> {
    let readings = others.iter().chain([own]);
    let asked: HashSet<String> = readings.flat_map(Reading::faults).collect();
    let mut changes: Vec<_> = others.iter().flat_map(|other| differences(own, other)).collect();
    let mut seen = HashSet::new();
    changes.retain(|it| {
        !it.path.is_within(&asked)
            && !it.other_path.is_within(&asked)
            && seen.insert(it.path.to_string())
    });
    changes
        .into_iter()
        .map(|it| it.doubt(DoubtReason::Changed, |other| Misgiving::Changed { other }))
        .collect()
}

impl Difference {
    fn doubt(self, reason: DoubtReason, words: fn(&str) -> Misgiving<'_>) -> Doubt {
        let words = Phrase::from_fn(|language| language.say(words(self.other.get(language))));
        Doubt::new(self.path, self.position, reason, words)
    }
}

fn differences(own: &Reading, other: &Reading) -> Vec<Difference> {
    let (ours, theirs) = (own.document(), other.document());
    let (ours, theirs) =
        (own.shape.answer_node(ours.root()), other.shape.answer_node(theirs.root()));
    let mut comparison = Comparison { shape: &own.shape, found: Vec::new() };
    comparison.values(
        Side { node: ours, trail: &Trail::Root },
        Side { node: theirs, trail: &Trail::Root },
    );
    comparison.found
}

#[derive(Clone, Copy)]
struct Side<'a> {
    node: Node<'a>,
    trail: &'a Trail<'a>,
}

struct Comparison<'a> {
    shape: &'a Shape,
    found: Vec<Difference>,
}

impl Comparison<'_> {
    fn values(&mut self, own: Side<'_>, other: Side<'_>) {
        let is_same = match (own.node.kind(), other.node.kind()) {
            (Kind::Object, Kind::Object) => return self.members(own, other),
            (Kind::List, Kind::List) => return self.items(own, other),
            (Kind::Text, Kind::Text) => is_same_text(own.node.text(), other.node.text()),
            (Kind::Number, Kind::Number) => own.node.decimal() == other.node.decimal(),
            (ours, theirs) => {
                ours == theirs || (own.node.says_nothing() && other.node.says_nothing())
            }
        };
        if !is_same {
            self.note(own, other.trail, Some(other.node));
        }
    }

    fn note(&mut self, own: Side<'_>, other_trail: &Trail<'_>, other: Option<Node<'_>>) {
        let absent = || Phrase::verbatim("null");
        self.found.push(Difference {
            path: own.trail.path(),
            position: own.node.span().start,
            other_path: other_trail.path(),
            other: other.map_or_else(absent, |other| wording::found(other, Code::Doubt)),
        });
    }

    /// An absent member says the same as an empty one.
    fn members(&mut self, own: Side<'_>, other: Side<'_>) {
        let shape = self.shape;
        let step = |trail, key: Node<'_>| {
            let name = key.shown_key().to_owned();
            Trail::path(trail).child(if shape.has_field(&name) {
                Segment::Field(name)
            } else {
                Segment::Key(name)
            })
        };
        let mut theirs: HashMap<_, _> =
            other.node.kept_members().map(|(key, value)| (key.text(), value)).collect();
        for (key, node) in own.node.kept_members() {
            let (path, other_path) = (step(own.trail, key), step(other.trail, key));
            let (own, trail) =
                (Side { node, trail: &Trail::From(&path) }, &Trail::From(&other_path));
            match theirs.remove(key.text()) {
                Some(node) => self.values(own, Side { node, trail }),
                None if node.says_nothing() => {}
                None => self.note(own, trail, None),
            }
        }
        let is_record = own.node.members().any(|(key, _)| shape.has_field(key.text()));
        for (key, node) in other.node.kept_members() {
            let is_made_up = is_record && !shape.has_field(key.text());
            if theirs.contains_key(key.text()) && !node.says_nothing() && !is_made_up {
                let (path, other_path) = (step(own.trail, key), step(other.trail, key));
                let absent = Side { trail: &Trail::From(&path), ..own };
                self.note(absent, &Trail::From(&other_path), Some(node));
            }
        }
    }

    fn items(&mut self, own: Side<'_>, other: Side<'_>) {
        let [ours, mut theirs] =
            [own, other].map(|side| side.node.items().enumerate().collect::<Vec<_>>());
        let ours = if ours.len() == theirs.len() { ours } else { without_twins(ours, &mut theirs) };
        for (place, (index, node)) in ours.iter().copied().enumerate() {
            let item = Side { node, trail: &Trail::Index(own.trail, index) };
            match theirs.get(place).copied() {
                Some((index, node)) => {
                    self.values(item, Side { node, trail: &Trail::Index(other.trail, index) })
                }
                None => self.note(item, other.trail, Some(other.node)),
            }
        }
        if theirs.len() > ours.len() {
            self.note(own, other.trail, Some(other.node));
        }
    }
}

type Item<'a> = (usize, Node<'a>);

/// Takes out the items that both lists have, so that one lost item does not shift all the others.
fn without_twins<'a>(mut ours: Vec<Item<'a>>, theirs: &mut Vec<Item<'a>>) -> Vec<Item<'a>> {
    let mut places: HashMap<Canonical<'_>, VecDeque<usize>> = HashMap::new();
    for (index, node) in theirs.iter() {
        places.entry((*node).into()).or_default().push_back(*index);
    }
    let mut twins = HashSet::new();
    ours.retain(|(_, node)| {
        let twin = places.get_mut(&(*node).into()).and_then(VecDeque::pop_front);
        twins.extend(twin);
        twin.is_none()
    });
    theirs.retain(|(index, _)| !twins.contains(index));
    ours
}

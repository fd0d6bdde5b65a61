//! The values in which two answers to one question differ.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::ground::is_same_text;
use crate::guard::Reading;
use crate::json::{Canonical, Kind, Node};
use crate::outcome::{Code, Doubt, DoubtReason};
use crate::shape::{Shape, wording};
use crate::text::{MASK, Misgiving, Path, Phrase, Segment, Trail};

/// A value of one answer, which the other has otherwise.
struct Difference {
    path: Path,
    position: usize,
    /// Where the other answer has it. That differs where a list has gained or lost an item.
    other_path: Path,
    /// What the other answer has, quoted. It may have put a secret in any field, so a contract with
    /// secrets gets `None`.
    other: Option<Phrase>,
    /// Whether the other answer has a value there, or an item more, and this one has none.
    is_loss: bool,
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

/// A doubt for each value of `earlier` that was not at fault, and that `own` leaves out.
pub(super) fn losses(own: &Reading, earlier: &Reading) -> Vec<Doubt> {
    let mut faults = earlier.faults();
    // A fault of the whole answer says nothing about any one value.
    faults.remove("");
    (differences(own, earlier).into_iter())
        .filter(|it| it.is_loss && !it.other_path.is_within(&faults))
        .map(|it| it.doubt(DoubtReason::Omitted, |other| Misgiving::GaveLess { other }))
        .collect()
}

impl Difference {
    fn doubt(self, reason: DoubtReason, words: fn(Option<&str>) -> Misgiving<'_>) -> Doubt {
        let words = Phrase::from_fn(|language| {
            language.say(words(self.other.as_ref().map(|other| other.get(language))))
        });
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
            self.note(own, other.trail, Some(other.node), own.node.says_nothing());
        }
    }

    fn note(
        &mut self,
        own: Side<'_>,
        other_trail: &Trail<'_>,
        other: Option<Node<'_>>,
        is_loss: bool,
    ) {
        let absent = || Phrase::verbatim("null");
        let quoted = || other.map_or_else(absent, |other| wording::found(other, Code::Doubted));
        self.found.push(Difference {
            path: own.trail.path(),
            position: own.node.span().start,
            other_path: other_trail.path(),
            other: (!self.shape.has_sensitive_values()).then(quoted),
            is_loss,
        });
    }

    /// An absent member says the same as an empty one.
    fn members(&mut self, own: Side<'_>, other: Side<'_>) {
        let shape = self.shape;
        let step = |trail, key: Node<'_>| {
            Trail::path(trail).child(if shape.has_field(key.text()) {
                Segment::Field(key.text().to_owned())
            } else {
                Segment::Key(key.shown_key().to_owned())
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
                None => self.note(own, trail, None, false),
            }
        }
        let is_record = own.node.members().any(|(key, _)| shape.has_field(key.text()));
        for (key, node) in other.node.kept_members() {
            let is_made_up = is_record && !shape.has_field(key.text());
            if theirs.contains_key(key.text()) && !node.says_nothing() && !is_made_up {
                let (mut path, other_path) = (step(own.trail, key), step(other.trail, key));
                if shape.has_sensitive_values() && !shape.has_field(key.text()) {
                    path = own.trail.path().child(Segment::Key(MASK.to_owned()));
                }
                let absent = Side { trail: &Trail::From(&path), ..own };
                self.note(absent, &Trail::From(&other_path), Some(node), true);
            }
        }
    }

    fn items(&mut self, own: Side<'_>, other: Side<'_>) {
        for pair in pairs(own.node, other.node) {
            match pair {
                (Some((at, ours)), Some((other_at, theirs))) => self.values(
                    Side { node: ours, trail: &Trail::Index(own.trail, at) },
                    Side { node: theirs, trail: &Trail::Index(other.trail, other_at) },
                ),
                (Some((at, node)), None) => {
                    let item = Side { node, trail: &Trail::Index(own.trail, at) };
                    self.note(item, other.trail, Some(other.node), false);
                }
                (None, Some((at, _))) => {
                    self.note(own, &Trail::Index(other.trail, at), Some(other.node), true);
                }
                (None, None) => {}
            }
        }
    }
}

type Item<'a> = (usize, Node<'a>);

/// The items to compare. In lists of two lengths, those that both have are left out, and the
/// others pair up after the same twin, so that one lost item does not shift all that follow.
fn pairs<'a>(ours: Node<'a>, theirs: Node<'a>) -> Vec<(Option<Item<'a>>, Option<Item<'a>>)> {
    let [ours, theirs] = [ours, theirs].map(|list| list.items().enumerate().collect::<Vec<_>>());
    if ours.len() == theirs.len() {
        return ours.into_iter().map(Some).zip(theirs.into_iter().map(Some)).collect();
    }
    let mut places: HashMap<Canonical<'_>, VecDeque<usize>> = HashMap::new();
    for (index, node) in &theirs {
        places.entry((*node).into()).or_default().push_back(*index);
    }
    let twin = |(_, node): &Item<'a>| places.get_mut(&(*node).into())?.pop_front();
    let twins: Vec<Option<usize>> = ours.iter().map(twin).collect();
    let mut free: Vec<_> = theirs.into_iter().map(Some).collect();
    twins.iter().flatten().for_each(|twin| free[*twin] = None);
    let (mut pairs, mut next) = (Vec::new(), 0);
    for (item, twin) in ours.into_iter().zip(twins) {
        if let Some(twin) = twin {
            next = twin + 1;
            continue;
        }
        let partner = free.get_mut(next).and_then(Option::take);
        next += usize::from(partner.is_some());
        pairs.push((Some(item), partner));
    }
    pairs.extend(free.into_iter().flatten().map(|item| (None, Some(item))));
    pairs
}

//! Puts a stronger model's values in place of the doubted ones.

use std::collections::HashSet;

use crate::guard::Reading;
use crate::json::{Kind, Node, object_text};
use crate::outcome::{Doubt, DoubtReason};
use crate::text::{Path, Segment};

/// The fields of the answer that hold a doubt. `None` if one is about the whole answer.
pub(super) fn doubted_fields(reading: &Reading) -> Option<HashSet<String>> {
    reading.doubts().iter().map(|doubt| field_of(doubt.path())).collect()
}

fn field_of(path: &Path) -> Option<String> {
    path.segments().first().map(Segment::name)
}

pub(super) struct Merge {
    pub(super) json: String,
    /// Those that only a reply can show, and that a check of the merged text would miss.
    doubts: Vec<Doubt>,
}

impl Merge {
    /// A field that the stronger model has at fault stays as it was. `None` if that leaves nothing.
    pub(super) fn new(own: &Reading, stronger: &Reading) -> Option<Self> {
        let faults: Option<HashSet<_>> = stronger
            .doubts()
            .iter()
            .filter(|it| it.reason() == DoubtReason::Fault)
            .map(|it| field_of(it.path()))
            .collect();
        let faults = faults?;
        let (ours, theirs) = (own.document(), stronger.document());
        let (ours, theirs) =
            (own.shape.answer_node(ours.root()), stronger.shape.answer_node(theirs.root()));
        let asked = stronger.shape.resolve(stronger.shape.answer()).as_object();
        let doubted = doubted_fields(own);
        let Some((asked, doubted)) = asked
            .zip(doubted)
            .filter(|_| ours.kind() == Kind::Object && theirs.kind() == Kind::Object)
        else {
            let doubts = of_reply(stronger).cloned().collect();
            return faults.is_empty().then(|| Self { json: theirs.to_json(), doubts });
        };
        // A doubted key that is no field was made up, and goes.
        let is_replaced = |name: &str| {
            (asked.field(name).is_some() || doubted.contains(name)) && !faults.contains(name)
        };
        let is_in_replaced =
            |doubt: &Doubt| field_of(doubt.path()).is_some_and(|name| is_replaced(&name));
        let kept = ours.kept_members().filter(|(key, _)| !is_replaced(key.text()));
        let taken = theirs.kept_members().filter(|(key, _)| is_replaced(key.text()));
        let whole = own.shape.resolve(own.shape.answer()).as_object()?;
        let mut members: Vec<(Node<'_>, Node<'_>)> = kept.chain(taken).collect();
        members.sort_by_key(|(key, _)| whole.position(key.text()).unwrap_or(usize::MAX));
        let doubts = of_reply(own)
            .filter(|it| !is_in_replaced(it))
            .chain(of_reply(stronger).filter(|it| is_in_replaced(it)));
        Some(Self { json: object_text(members), doubts: doubts.cloned().collect() })
    }

    /// Gives the merged answer what was known of the replies that it came from.
    pub(super) fn carry_over(self, own: &mut Reading, merged: &mut Reading) {
        merged.repairs = std::mem::take(&mut own.repairs);
        // The merged text was checked with no prompt in mind.
        merged.forget(DoubtReason::Example);
        let doubts = merged.with_judged(|answer| {
            let moved = |mut doubt: Doubt| {
                doubt.position = answer.position_of(doubt.path());
                doubt
            };
            self.doubts.into_iter().map(moved).collect()
        });
        merged.doubt(doubts);
    }
}

fn of_reply(reading: &Reading) -> impl Iterator<Item = &Doubt> {
    use DoubtReason::{Changed, Example, Improbable, SecondOpinion};
    let doubts = reading.doubts().iter();
    doubts.filter(|doubt| matches!(doubt.reason(), Improbable | Example | Changed | SecondOpinion))
}

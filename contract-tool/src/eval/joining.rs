//! Which verdict of a run is about which text.
//!
//! An id alone cannot say. Ids may repeat, `extract --out` writes lines as they finish, and a line's
//! number changes when another is put in above it.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use crate::output::MASK;
use crate::source_line::GoldLine;
use crate::verdict::Verdict;

pub(super) struct Joined {
    /// For each text.
    pub(super) verdicts: Vec<Option<Verdict>>,
    /// Says which texts have none.
    pub(super) trouble: Option<String>,
}

struct Joiner<'a> {
    texts: &'a [GoldLine],
    /// The verdicts that have no text yet, each with its place in the run.
    free: Vec<(usize, &'a Verdict)>,
    /// For each text, the place of its verdict.
    partners: Vec<Option<usize>>,
}

pub(super) fn join(texts: &[GoldLine], verdicts: Vec<Verdict>) -> Joined {
    let free = verdicts.iter().enumerate().collect();
    let mut joiner = Joiner { texts, free, partners: vec![None; texts.len()] };
    joiner.join_by(
        |text| Some((text.id.to_string(), text.source.as_str())),
        |verdict| Some((verdict.id.to_string(), source(verdict)?)),
    );
    joiner.join_by(|text| Some(text.source.as_str()), source);
    // Two transcripts of one picture differ, and so does a source in which `review` hid a secret.
    joiner.join_by(
        |text| Some(text.id.to_string()),
        |verdict| (verdict.transcript || source(verdict).is_none()).then(|| verdict.id.to_string()),
    );
    let masked = texts.iter().filter(|text| text.source.contains(MASK));
    let masked: HashMap<_, _> = masked.map(|text| (text.id.to_string(), &text.source)).collect();
    joiner.join_by(
        |text| text.source.contains(MASK).then(|| text.id.to_string()),
        |verdict| {
            let id = verdict.id.to_string();
            may_be_masked_form(masked.get(&id)?, source(verdict)?).then_some(id)
        },
    );
    let (trouble, partners) = (joiner.trouble(), joiner.partners);
    let mut verdicts: Vec<_> = verdicts.into_iter().map(Some).collect();
    let verdicts = partners.into_iter().map(|place| verdicts[place?].take()).collect();
    Joined { verdicts, trouble }
}

/// Whether `source` has each piece between the masks, in order.
fn may_be_masked_form(masked: &str, source: &str) -> bool {
    let mut pieces = masked.split(MASK);
    pieces.try_fold(source, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

/// That of a file which could not be read is empty.
fn source(verdict: &Verdict) -> Option<&str> {
    verdict.source.as_deref().filter(|source| !source.is_empty())
}

impl<'a> Joiner<'a> {
    /// Joins the texts and verdicts that are left and have equal keys, in order.
    fn join_by<K: Eq + Hash>(
        &mut self,
        of_text: impl Fn(&'a GoldLine) -> Option<K>,
        of_verdict: impl Fn(&'a Verdict) -> Option<K>,
    ) {
        let mut by_key: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (place, verdict) in &self.free {
            if let Some(key) = of_verdict(verdict) {
                by_key.entry(key).or_default().push_back(*place);
            }
        }
        for (text, partner) in self.texts.iter().zip(&mut self.partners) {
            if partner.is_none() {
                *partner = of_text(text).and_then(|key| by_key.get_mut(&key)?.pop_front());
            }
        }
        let taken: HashSet<_> = self.partners.iter().flatten().collect();
        self.free.retain(|(place, _)| !taken.contains(place));
    }

    fn trouble(&self) -> Option<String> {
        let mut lacking = self.texts.iter().zip(&self.partners).filter(|(_, it)| it.is_none());
        let (first, _) = lacking.next()?;
        let (count, all, number) = (1 + lacking.count(), self.texts.len(), first.number);
        let has_namesake = self.free.iter().any(|(_, verdict)| verdict.id == first.id);
        let cause = if has_namesake { "; the verdict with its id has another source" } else { "" };
        Some(format!(
            "{count} of {all} texts have no verdict, such as that of line {number}{cause}"
        ))
    }
}

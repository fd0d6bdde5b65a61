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
    // Two transcripts of one picture differ.
    joiner.join_by(
        |text| Some(text.id.to_string()),
        |verdict| (verdict.transcript || source(verdict).is_none()).then(|| verdict.id.to_string()),
    );
    // A verdict that the first round takes can leave just one for another text.
    joiner.join_masked();
    joiner.join_masked();
    let (trouble, partners) = (joiner.trouble(), joiner.partners);
    let mut verdicts: Vec<_> = verdicts.into_iter().map(Some).collect();
    let verdicts = partners.into_iter().map(|place| verdicts[place?].take()).collect();
    Joined { verdicts, trouble }
}

fn fits(masked: &GoldLine, verdict: &Verdict) -> bool {
    source(verdict).is_some_and(|source| may_be_masked_form(&masked.source, source))
}

/// Whether `source` has the same text around the masks. Stars of its own may adjoin a mask.
fn may_be_masked_form(masked: &str, source: &str) -> bool {
    let pieces: Vec<_> = masked.split(MASK).map(|piece| piece.trim_matches('*')).collect();
    let [first, inner @ .., last] = pieces.as_slice() else { return false };
    let Some(rest) = source.trim_matches('*').strip_prefix(first) else { return false };
    let Some(rest) = rest.strip_suffix(last) else { return false };
    inner.iter().try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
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
        let mut by_key = self.free_by(of_verdict);
        self.pair(|text| Some(by_key.get_mut(&of_text(text)?)?.pop_front()?.0));
    }

    /// Joins each text in which `review` hid a secret, unless verdicts on different sources fit it.
    fn join_masked(&mut self) {
        let mut by_id = self.free_by(|verdict| Some(verdict.id.to_string()));
        self.pair(|text| {
            let namesakes =
                by_id.get_mut(&text.id.to_string()).filter(|_| text.source.contains(MASK))?;
            let mut fitting = namesakes.iter().enumerate().filter(|(_, (_, it))| fits(text, it));
            let (at, (_, first)) = fitting.next()?;
            let is_sure = fitting.all(|(_, (_, other))| other.source == first.source);
            Some(is_sure.then(|| namesakes.remove(at))??.0)
        });
    }

    fn free_by<K: Eq + Hash>(
        &self,
        key: impl Fn(&'a Verdict) -> Option<K>,
    ) -> HashMap<K, VecDeque<(usize, &'a Verdict)>> {
        let mut by_key: HashMap<_, VecDeque<_>> = HashMap::new();
        for &(place, verdict) in &self.free {
            if let Some(key) = key(verdict) {
                by_key.entry(key).or_default().push_back((place, verdict));
            }
        }
        by_key
    }

    /// Offers each text that is left to `partner_of`, which gives the place of a verdict.
    fn pair(&mut self, mut partner_of: impl FnMut(&'a GoldLine) -> Option<usize>) {
        for (text, partner) in self.texts.iter().zip(&mut self.partners) {
            *partner = partner.or_else(|| partner_of(text));
        }
        let taken: HashSet<_> = self.partners.iter().flatten().collect();
        self.free.retain(|(place, _)| !taken.contains(place));
    }

    fn trouble(&self) -> Option<String> {
        let mut lacking = self.texts.iter().zip(&self.partners).filter(|(_, it)| it.is_none());
        let (first, _) = lacking.next()?;
        let (count, all, number) = (1 + lacking.count(), self.texts.len(), first.number);
        let namesakes = || self.free.iter().filter(|(_, verdict)| verdict.id == first.id);
        let cause = if namesakes().any(|(_, verdict)| fits(first, verdict)) {
            "; several verdicts with its id fit its hidden values, so give each text its own id"
        } else if namesakes().next().is_some() {
            "; the verdict with its id has another source"
        } else {
            ""
        };
        Some(format!(
            "{count} of {all} texts have no verdict, such as that of line {number}{cause}"
        ))
    }
}

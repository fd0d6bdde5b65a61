//! Finds secrets as text.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::boundary;
use super::skeleton::{Codes, Skeleton};

/// A longer secret is searched for in pieces of this many bytes. That finds one that was cut short
/// after its first piece, and it bounds how many secrets can end at one place.
const PIECE: usize = 32;

/// Where a secret counts. The less likely it is to occur by chance, the more places.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Token,
    Run,
    /// Also in another letter case, as a UUID or an address may come back.
    Anywhere,
}

impl Reach {
    fn of(secret: &str) -> Self {
        // `Li` is a name and `a7` a code, so nothing ordinary is linked to them as to `it` or `x`.
        let is_name_or_code = secret.starts_with(char::is_uppercase)
            || (secret.contains(char::is_alphabetic) && secret.contains(char::is_numeric));
        match secret.chars().count() {
            ..2 => Self::Token,
            2 if !is_name_or_code => Self::Token,
            2..8 => Self::Run,
            _ => Self::Anywhere,
        }
    }
}

/// All the secrets that have one skeleton in lower case, so that one hit serves them all.
#[derive(Clone, Default)]
struct Needle {
    counts_anywhere: bool,
    /// Those that count only in their own letter case.
    cased: HashMap<Vec<u8>, Reach>,
    /// For a piece of long secrets: the next piece of each.
    sequels: BTreeSet<Vec<u8>>,
}

impl Needle {
    /// How far a hit reaches that is written as `found`.
    fn reach(&self, found: &[u8]) -> Option<Reach> {
        if self.counts_anywhere {
            return Some(Reach::Anywhere);
        }
        // `InDebt` is no ordinary word, but the enum value that JSON writes as `indebt`.
        let has_hump = found
            .windows(2)
            .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        self.cased.get(found).copied().or(has_hump.then_some(Reach::Run))
    }

    /// How far `text` goes on as one of the sequels does.
    fn sequel_length(&self, text: &[u8]) -> usize {
        if self.sequels.is_empty() {
            return 0;
        }
        let text = text[..text.len().min(PIECE)].to_vec();
        // In sorted order, the one that shares most is a neighbour.
        let below = self.sequels.range::<Vec<u8>, _>(..&text).next_back();
        let above = self.sequels.range::<Vec<u8>, _>(&text..).next();
        let shared = |sequel: &Vec<u8>| {
            sequel.iter().zip(&text).take_while(|(own, seen)| own == seen).count()
        };
        below.into_iter().chain(above).map(shared).max().unwrap_or(0)
    }
}

#[derive(Clone, Default)]
pub(super) struct Texts {
    /// In the order of the searcher's patterns.
    needles: Vec<Needle>,
    searcher: Option<AhoCorasick>,
}

impl Texts {
    pub(super) fn new(secrets: &BTreeSet<String>) -> Self {
        let mut needles = BTreeMap::new();
        for secret in secrets {
            // Backslashes are no part of a skeleton, so they do not make a secret more distinctive.
            let reach = Reach::of(&secret.replace('\\', ""));
            for codes in Codes::readings(secret) {
                add(&mut needles, Skeleton::new(secret, *codes).bytes, reach);
            }
        }
        let searcher = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(needles.keys());
        Self { searcher: searcher.ok(), needles: needles.into_values().collect() }
    }

    pub(super) fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut spans: Vec<Range<usize>> = Vec::new();
        if self.needles.is_empty() || text.is_empty() {
            return spans;
        }
        // There were more secrets than a searcher can hold, so nothing is safe to show.
        let Some(searcher) = &self.searcher else {
            return std::iter::once(0..text.len()).collect();
        };
        for codes in Codes::readings(text) {
            let skeleton = Skeleton::new(text, *codes);
            let lower_case = skeleton.bytes.to_ascii_lowercase();
            for hit in searcher.find_overlapping_iter(&lower_case) {
                let needle = &self.needles[hit.pattern()];
                let end = hit.end() + needle.sequel_length(&lower_case[hit.end()..]);
                let span = skeleton.origin(&(hit.start()..end));
                let counts = match needle.reach(&skeleton.bytes[hit.range()]) {
                    None => false,
                    Some(Reach::Token) => boundary::is_whole_token(text, &span),
                    Some(Reach::Run) => boundary::is_whole_run(text, &span),
                    Some(Reach::Anywhere) => true,
                };
                if counts {
                    join(&mut spans, span);
                }
            }
        }
        spans
    }
}

/// Keeps the list as short as the text has stretches, however many secrets overlap.
fn join(spans: &mut Vec<Range<usize>>, span: Range<usize>) {
    match spans.last_mut() {
        Some(last) if span.start <= last.end && last.start <= span.end => {
            *last = last.start.min(span.start)..last.end.max(span.end);
        }
        _ => spans.push(span),
    }
}

fn add(needles: &mut BTreeMap<Vec<u8>, Needle>, skeleton: Vec<u8>, reach: Reach) {
    if skeleton.is_empty() {
        return;
    }
    let lower_case = skeleton.to_ascii_lowercase();
    if reach != Reach::Anywhere {
        needles.entry(lower_case).or_default().cased.insert(skeleton, reach);
    } else if skeleton.len() <= PIECE {
        needles.entry(lower_case).or_default().counts_anywhere = true;
    } else {
        for (piece, sequel) in lower_case.chunks(PIECE).zip(lower_case.chunks(PIECE).skip(1)) {
            let needle = needles.entry(piece.to_vec()).or_default();
            needle.counts_anywhere = true;
            needle.sequels.insert(sequel.to_vec());
        }
    }
}

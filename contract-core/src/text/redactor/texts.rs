//! Finds secrets as text.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::boundary;
use super::skeleton::{Codes, Skeleton};

/// A longer secret is searched for in pieces of this many bytes. That finds one that was cut short
/// after its first piece, and it bounds how many secrets can end at one place.
const PIECE: usize = 32;

/// Where a secret counts. The less likely it is to occur by chance, the more places.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Token,
    Run,
    /// Also in another letter case, as a UUID or an address may come back.
    Anywhere,
}

impl Reach {
    fn of(secret: &str) -> Self {
        // `A7` is neither a word nor a number, so nothing ordinary is spelt like it.
        let is_code = secret.contains(char::is_alphabetic) && secret.contains(char::is_numeric);
        match secret.chars().count() {
            ..3 if !is_code => Self::Token,
            ..8 => Self::Run,
            _ => Self::Anywhere,
        }
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Needle {
    skeleton: Vec<u8>,
    reach: Reach,
}

/// What follows a piece in the secrets that have it, up to the next piece.
#[derive(Clone, Default)]
struct Sequels(BTreeSet<Vec<u8>>);

impl Sequels {
    /// How far `text` goes on as one of them does.
    fn shared_length(&self, text: &[u8]) -> usize {
        if self.0.is_empty() {
            return 0;
        }
        let text = text[..text.len().min(PIECE)].to_ascii_lowercase();
        // In sorted order, the one that shares most is a neighbour.
        let neighbours =
            [self.0.range(..text.clone()).next_back(), self.0.range(text.clone()..).next()];
        let shared = |sequel: &Vec<u8>| {
            sequel.iter().zip(&text).take_while(|(own, seen)| own == seen).count()
        };
        neighbours.into_iter().flatten().map(shared).max().unwrap_or(0)
    }
}

#[derive(Clone, Default)]
pub(super) struct Texts {
    needles: Vec<(Needle, Sequels)>,
    searcher: Option<AhoCorasick>,
}

impl Texts {
    pub(super) fn new<'a>(secrets: impl Iterator<Item = &'a str>) -> Self {
        let mut needles = BTreeMap::new();
        for secret in secrets {
            let reach = Reach::of(secret);
            add(&mut needles, secret, reach);
            if reach != Reach::Token
                && let Some(variant) = variant_name(secret)
            {
                add(&mut needles, &variant, Reach::Run);
            }
        }
        let needles = Vec::from_iter(needles);
        let searcher = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .ascii_case_insensitive(true)
            .build(needles.iter().map(|(needle, _)| &needle.skeleton));
        Self { searcher: searcher.ok(), needles }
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
            for hit in searcher.find_overlapping_iter(&skeleton.bytes) {
                let (needle, sequels) = &self.needles[hit.pattern()];
                let end = hit.end() + sequels.shared_length(&skeleton.bytes[hit.end()..]);
                let span = skeleton.origin(&(hit.start()..end));
                let has_same_case = || skeleton.bytes[hit.range()] == needle.skeleton;
                let counts = match needle.reach {
                    Reach::Token => has_same_case() && boundary::is_whole_token(text, &span),
                    Reach::Run => has_same_case() && boundary::is_whole_run(text, &span),
                    Reach::Anywhere => true,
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

fn add(needles: &mut BTreeMap<Needle, Sequels>, secret: &str, reach: Reach) {
    for codes in Codes::readings(secret) {
        let mut skeleton = Skeleton::new(secret, *codes).bytes;
        if reach == Reach::Anywhere {
            skeleton.make_ascii_lowercase();
        }
        if reach == Reach::Anywhere && skeleton.len() > PIECE {
            for (piece, sequel) in skeleton.chunks(PIECE).zip(skeleton.chunks(PIECE).skip(1)) {
                let sequels =
                    needles.entry(Needle { skeleton: piece.to_vec(), reach }).or_default();
                sequels.0.insert(sequel.to_vec());
            }
        } else if !skeleton.is_empty() {
            needles.entry(Needle { skeleton, reach }).or_default();
        }
    }
}

/// `InDebt`, which is what `{:?}` shows of the enum value that JSON writes as `in_debt`.
fn variant_name(secret: &str) -> Option<String> {
    let is_name = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    if secret.len() > PIECE || !secret.bytes().all(is_name) {
        return None;
    }
    let is_upper_case = !secret.bytes().any(|byte| byte.is_ascii_lowercase());
    let secret = if is_upper_case { secret.to_ascii_lowercase() } else { secret.to_owned() };
    let words = secret.split(['_', '-']).filter_map(|word| word.split_at_checked(1));
    let name: String = words.map(|(first, rest)| first.to_ascii_uppercase() + rest).collect();
    (Reach::of(&name) != Reach::Token).then_some(name)
}

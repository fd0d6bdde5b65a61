//! Proves that values occur in the source.
//!
//! The source is cut into tokens, and the tokens are read into mentions. A value is then looked up
//! among the mentions, or as a phrase among the tokens, and one of its occurrences is its evidence.

mod align;
mod briefing;
mod choice;
mod claim;
mod distance;
mod doubt;
mod evidence;
mod finder;
mod history;
mod index;
mod json_text;
mod label;
mod lexicon;
mod lines;
mod locale;
mod mention;
mod objection;
mod page;
mod phrase;
mod picture;
mod quotation;
mod sides;
mod source;
mod spot;
mod token;
mod unproved;
mod view;

use jiff::civil::Date;

pub use evidence::{Evidence, Match};
pub(crate) use history::{History, Statement, Voice};
pub use locale::{Locale, LocaleError};
pub(crate) use mention::only_date;
pub(crate) use objection::weigh_objections;
pub use page::SourcePage;
pub(crate) use phrase::is_same_text;
pub use picture::{Picture, PictureError};
pub(crate) use source::Pins;
pub use source::Source;
pub(crate) use spot::Spot;
pub(crate) use token::is_line_break;
pub(crate) use unproved::advise_on_formats;
pub(crate) use view::Location;

use crate::json::Node;
use crate::outcome::{Code, Doubt, DoubtReason, Violation, Violations};
use crate::shape::Shape;
use crate::text::{Expected, Path, Phrase};
use choice::Found;
use claim::Claim;
use doubt::Scene;
use finder::{Finder, Occurrences};
use source::Scope;

/// So many names of fields are tried as labels. Each costs a pass over the source, and a map can
/// have any number of keys.
const MOST_NAMES: usize = 64;

/// An answer, and the source that it is held against.
#[derive(Clone, Copy)]
pub(crate) struct Inquiry<'a> {
    pub(crate) shape: &'a Shape,
    pub(crate) answer: Node<'a>,
    pub(crate) source: &'a Source,
    pub(crate) today: Option<Date>,
    /// Whether it is one item of a list, so that most of the source is about the others.
    pub(crate) is_item: bool,
}

/// Violations have paths in the reply, and the others in the answer.
pub(crate) struct Proof {
    pub(crate) evidence: Vec<Evidence>,
    pub(crate) doubts: Vec<Doubt>,
    pub(crate) violations: Violations,
}

impl Inquiry<'_> {
    /// Looks for each value that needs evidence, unless it `is_at_fault` already.
    pub(crate) fn prove(self, cap: usize, is_at_fault: impl Fn(&Path) -> bool) -> Proof {
        let Self { shape, answer, source, today, .. } = self;
        let gap =
            |words: &Phrase| Doubt::new(Path::default(), 0, DoubtReason::Unread, words.clone());
        let doubts = source.unread.iter().map(gap).collect();
        let mut proof = Proof { evidence: Vec::new(), doubts, violations: Violations::new(cap) };
        let mut claims = claim::claims(shape, answer);
        claims.retain(|claim| !is_at_fault(&claim.path));
        if claims.is_empty() && !doubt::has_gaps(shape, answer) {
            return proof;
        }
        let Some(finder) = source.finder(today) else {
            if !claims.is_empty() {
                let expected = Expected::SourceOfAtMost { bytes: source::LARGEST };
                proof.violations = Violation::of(Code::Limit, expected).into();
            }
            return proof;
        };
        let (mut found, mut names_left) = (Vec::new(), MOST_NAMES);
        for claim in &claims {
            let occurrences = finder.find(&claim.wanted, claim.labels.as_ref());
            if occurrences.is_empty() {
                proof.violations.add(|| {
                    let violation =
                        unproved::unproved(shape, &finder, claim, answer.at(claim.node));
                    violation.with_path(shape.answer_path().join(&claim.path))
                });
            } else if claim.is_grounded {
                let occurrences = (self.pinned(&finder, claim, &occurrences))
                    .or_else(|| by_name(&finder, claim, &occurrences, &mut names_left))
                    .unwrap_or(occurrences);
                found.push(Found { claim, occurrences });
            }
        }
        let placed = choice::choose(&finder.index, &found);
        let history = finder.index.prepared.history.as_ref();
        // Most of a conversation is about other things too.
        let is_item = self.is_item || history.is_some();
        let scene = Scene { shape, answer, finder: &finder, placed: &placed, is_item };
        // What a chunk lacks, another may have. The merged answer is asked about that.
        let is_chunk = matches!(source.scope, Scope::Chunk { .. });
        proof.doubts.extend(if is_chunk { scene.doubts_of_evidence() } else { scene.doubts() });
        proof.evidence = placed.into_iter().map(|placed| placed.evidence).collect();
        for evidence in &mut proof.evidence {
            evidence.rests_on_transcript = source.is_transcript_at(evidence.span.start);
            if let Some(history) = history {
                history.name_message(evidence);
            }
        }
        proof
    }

    /// The one occurrence that was chosen for the value before, if one was.
    fn pinned(self, finder: &Finder, claim: &Claim, all: &Occurrences) -> Option<Occurrences> {
        let Scope::Pinned(pins) = &self.source.scope else { return None };
        let start = *pins.get(&self.answer.at(claim.node).span().start)?;
        // The evidence may begin with punctuation that stands before the occurrence.
        let token = finder.index.tokens().within(&(start..start)).start;
        let chosen = all.partition_point(|it| it.tokens.start < token);
        (chosen < all.len()).then(|| all.part(chosen..chosen + 1))
    }
}

/// Of several occurrences, those that stand by the field's name, if any do.
fn by_name(
    finder: &Finder,
    claim: &Claim,
    all: &Occurrences,
    names_left: &mut usize,
) -> Option<Occurrences> {
    let name = (all.len() > 1 && claim.labels.is_none()).then(|| claim.name_as_label())??;
    *names_left = names_left.checked_sub(1)?;
    Some(finder.find(&claim.wanted, Some(&name))).filter(|labelled| !labelled.is_empty())
}

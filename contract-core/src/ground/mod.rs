//! Proves that values occur in the source.
//!
//! The source is cut into tokens, and the tokens are read into mentions. A value is then looked up
//! among the mentions, or as a phrase among the tokens, and one of its occurrences is its evidence.

mod briefing;
mod choice;
mod claim;
mod evidence;
mod finder;
mod index;
mod label;
mod lexicon;
mod lines;
mod locale;
mod mention;
mod objection;
mod phrase;
mod source;
mod token;
mod unproved;

use jiff::civil::Date;

pub use evidence::{Evidence, Match};
pub use locale::{Locale, UnknownLocale};
pub(crate) use mention::only_date;
pub(crate) use objection::weigh_objections;
pub use source::Source;
pub(crate) use unproved::advise_on_formats;

use crate::json::Node;
use crate::outcome::{Code, Violation, Violations};
use crate::shape::Shape;
use crate::text::Expected;
use choice::Found;
use claim::Claim;
use finder::{Finder, Occurrences};

/// So many names of fields are tried as labels. Each costs a pass over the source, and a map can
/// have any number of keys.
const MOST_NAMES: usize = 64;

/// Evidence has paths in the answer, and violations in the reply.
pub(crate) fn prove(
    shape: &Shape,
    answer: Node<'_>,
    source: Option<&Source>,
    today: Option<Date>,
    cap: usize,
) -> Result<Vec<Evidence>, Violations> {
    let source = source.ok_or_else(|| Violation::of(Code::NoSource, Expected::Source))?;
    let claims = claim::claims(shape, answer);
    if claims.is_empty() {
        return Ok(Vec::new());
    }
    let too_large =
        || Violation::of(Code::Limit, Expected::SourceOfAtMost { bytes: source::LARGEST });
    let finder = source.finder(today).ok_or_else(too_large)?;
    let (mut found, mut violations) = (Vec::new(), Violations::new(cap));
    let mut names_left = MOST_NAMES;
    for claim in &claims {
        let occurrences = finder.find(&claim.wanted, claim.labels.as_ref());
        if occurrences.is_empty() {
            violations.add(|| {
                let violation = unproved::unproved(shape, &finder, claim, answer.at(claim.node));
                violation.with_path(shape.answer_path().join(&claim.path))
            });
        } else if !claim.is_only_copied {
            let occurrences =
                by_name(&finder, claim, &occurrences, &mut names_left).unwrap_or(occurrences);
            found.push(Found { claim, occurrences });
        }
    }
    if violations.is_empty() {
        Ok(choice::evidence(&finder.index, &found))
    } else {
        Err(violations)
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

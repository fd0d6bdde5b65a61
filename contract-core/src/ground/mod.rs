//! Proves that values occur in the source.

mod source;
mod spelling;

use std::ops::Range;

use contract_formats::Format;
use serde::Serialize;

pub use source::Source;
pub(crate) use spelling::only_date;

use crate::json::{Kind, Node};
use crate::outcome::{Code, Violation, Violations};
use crate::shape::{Form, Shape, wording};
use crate::text::{Expected, Path, named_enum};
use crate::validate::{Visit, visit};

named_enum! {
    /// How a value was found in the source.
    pub enum Match {
        /// The same text, byte for byte.
        Exact = "exact",
        /// The same text but for Unicode form, case, width, quotes or white space.
        Folded = "folded",
        /// A number of the same value and sign.
        Number = "number",
        /// The same date, and the same time of day if the value has one.
        Date = "date",
    }
}

/// Where a grounded value stands in the source.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Evidence {
    path: Path,
    span: Range<usize>,
    matched: Match,
}

impl Evidence {
    /// The value's place in the answer.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The bytes of the source that say it: their first occurrence.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// How they match.
    pub fn matched(&self) -> Match {
        self.matched
    }
}

/// A value that needs evidence.
struct Claim {
    node: usize,
    path: Path,
    format: Option<Format>,
    /// Whether it is here only because the example has the same text.
    is_only_copied: bool,
    is_copied: bool,
    is_sensitive: bool,
}

/// Paths in violations begin with `start`, the place of `answer` in the reply.
pub(crate) fn prove(
    shape: &Shape,
    answer: Node<'_>,
    start: &Path,
    source: Option<&Source>,
    cap: usize,
) -> Result<Vec<Evidence>, Violations> {
    let Some(source) = source else {
        return Err(Violation::of(Code::NoSource, Expected::Source).into());
    };
    let claims = claims(shape, answer);
    let nodes = || claims.iter().map(|claim| answer.at(claim.node));
    let texts = source.find_texts(nodes().filter(|node| node.kind() == Kind::Text).map(Node::text));
    let (mut evidence, mut violations) = (Vec::new(), Violations::new(cap));
    for (claim, node) in claims.iter().zip(nodes()) {
        let text = node.text();
        let literal = || {
            texts.get(text).map(|span| {
                (
                    span.clone(),
                    if source.text()[span.clone()] == *text { Match::Exact } else { Match::Folded },
                )
            })
        };
        let found = match (node.kind(), claim.format) {
            (Kind::Number, _) => {
                source.find_number(&node.decimal()).map(|span| (span, Match::Number))
            }
            (_, Some(Format::Date)) => text
                .parse()
                .ok()
                .and_then(|date| source.find_date(date))
                .map(|span| (span, Match::Date)),
            _ => literal().or_else(|| {
                // Only the clock's reading can be proved. A source seldom states its offset.
                let is_moment = claim.format == Some(Format::DateTime)
                    || (text.len() == 19 && Format::DateTime.accepts(&format!("{text}Z")));
                let moment = text.get(..19).filter(|_| is_moment)?.parse().ok()?;
                source.find_moment(moment).map(|span| (span, Match::Date))
            }),
        };
        match found {
            Some(_) if claim.is_only_copied => {}
            Some((span, matched)) => {
                evidence.push(Evidence { path: claim.path.clone(), span, matched })
            }
            None => {
                violations.add(|| unproved(claim, node).with_path(start.clone().join(&claim.path)))
            }
        }
    }
    if violations.is_empty() { Ok(evidence) } else { Err(violations) }
}

fn claims(shape: &Shape, answer: Node<'_>) -> Vec<Claim> {
    let invented = shape.invented_text();
    let mut claims = Vec::new();
    visit(shape, shape.answer(), answer, &mut |visit: &Visit<'_>| {
        let Visit { node, part, .. } = *visit;
        // An enum is the program's word, and needs evidence only where it is marked itself.
        let is_choice = matches!(part.form, Form::Choice(_));
        let is_grounded = if is_choice { visit.own_marks.grounded } else { visit.marks.grounded }
            && !visit.is_key;
        let is_copied = node.kind() == Kind::Text && !is_choice && invented.contains(node.text());
        if matches!(node.kind(), Kind::Text | Kind::Number) && (is_grounded || is_copied) {
            claims.push(Claim {
                node: node.index(),
                path: visit.trail.path(),
                format: part.format(),
                is_only_copied: !is_grounded,
                is_copied,
                is_sensitive: visit.marks.sensitive,
            });
        }
    });
    claims
}

fn unproved(claim: &Claim, node: Node<'_>) -> Violation {
    let (code, expected) = match (node.kind(), claim.format) {
        _ if claim.is_copied => (Code::CopiedExample, Expected::NotFromExample),
        (Kind::Number, _) => (Code::Ungrounded, Expected::StatedNumber),
        (_, Some(Format::Date | Format::DateTime)) => (Code::Ungrounded, Expected::StatedDate),
        _ => (Code::Ungrounded, Expected::CopiedText),
    };
    Violation::of(code, expected)
        .with_found(wording::found(node, code, claim.is_sensitive))
        .with_span(node.span())
}

//! Proves that values occur in the source.

mod source;
mod spelling;

use std::collections::HashMap;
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
}

/// Evidence has paths in the answer, and violations in the reply.
pub(crate) fn prove(
    shape: &Shape,
    answer: Node<'_>,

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
        let found = find(source, &texts, claim, node);
        match found {
            Some(_) if claim.is_only_copied => {}
            Some((span, matched)) => {
                evidence.push(Evidence { path: claim.path.clone(), span, matched })
            }
            None => violations
                .add(|| unproved(claim, node).with_path(shape.answer_path().join(&claim.path))),
        }
    }
    if violations.is_empty() { Ok(evidence) } else { Err(violations) }
}

fn find(
    source: &Source,
    texts: &HashMap<&str, Range<usize>>,
    claim: &Claim,
    node: Node<'_>,
) -> Option<(Range<usize>, Match)> {
    /// The length of `2030-01-15T09:30:00`.
    const WITHOUT_OFFSET: usize = 19;
    let text = node.text();
    if node.kind() == Kind::Number {
        return Some((source.find_number(&node.decimal())?, Match::Number));
    }
    if claim.format == Some(Format::Date) {
        return Some((source.find_date(text.parse().ok()?)?, Match::Date));
    }
    if let Some(span) = texts.get(text) {
        let is_exact = source.text()[span.clone()] == *text;
        return Some((span.clone(), if is_exact { Match::Exact } else { Match::Folded }));
    }
    let is_local_moment =
        text.len() == WITHOUT_OFFSET && Format::DateTime.accepts(&format!("{text}Z"));
    if claim.format != Some(Format::DateTime) && !is_local_moment {
        return None;
    }
    // Only the clock's reading can be proved. A source seldom states its offset.
    let moment = text.get(..WITHOUT_OFFSET)?.parse().ok()?;
    Some((source.find_moment(moment)?, Match::Date))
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
    Violation::of(code, expected).with_found(wording::found(node, code)).with_span(node.span())
}

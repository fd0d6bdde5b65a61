//! Finds secrets in a source as grounding would: `1990-03-05` as "5 March 1990", and 30 as 三十.

use std::collections::HashSet;
use std::ops::Range;

use contract_core::{Date, Guard, Limits, Policy, SchemaError, Shape, Value, json};

use super::patterns::Secret;
use crate::arguments::Origin;

/// A round finds one more occurrence of each secret. Those that are written alike need only one.
const MOST_ROUNDS: usize = 8;

pub(super) struct Finder(Guard<Value>);

pub(super) struct Found {
    pub(super) spans: Vec<Range<usize>>,
    /// For each secret.
    pub(super) is_found: Vec<bool>,
}

/// One reading of a secret.
struct Claim {
    secret: usize,
    json: String,
}

impl Finder {
    pub(super) fn new() -> Result<Self, SchemaError> {
        let formatted = |format| json!({"type": "string", "format": format});
        let kinds = json!([
            formatted("date"),
            formatted("date-time"),
            formatted("time"),
            {"type": "string"},
            {"type": "number"},
        ]);
        let shape = Shape::from_schema(&json!({"type": "array", "items": {"anyOf": kinds}}))?;
        let limits = Limits::new().violations(usize::MAX).reply_bytes(usize::MAX);
        Ok(Self(Guard::from_shape(shape).policy(Policy::Strict).limits(limits).ground("/*")))
    }

    pub(super) fn find(&self, secrets: &[Secret<'_>], source: &str, origin: &Origin) -> Found {
        let mut found = Found { spans: Vec::new(), is_found: vec![false; secrets.len()] };
        let mut claims: Vec<_> = secrets.iter().enumerate().flat_map(claims_of).collect();
        let mut rest = source.to_owned();
        for _ in 0..MOST_ROUNDS {
            let spans = self.prove(&mut claims, &rest, origin);
            if spans.is_empty() {
                break;
            }
            for claim in &claims {
                found.is_found[claim.secret] = true;
            }
            rest = blanked(rest, &spans);
            found.spans.extend(spans);
        }
        found
    }

    /// Keeps the claims that the source proves, and gives their spans.
    fn prove(&self, claims: &mut Vec<Claim>, source: &str, origin: &Origin) -> Vec<Range<usize>> {
        let source = origin.source(source.to_owned());
        // Only an accepted reply has evidence, so each rejection costs the claims that it names.
        while !claims.is_empty() {
            let items: Vec<_> = claims.iter().map(|claim| claim.json.as_str()).collect();
            let rejection = match self.0.check_against(format!("[{}]", items.join(",")), &source) {
                Ok(accepted) => {
                    return accepted.evidence().iter().map(contract_core::Evidence::span).collect();
                }
                Err(rejection) => rejection,
            };
            let faulty: HashSet<_> =
                rejection.violations().iter().map(|it| it.path().to_string()).collect();
            let (count, mut paths) = (claims.len(), (0_usize..).map(|index| format!("/{index}")));
            claims.retain(|_| paths.next().is_some_and(|path| !faulty.contains(&path)));
            if claims.len() == count {
                claims.clear();
            }
        }
        Vec::new()
    }
}

fn claims_of((secret, Secret { text, is_number, .. }): (usize, &Secret<'_>)) -> Vec<Claim> {
    let mut readings = vec![if *is_number { (*text).to_owned() } else { json!(text).to_string() }];
    // The source may give the day apart from the time.
    let day =
        text.get(.."2030-01-15".len()).filter(|day| day != text && day.parse::<Date>().is_ok());
    readings.extend(day.map(|day| json!(day).to_string()));
    readings.into_iter().map(|json| Claim { secret, json }).collect()
}

/// Every other position stays as it is.
fn blanked(text: String, spans: &[Range<usize>]) -> String {
    let mut bytes = text.into_bytes();
    for span in spans {
        bytes.get_mut(span.clone()).unwrap_or_default().fill(b'|');
    }
    String::from_utf8(bytes).unwrap_or_default()
}

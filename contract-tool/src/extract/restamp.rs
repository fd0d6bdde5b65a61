//! A line of results, written again with another stamp.

use std::borrow::Cow;

use contract_core::Value;
use serde::Deserialize;

use crate::stamp::Stamp;
use crate::verdict::Line;

/// The same line with another `replaces`, and perhaps another id.
pub(super) fn restamped(
    line: &[u8],
    new_id: Option<&Value>,
    replaces: bool,
) -> serde_json::Result<Line> {
    #[derive(Deserialize)]
    struct Stamped {
        id: Value,
        stamp: Stamp,
    }
    let Stamped { id, stamp } = serde_json::from_slice(line)?;
    let mut copy = Line::copy_of(&serde_json::from_slice(line)?, new_id.unwrap_or(&id));
    copy.add_stamp(Some(&Stamp { replaces, ..stamp }));
    Ok(copy)
}

/// Once a line has done its replacing, a later run of that text alone must not cost others' results.
pub(super) fn without_replaces(line: &str) -> Cow<'_, str> {
    let copy = line.contains("\"replaces\"").then(|| restamped(line.as_bytes(), None, false).ok());
    copy.flatten().map_or(line.into(), |copy| copy.finish().into())
}

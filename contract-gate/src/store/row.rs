//! A record as a row of its table.

use contract_core::Value;
use jiff::Timestamp;

use crate::record::Body;
use crate::{Error, Record};

pub(super) const COLUMNS: &str = "number, id, state, revision, deadline, changed, body";

pub(super) type Columns = (i64, String, String, i64, Option<i64>, i64, String);

pub(super) fn record(
    (number, id, state, revision, deadline, changed, body): Columns,
) -> Result<Record, Error> {
    let time = |microseconds| Timestamp::from_microsecond(microseconds).map_err(damaged);
    let body: Box<Body> = serde_json::from_str(&body).map_err(damaged)?;
    Ok(Record {
        number,
        id,
        state: serde_json::from_value(Value::String(state)).map_err(damaged)?,
        revision,
        deadline: deadline.map(time).transpose()?,
        changed: time(changed)?,
        digest: body.digest(),
        body,
        is_repeat: false,
    })
}

/// serde's own message may quote a value, so it is no source.
pub(super) fn damaged<E>(_: E) -> Error {
    Error::database_failed("a record is damaged; restore the database from a backup")
}

//! A line of the user's own texts, which may have a gold value.

use contract_core::Value;
use serde::Deserialize;

use crate::exact::Json;
use crate::stamp;

/// Its other members are the user's own, whatever their names.
#[derive(Deserialize)]
pub(crate) struct SourceLine {
    #[serde(skip)]
    pub(crate) number: usize,
    pub(crate) id: Option<Value>,
    #[serde(alias = "text")]
    pub(crate) source: String,
    #[serde(default, deserialize_with = "Json::present")]
    pub(crate) gold: Option<Json>,
    pub(crate) unscored: Option<Vec<String>>,
}

/// A line that has a gold value.
pub(crate) struct GoldLine {
    pub(crate) number: usize,
    /// The line's number, unless it has an id.
    pub(crate) id: Value,
    pub(crate) source: String,
    pub(crate) gold: Json,
    /// Pointers into the gold, for what `review` hid or nobody confirmed.
    pub(crate) unscored: Vec<String>,
}

impl GoldLine {
    pub(crate) fn read(line: &str, number: usize) -> Result<Self, String> {
        const EXPECTED: &str = r#"expected one object with a "source" text and a "gold" value"#;
        let SourceLine { id, source, gold, unscored, .. } =
            stamp::parse(line.as_bytes()).map_err(|bad| bad.complaint(EXPECTED))?;
        Ok(Self {
            number,
            id: id.unwrap_or(number.into()),
            source,
            gold: gold.ok_or(EXPECTED)?,
            unscored: unscored.unwrap_or_default(),
        })
    }
}

//! A line of the user's own texts, which may have a gold value.

use contract_core::Value;
use serde::Deserialize;

use crate::exact::Json;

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

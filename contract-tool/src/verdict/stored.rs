//! Reads a verdict line back.

use std::ops::Range;

use contract_core::{Usage, Value};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::exact::Json;
use crate::stamp::{self, BadLine, Stamp};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Verdict {
    pub(crate) id: Value,
    #[serde(deserialize_with = "Json::present")]
    pub(crate) accepted: Option<Json>,
    #[serde(deserialize_with = "Json::present")]
    pub(crate) draft: Option<Json>,
    pub(crate) rejected: Option<String>,
    pub(crate) failure: Option<String>,
    pub(crate) error: Option<String>,
    pub(crate) message: Option<String>,
    pub(crate) paths: Vec<String>,
    /// From `contract check`. They have no reason.
    pub(crate) violations: Vec<Doubt>,
    pub(crate) doubts: Vec<Doubt>,
    pub(crate) evidence: Vec<Evidence>,
    pub(crate) model: Option<String>,
    pub(crate) usage: Usage,
    pub(crate) calls: u32,
    pub(crate) source: Option<String>,
    pub(crate) transcript: bool,
    /// From `contract eval`: the run's first outage of any model, on the line that was written next.
    pub(crate) outage: Option<String>,
    pub(crate) stamp: Option<Stamp>,
}

/// The reason is a name, so that one which a later release adds can be read.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Doubt {
    pub(crate) path: String,
    pub(crate) reason: String,
    pub(crate) message: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Evidence {
    pub(crate) path: String,
    /// In bytes.
    pub(crate) span: Range<usize>,
}

/// The members of which every verdict has one.
#[derive(Deserialize)]
struct Marks {
    #[serde(default, deserialize_with = "is_present")]
    accepted: bool,
    rejected: Option<IgnoredAny>,
    failure: Option<IgnoredAny>,
}

/// An answer may be `null`.
fn is_present<'de, D: serde::Deserializer<'de>>(input: D) -> Result<bool, D::Error> {
    IgnoredAny::deserialize(input).map(|_| true)
}

impl Verdict {
    /// `None` for an object that is no verdict. Its members may be a user's own, whatever their names.
    pub(crate) fn read(line: &[u8]) -> Result<Option<Self>, BadLine> {
        let Marks { accepted, rejected, failure } = stamp::parse(line)?;
        if !accepted && rejected.is_none() && failure.is_none() {
            return Ok(None);
        }
        serde_json::from_slice(line).map(Some).map_err(BadLine::Json)
    }
}

impl From<&contract_core::Evidence> for Evidence {
    fn from(evidence: &contract_core::Evidence) -> Self {
        Self { path: evidence.path().to_string(), span: evidence.span() }
    }
}

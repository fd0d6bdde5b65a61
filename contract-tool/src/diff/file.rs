//! One side of a comparison: a JSON Schema or a lock file.

use std::collections::BTreeMap;
use std::path::Path;

use contract_core::testing::Locked;
use contract_core::{Guard, Shape, Value};

use crate::arguments::ContractFlags;
use crate::input;
use crate::output::Stop;

pub(super) enum File {
    Schema(Contract),
    Lock(BTreeMap<String, Contract>),
}

pub(super) struct Contract {
    pub(super) name: String,
    pub(super) listing: Vec<String>,
    /// Only a lock file has one.
    pub(super) version: Option<u32>,
    pub(super) schema: Option<Box<Schema>>,
}

pub(super) struct Schema {
    pub(super) json: Value,
    pub(super) guard: Guard<Value>,
}

impl File {
    pub(super) fn read(path: &Path, flags: &ContractFlags) -> Result<Self, Stop> {
        let text = input::text(path)?;
        let json = serde_json::from_str::<Value>(&text);
        // The content decides, since `git show` into a pipe leaves no name.
        let is_lock = match &json {
            Ok(json) => json["format"].is_number() && json.get("contracts").is_some(),
            Err(_) => path.extension().is_some_and(|ending| ending == "lock"),
        };
        if is_lock {
            let locked = Locked::all_in(&text).map_err(|error| input::about(path, error))?;
            let entry = |locked: &Locked| (locked.name().to_owned(), Contract::from(locked));
            return Ok(Self::Lock(locked.iter().map(entry).collect()));
        }
        let json = json.map_err(|error| input::about(path, format!("not JSON: {error}")))?;
        let shape = Shape::from_schema(&json).map_err(|error| input::about(path, error))?;
        let guard = flags.guard(shape, path)?;
        Ok(Self::Schema(Contract {
            name: guard.shape().name().to_owned(),
            listing: guard.shape().listing(),
            version: None,
            schema: Some(Box::new(Schema { json, guard })),
        }))
    }
}

impl From<&Locked> for Contract {
    fn from(locked: &Locked) -> Self {
        Self {
            name: locked.name().to_owned(),
            listing: locked.listing().to_vec(),
            version: Some(locked.version()),
            schema: None,
        }
    }
}

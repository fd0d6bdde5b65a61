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

/// A file that the command line's flags have not been applied to.
enum Content {
    Schema(Value, Shape),
    Lock(BTreeMap<String, Contract>),
}

impl File {
    /// A flag may name a field that only one of the two has.
    pub(super) fn read_both(paths: [&Path; 2], flags: &ContractFlags) -> Result<[Self; 2], Stop> {
        let (old, new) = (Content::read(paths[0])?, Content::read(paths[1])?);
        let (old_flags, new_flags) = match (&old, &new) {
            (Content::Schema(_, old), Content::Schema(_, new)) => {
                (flags.without_those_of(new, old), flags.without_those_of(old, new))
            }
            _ => (flags.clone(), flags.clone()),
        };
        Ok([old.marked(&old_flags, paths[0])?, new.marked(&new_flags, paths[1])?])
    }
}

impl Content {
    fn read(path: &Path) -> Result<Self, Stop> {
        let text = input::text(path)?;
        let json = serde_json::from_str::<Value>(&text);
        // The content decides, since `git show` into a pipe leaves no name.
        let is_lock = match &json {
            Ok(json) => json["format"].is_number() && json.get("contracts").is_some(),
            Err(_) => path.extension().is_some_and(|ending| ending == "lock"),
        };
        if is_lock {
            let locked =
                Locked::from_lock_file(&text).map_err(|error| input::about(path, error))?;
            let entry = |locked: &Locked| (locked.name().to_owned(), Contract::from(locked));
            return Ok(Self::Lock(locked.iter().map(entry).collect()));
        }
        let json = json.map_err(|error| input::about(path, format!("not JSON: {error}")))?;
        let shape = input::shape_in(&json, path)?;
        Ok(Self::Schema(json, shape))
    }

    fn marked(self, flags: &ContractFlags, path: &Path) -> Result<File, Stop> {
        let (json, guard) = match self {
            Self::Lock(contracts) => return Ok(File::Lock(contracts)),
            Self::Schema(json, shape) => (json, flags.guard(shape, path)?),
        };
        Ok(File::Schema(Contract {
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

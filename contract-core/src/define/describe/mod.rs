//! From Rust types to a [`Shape`].
#![allow(
    missing_docs,
    clippy::missing_errors_doc,
    reason = "most of what is `pub` here is only for generated code"
)]

mod attribute;
mod distinct;
mod function;
mod kind;
mod object;
pub mod private;
mod registry;
mod types;
mod variant;

use std::any::TypeId;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use schemars::Schema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use kind::Kind;
pub use registry::Types;

use crate::guard::{Accepted, Guard};
use crate::outcome::{Rejection, Reply};
use crate::shape::{Part, Shape};

/// A type that describes an acceptable answer. Derive it next to serde's `Deserialize`.
///
/// [The derive's page](macro@crate::Contract) lists the attributes, and has an invoice with `near`
/// and `check` as its example. Use `check` when the answer alone decides, as with a sum, and
/// [`Guard::rule`] when your own data decides, as with a budget.
///
/// # Types from other crates
///
/// Most types of std, the dates and times of `jiff`, and `serde_json`'s `Value`, are contracts already. For those of
/// other crates, turn on a cargo feature of `contract-core`:
///
/// | Feature | Types |
/// |---|---|
/// | `chrono` | `NaiveDate`, `NaiveTime`, `NaiveDateTime`, `DateTime<Utc>`, `DateTime<FixedOffset>`, `Weekday`, `Month` |
/// | `time` | `Date`, `Time`, `PrimitiveDateTime`, `OffsetDateTime`, `Weekday`, `Month` |
/// | `rust_decimal` | `Decimal`. A model must write it as a JSON number, unless the guard has `Policy::Coerce`. |
/// | `uuid` | `Uuid` |
/// | `url` | `Url` |
/// | `indexmap` | `IndexMap`, `IndexSet` |
///
/// For any other type, put `#[contract(as = WireType)]` or `#[contract(schemars)]` on the field.
///
/// Two more features add no types. `backtracking` allows lookaround and backreferences in the
/// patterns of a JSON Schema, and `metrics` adds `telemetry::Metrics`.
///
/// # Implementing it by hand
///
/// If a type has its own `Deserialize`, name another contract that its JSON looks like. A value that
/// the `Deserialize` refuses is then a fault at its own path, and is reported with all other faults:
///
/// ```
/// use contract_core::{Contract, Part, Types};
/// use serde::de::{Deserialize, Deserializer, Error};
///
/// #[derive(Debug)]
/// struct Percent(u8);
///
/// impl<'de> Deserialize<'de> for Percent {
///     fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
///         let text = String::deserialize(deserializer)?;
///         let number = text.strip_suffix('%').and_then(|digits| digits.parse().ok());
///         number.map(Self).ok_or_else(|| Error::custom("write a percentage such as 15%"))
///     }
/// }
///
/// impl Contract for Percent {
///     fn describe(types: &mut Types) -> Part {
///         types.written_as::<Self, String>().description("A percentage.").example("15%")
///     }
/// }
///
/// let rejection = Vec::<Percent>::from_reply(r#"["5%", "five"]"#).unwrap_err();
/// assert_eq!(rejection.violations()[0].path(), "/1");
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a contract",
    label = "has no schema or validator",
    note = "derive `Contract` for it; for a foreign type, write `#[contract(as \
        = WireType)]` or `#[contract(schemars)]` on the field",
    note = "chrono, time, uuid, url, rust_decimal and indexmap each need their feature of contract-core"
)]
pub trait Contract: DeserializeOwned + 'static {
    /// The contract's name, if it is not that of the type.
    const NAME: Option<&'static str> = None;

    /// The contract's version. Raise it when the accepted data changes.
    const VERSION: u32 = 1;

    #[doc(hidden)]
    const KIND: Kind = Kind::UNKNOWN;

    /// Describes what a value of this type must be.
    fn describe(types: &mut Types) -> Part;

    /// The whole description. It is built once for each type.
    fn shape() -> Shape {
        static SHAPES: RwLock<BTreeMap<TypeId, Shape>> = RwLock::new(BTreeMap::new());
        thread_local! {
            /// A thread mostly checks one type again and again, and then needs no lock.
            static LAST: Cell<Option<(TypeId, Shape)>> = const { Cell::new(None) };
        }
        let id = TypeId::of::<Self>();
        let last = LAST.try_with(Cell::take).ok().flatten().filter(|(last, _)| *last == id);
        let known = last
            .map(|(_, shape)| shape)
            .or_else(|| SHAPES.read().unwrap_or_else(PoisonError::into_inner).get(&id).cloned());
        let shape = known.unwrap_or_else(|| {
            // Built outside the lock: an `example` may ask for the shape of another type.
            let shape = Types::shape_of::<Self>();
            let mut shapes = SHAPES.write().unwrap_or_else(PoisonError::into_inner);
            shapes.entry(id).or_insert_with(|| shape.lasting()).clone()
        });
        _ = LAST.try_with(|last| last.set(Some((id, shape.clone()))));
        shape
    }

    /// Short for [`Shape::schema`].
    fn schema() -> Schema {
        Self::shape().schema()
    }

    /// Short for [`Shape::example`].
    fn example() -> Value {
        Self::shape().example()
    }

    /// Short for [`Shape::sparse_example`].
    fn sparse_example() -> Value {
        Self::shape().sparse_example()
    }

    /// Short for [`Guard::check`] on a new guard.
    ///
    /// # Errors
    /// Every fault of the reply.
    fn from_reply<'a>(reply: impl Into<Reply<'a>>) -> Result<Accepted<Self>, Rejection> {
        Guard::new().check(reply)
    }
}

impl<T: Contract> Guard<T> {
    /// A guard with the default policy and limits, English feedback, and no rules.
    pub fn new() -> Self {
        Self::of(T::shape())
    }
}

impl<T: Contract> Default for Guard<T> {
    fn default() -> Self {
        Self::new()
    }
}

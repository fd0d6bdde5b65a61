//! The derive macro of `contract-core`. Depend on that crate, which re-exports it.

mod assertions;
mod attribute;
mod demand;
mod doc;
mod errors;
mod expand;
mod generics;
mod literal;
mod model;
mod read;
mod refuse;
mod syntax;

use syn::{DeriveInput, parse_macro_input};

use errors::Errors;

/// Makes a type a contract, which describes an acceptable answer. The JSON Schema, the examples and
/// the validator follow the type's fields, its doc comments, and its `#[serde(..)]` and
/// `#[contract(..)]` attributes.
///
/// ```
/// use contract_core::{Contract, Guard, Source, Violation};
///
/// #[derive(Debug, serde::Deserialize, Contract)]
/// #[contract(check = adds_up)]
/// struct Invoice {
///     #[contract(near("Net"))]
///     net: u32,
///     #[contract(near("VAT", "Tax"))]
///     tax: Option<u32>,
///     #[contract(near("Total", "Amount due"))]
///     total: u32,
/// }
///
/// fn adds_up(invoice: &Invoice) -> Result<(), Violation> {
///     if invoice.net.checked_add(invoice.tax.unwrap_or(0)) == Some(invoice.total) {
///         Ok(())
///     } else {
///         Err(Violation::new("must be `net` plus `tax`").at("/total"))
///     }
/// }
///
/// let (guard, source) = (Guard::<Invoice>::new(), Source::new("Net 100\nVAT 20\nTotal 120"));
/// let invoice = guard.check_against(r#"{"net": 100, "tax": 20, "total": 120}"#, &source)?;
/// assert_eq!(invoice.evidence()[2].line(), 3);
///
/// let rejection = guard.check_against(r#"{"net": 100, "total": 120}"#, &source).unwrap_err();
/// assert_eq!(rejection.violations()[0].path(), "/total");
/// # Ok::<(), contract_core::Rejection>(())
/// ```
///
/// Use `check` when the answer alone decides, as with this sum. The model is then asked to correct
/// the fault. Use `Guard::rule` when your own data decides, such as a budget. A broken rule ends the
/// extraction, unless the rule asks for a correction.
///
/// # Attributes
///
/// | Attribute | Meaning |
/// |---|---|
/// | `non_empty` | text that is not blank, or a list or map with an entry |
/// | `length(min = 1, max = 80)` | code points or entries |
/// | `range(min, max, exclusive_min, exclusive_max)` | bounds on a number, as literals or constants |
/// | `iso_date`, `iso_date_time`, `email`, `url`, `uuid` | JSON Schema's formats |
/// | `pattern = ".."` | a regular expression; it needs an `example` |
/// | `unique`, `inner(..)` | no equal items; rules for each item or map value |
/// | `description = ".."` | what the model is told, in place of the doc comment; also on a variant |
/// | `example = ..` | what the prompt's example shows |
/// | `check = path` | on a field or a type: your `fn(&T)`, which returns `Result<(), String>`, `Result<(), Violation>` or `Vec<Violation>` |
/// | `grounded`, `near("Total", "Amount due")` | must occur in the source; with `near`, next to one of these labels |
/// | `unit = "minutes"` | a number counts time in this unit, to which grounding converts |
/// | `not_past`, `sensitive` | not before today; masked in logs |
/// | `as = Type`, `schemars` | what the JSON looks like, for a type with its own `Deserialize` |
/// | `name`, `version`, `allow_unknown_fields`, `crate` | on a type only |
///
/// Rules on an `Option` apply to its value. A mistake in an attribute is a compile error.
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
#[proc_macro_derive(Contract, attributes(contract))]
pub fn derive_contract(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let mut input = parse_macro_input!(input as DeriveInput);
    serde_derive_internals::replace_receiver(&mut input);
    let errors = Errors::default();
    let attributes = attribute::read(&input.attrs, attribute::Place::Type, &errors);
    let root = attributes.root();
    let mut output = match read::model(&input, attributes, &errors) {
        Some(model) => {
            let assertions = assertions::write(&model, &errors);
            let implementation = expand::implementation(&model);
            quote::quote!(#assertions #implementation)
        }
        None => expand::stand_in(&input, &root),
    };
    output.extend(errors.into_tokens());
    output.into()
}

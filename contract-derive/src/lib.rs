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

/// Makes a type a contract: its JSON Schema, examples and validator follow its fields, its doc
/// comments, its `#[serde(..)]` attributes and these, in `#[contract(..)]`:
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
/// | `check = path` | your function on the typed value |
/// | `grounded`, `near("Total", "Amount due")` | must occur in the source; and by one of these labels |
/// | `unit = "minutes"` | a number counts time in this unit, to which grounding converts |
/// | `not_past`, `sensitive` | not before today; masked in logs |
/// | `as = Type`, `schemars` | the wire shape of a value with its own `Deserialize` |
/// | `name`, `version`, `allow_unknown_fields`, `crate` | on a type only |
///
/// Rules on an `Option` apply to its value. A mistake in an attribute is a compile error.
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

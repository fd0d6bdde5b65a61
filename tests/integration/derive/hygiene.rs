//! The expansion beside shadowed names, under a renamed dependency, and under strict lints.
#![deny(clippy::pedantic, clippy::nursery, unused_qualifications)]

use contract_core as renamed;

mod shadowed {
    use super::renamed;

    struct Result;
    struct Option;
    struct Vec;
    struct String;
    struct Box;
    struct Some;
    struct None;
    struct Ok;
    struct Err;
    trait ToString {}
    mod contract_core {}
    mod core {}
    mod std {}

    const fn passes(text: &str) -> ::core::result::Result<(), &'static str> {
        if text.is_empty() {
            ::core::result::Result::Err("is empty")
        } else {
            ::core::result::Result::Ok(())
        }
    }

    #[derive(serde::Deserialize, renamed::Contract)]
    #[contract(crate = renamed, name = "everything", version = 3)]
    pub struct Everything<T> {
        /// Described.
        #[contract(non_empty, length(min = 1, max = 9), pattern = "^a", example = "ab", check = passes)]
        r#type: ::std::string::String,
        #[contract(unique, inner(range(min = 1, exclusive_max = 5)), example = [1, 2])]
        types: ::std::vec::Vec<u8>,
        part: ::core::option::Option<T>,
        either: Either,
    }

    #[derive(serde::Deserialize, renamed::Contract)]
    #[contract(crate = "renamed")]
    #[serde(untagged)]
    enum Either {
        Some(#[contract(range(max = 1.5))] f32),
        None,
    }
}

#[test]
fn the_expansion_names_everything_by_its_full_path() {
    use renamed::Contract;
    renamed::testing::assert_contract::<shadowed::Everything<bool>>();
    assert_eq!(shadowed::Everything::<bool>::example()["type"], "ab");
}

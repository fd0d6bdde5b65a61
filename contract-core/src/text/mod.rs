//! Text and numbers as such: languages, quotations, paths, exact decimals and the redactor.

mod character;
mod decimal;
mod language;
mod names;
mod path;
mod quote;
mod redactor;
mod stretch;
mod unit;

pub(crate) use character::{is_invisible, is_unspaced, is_word, whole_matches};
pub(crate) use decimal::Decimal;
pub(crate) use language::{
    Clause, Cue, Detail, Expected, Found, Gloss, Guide, LengthUnit, Misgiving, Notation, Noun,
    Phrase, Phrases, Sentence, SyntaxFault, Wording, counted, sentences, vocabularies,
};
pub use language::{Language, Passage};
pub(crate) use names::named_enum;
pub use path::Path;
pub(crate) use path::{Segment, Trail, pointer_token};
pub(crate) use quote::{
    LONGEST_NAME, LONGEST_PATH, MASK, excerpt, inert, inert_json, literal, quote,
};
pub use redactor::Redactor;
pub(crate) use stretch::merged;
pub use unit::Unit;

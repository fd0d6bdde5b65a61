//! The languages in which the library speaks to a model.
//!
//! All that a language says is in one file, which implements [`Speech`].

mod chinese;
mod english;
mod messages;
mod vocabulary;
mod wording;

pub(crate) use english::counted;
pub use messages::Passage;
use messages::Speech;
pub(crate) use messages::{
    Clause, Cue, Detail, Expected, Found, Gloss, Guide, LengthUnit, Misgiving, Notation, Noun,
    Sentence, SyntaxFault, Words,
};
pub(crate) use vocabulary::{Phrases, Vocabulary};
pub(crate) use wording::{Wording, sentences};

/// One list gives the enum and all that must follow it.
macro_rules! languages {
    ($($(#[$attribute:meta])* $language:ident: $speech:path,)*) => {
        /// The language of prompts and feedback.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Language {
            $($(#[$attribute])* $language,)*
        }

        impl Language {
            const ALL: [Self; [$(Self::$language),*].len()] = [$(Self::$language),*];

            fn speech(self) -> &'static dyn Speech {
                match self {
                    $(Self::$language => &$speech,)*
                }
            }
        }
    };
}

languages! {
    /// English.
    #[default]
    English: english::English,
    /// Simplified Chinese.
    Chinese: chinese::Chinese,
}

impl Language {
    pub(crate) fn say(self, words: impl Words) -> String {
        words.in_speech(self.speech())
    }

    pub(crate) fn passage(self, passage: Passage) -> &'static str {
        self.speech().passage(passage)
    }
}

/// A reply may mix languages, so it is read with the words of all.
pub(crate) fn vocabularies() -> impl Iterator<Item = &'static Vocabulary> + Clone {
    Language::ALL.into_iter().map(|language| language.speech().vocabulary())
}

/// Words kept in every language, because the reader is not known when they are made.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Phrase([String; Language::ALL.len()]);

impl Phrase {
    pub(crate) fn from_fn(words: impl Fn(Language) -> String) -> Self {
        Self(Language::ALL.map(words))
    }

    /// Text that is not ours to translate: a quotation, or a user's message.
    pub(crate) fn verbatim(text: impl AsRef<str>) -> Self {
        Self::from_fn(|_| text.as_ref().to_owned())
    }

    pub(crate) fn is_verbatim(&self) -> bool {
        self.0.iter().all(|words| *words == self.0[0])
    }

    pub(crate) fn get(&self, language: Language) -> &str {
        &self.0[language as usize]
    }
}

impl<W: Words> From<W> for Phrase {
    fn from(words: W) -> Self {
        Self::from_fn(|language| language.say(words))
    }
}

//! The languages in which the library speaks to a model.

/// The language of prompts and feedback.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// English.
    #[default]
    English,
    /// Simplified Chinese.
    Chinese,
}

impl Language {
    pub(crate) fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }
}

/// Words kept in every language, because the reader is not known when they are made.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Phrase {
    english: String,
    chinese: String,
}

impl Phrase {
    pub(crate) fn new(english: impl Into<String>, chinese: impl Into<String>) -> Self {
        Self { english: english.into(), chinese: chinese.into() }
    }

    pub(crate) fn from_fn(words: impl Fn(Language) -> String) -> Self {
        Self::new(words(Language::English), words(Language::Chinese))
    }

    /// Text that is not ours to translate: a quotation, or a user's message.
    pub(crate) fn verbatim(text: impl Into<String>) -> Self {
        let text = text.into();
        Self::new(text.clone(), text)
    }

    pub(crate) fn get(&self, language: Language) -> &str {
        language.pick(&self.english, &self.chinese)
    }
}

//! The sentence that tells a model or a person about a violation.

use super::{Code, Details, Violation};
use crate::text::{Language, Sentence, excerpt};

/// A user's or a library's message may quote the reply, so it is capped like any quotation.
const FOREIGN_MESSAGE_LIMIT: usize = 300;

impl Violation {
    /// One line that says what is wrong and what is allowed, without the path.
    pub fn message(&self, language: Language) -> String {
        let sentence = self.sentence(language);
        match &self.0.suggestion {
            Some(name) => language.say(Sentence::DidYouMean { sentence: &sentence, name }),
            None => sentence,
        }
    }

    fn sentence(&self, language: Language) -> String {
        let Details { code, expected, found, .. } = &*self.0;
        let expected = expected.get(language);
        let found = found.as_ref().map(|found| found.get(language));
        if let Code::Check
        | Code::Build
        | Code::Business
        | Code::Undecided
        | Code::Doubted
        | Code::Turn
        | Code::InvalidContract = code
        {
            let message = excerpt(expected, FOREIGN_MESSAGE_LIMIT);
            return match found {
                Some(found) => language.say(Sentence::Objection { message: &message, found }),
                None => message,
            };
        }
        language.say(match (code, found) {
            (Code::UnknownField, _) => Sentence::UnknownField { expected },
            (Code::MissingField, _) => Sentence::MissingField { expected },
            (_, Some(found)) => Sentence::Mismatch { found, expected },
            (_, None) => Sentence::Expected(expected),
        })
    }
}

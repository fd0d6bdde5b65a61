//! The sentence that tells a model or a person about a violation.

use super::{Code, Details, Violation};
use crate::text::Language::{Chinese, English};
use crate::text::{Language, excerpt};

/// A user's or a library's message may quote the reply, so it is capped like any quotation.
const FOREIGN_MESSAGE_LIMIT: usize = 300;

impl Violation {
    /// One line that says what is wrong and what is allowed, without the path.
    pub fn message(&self, language: Language) -> String {
        let Details { code, expected, found, suggestion, .. } = &*self.0;
        let expected = expected.get(language);
        let space =
            if expected.starts_with(|first: char| first.is_ascii_graphic()) { " " } else { "" };
        let found = found.as_ref().map(|found| found.get(language));
        let sentence = match (code, found, language) {
            (Code::Check | Code::Build | Code::Business | Code::InvalidContract, ..) => {
                let message = excerpt(expected, FOREIGN_MESSAGE_LIMIT);
                match (found, language) {
                    (None, _) => message,
                    (Some(found), English) => format!("{message} (found {found})"),
                    (Some(found), Chinese) => format!("{message}（实际为 {found}）"),
                }
            }
            (Code::UnknownField, _, English) => format!("unknown field; expected {expected}"),
            (Code::UnknownField, _, Chinese) => format!("未知字段；应为{space}{expected}"),
            (Code::MissingField, _, English) => format!("missing field; expected {expected}"),
            (Code::MissingField, _, Chinese) => format!("缺少字段；应为{space}{expected}"),
            (_, Some(found), English) => format!("found {found}; expected {expected}"),
            (_, Some(found), Chinese) => format!("实际为 {found}；应为{space}{expected}"),
            (_, None, English) => format!("expected {expected}"),
            (_, None, Chinese) => format!("应为{space}{expected}"),
        };
        match (suggestion, language) {
            (None, _) => sentence,
            (Some(name), English) => format!("{sentence}; did you mean {name}?"),
            (Some(name), Chinese) => format!("{sentence}；是否想写 {name}？"),
        }
    }
}

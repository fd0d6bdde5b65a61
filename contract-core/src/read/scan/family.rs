//! The kinds of quotation mark.

/// Quotes that can stand for each other at the two ends of a string.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Double,
    Single,
    CurlyDouble,
    CurlySingle,
    Corner,
}

impl Family {
    pub(super) fn opened_by(character: char) -> Option<Self> {
        Some(match character {
            '"' => Self::Double,
            '\'' => Self::Single,
            '“' | '”' | '„' | '＂' => Self::CurlyDouble,
            '‘' | '’' | '＇' => Self::CurlySingle,
            '「' => Self::Corner,
            _ => return None,
        })
    }

    pub(super) fn includes(self, character: char) -> bool {
        match self {
            Self::Double => character == '"',
            Self::Single => character == '\'',
            Self::CurlyDouble => matches!(character, '“' | '”' | '＂' | '"'),
            Self::CurlySingle => matches!(character, '‘' | '’' | '＇' | '\''),
            Self::Corner => matches!(character, '「' | '」'),
        }
    }

    pub(super) fn has_apostrophes(self) -> bool {
        matches!(self, Self::Single | Self::CurlySingle)
    }
}

//! The trace that cleanup, repair and coercion leave.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use crate::text::named_enum;

named_enum! {
    /// The kind of change that was made to a reply in order to read it.
    ///
    /// A kind displays and serializes in snake case, and these names are stable.
    pub enum RepairKind {
        /// A code fence was left out.
        Fence = "fence",
        /// Text around the answer was left out.
        Prose = "prose",
        /// A reasoning block was left out.
        Reasoning = "reasoning",
        /// An XML-like tag was left out.
        Tag = "tag",
        /// A chat template's token, such as `<|im_end|>`, was left out.
        EndToken = "end_token",
        /// A byte-order mark, an unusual space or a `\n` between two tokens was left out.
        Invisible = "invisible",
        /// A second copy of the answer was left out.
        RepeatedAnswer = "repeated_answer",
        /// A comma before a closing brace or bracket was left out.
        TrailingComma = "trailing_comma",
        /// A missing comma was added.
        MissingComma = "missing_comma",
        /// Single quotes were read as delimiters.
        SingleQuotes = "single_quotes",
        /// Curly, corner or full-width quotes were read as delimiters.
        CurlyQuotes = "curly_quotes",
        /// A full-width comma, colon or bracket was read as its ASCII equivalent.
        FullWidthPunctuation = "full_width_punctuation",
        /// A key had no quotes.
        UnquotedKey = "unquoted_key",
        /// A simple value had no quotes.
        UnquotedValue = "unquoted_value",
        /// A comment was left out.
        Comment = "comment",
        /// `True`, `False` or `None` was read as `true`, `false` or `null`.
        PythonLiteral = "python_literal",
        /// A raw line break or tab in a string was kept.
        ControlCharacter = "control_character",
        /// A backslash that starts no escape was kept, or `\'` was read as an apostrophe.
        InvalidEscape = "invalid_escape",
        /// An unescaped quote inside a string was kept.
        InnerQuote = "inner_quote",
        /// `{{` and `}}` were read as single braces, or a second opening brace was left out.
        DoubledBraces = "doubled_braces",
        /// The answer had an extra level of escapes, as if it were inside a JSON string.
        DoubleEncoded = "double_encoded",
        /// Closing braces or brackets after the end of the answer were left out.
        SurplusCloser = "surplus_closer",
        /// The final braces of an otherwise complete answer were added.
        MissingBrace = "missing_brace",
        /// A key that occurred twice with the same value was read once.
        RepeatedKey = "repeated_key",
        /// Text was read as the number that it spells.
        CoercedNumber = "coerced_number",
        /// Text was read as the boolean that it spells.
        CoercedBoolean = "coerced_boolean",
        /// An enum value in the wrong letter case was read as the only allowed value that matches
        /// it.
        CoercedCase = "coerced_case",
        /// A date in an unambiguous spelling was rewritten.
        CoercedDate = "coerced_date",
        /// Text was read as the object or list that it spells.
        CoercedJson = "coerced_json",
        /// A lone wrapper around the answer was left out.
        Unwrapped = "unwrapped",
        /// Three quotes at each end were read as delimiters.
        TripleQuotes = "triple_quotes",
    }
}

impl RepairKind {
    /// Whether this kind of change only leaves out something around the JSON.
    pub fn is_cleanup(self) -> bool {
        use RepairKind::{EndToken, Fence, Invisible, Prose, Reasoning, RepeatedAnswer, Tag};
        matches!(self, Fence | Prose | Reasoning | Tag | EndToken | Invisible | RepeatedAnswer)
    }
}

/// One cleanup, repair or coercion, and its place in the raw reply.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Repair {
    kind: RepairKind,
    span: Range<usize>,
}

impl Repair {
    pub(crate) fn new(kind: RepairKind, span: Range<usize>) -> Self {
        Self { kind, span }
    }

    /// The kind of change that was made.
    pub fn kind(&self) -> RepairKind {
        self.kind
    }

    /// The bytes of the raw reply that were changed.
    ///
    /// The range is empty if the repair added something.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }
}

impl fmt::Display for Repair {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} at bytes {:?}", self.kind, self.span)
    }
}

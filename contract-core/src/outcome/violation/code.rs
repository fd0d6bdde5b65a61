//! The stable names of what can be wrong.

use crate::text::named_enum;

named_enum! {
    /// The kind of fault that a [`Violation`](crate::Violation) reports.
    ///
    /// A code displays and serializes in snake case, and these names are stable.
    pub enum Code {
        /// The reply holds no JSON.
        NoJson = "no_json",
        /// The reply holds more than one answer.
        Ambiguous = "ambiguous",
        /// The JSON has no single sensible reading.
        Syntax = "syntax",
        /// The reply ends before its answer does.
        Truncated = "truncated",
        /// The model or its provider declined to answer.
        Refused = "refused",
        /// The reply is longer or nests deeper than the limit, or takes too many steps to check.
        Limit = "limit",
        /// The reply repeats a JSON Schema instead of filling it in.
        SchemaEcho = "schema_echo",
        /// A value is of the wrong kind.
        Type = "type",
        /// A required value is `null`, which is how the model says that it has no value.
        Null = "null",
        /// A required field is absent.
        MissingField = "missing_field",
        /// The contract has no such field.
        UnknownField = "unknown_field",
        /// A key occurs twice, with different values.
        DuplicateKey = "duplicate_key",
        /// A value or tag is not among the allowed values.
        Enum = "enum",
        /// A value fits more than one variant, or it fits one variant and would be deserialized as
        /// another.
        Variant = "variant",
        /// Text is blank, or a list or map has no entry.
        NonEmpty = "non_empty",
        /// Text, a list or a map is too short or too long.
        Length = "length",
        /// A number is outside the contract's bounds, or outside the range of its type.
        Range = "range",
        /// Text is not the date, address or identifier that it should be.
        Format = "format",
        /// Text does not match its pattern.
        Pattern = "pattern",
        /// An item equals an earlier item.
        Unique = "unique",
        /// A `check` function returned a fault.
        Check = "check",
        /// The type's own `Deserialize` refused the value.
        Build = "build",
        /// A value does not occur in the source.
        Ungrounded = "ungrounded",
        /// Text was copied from the prompt's example.
        CopiedExample = "copied_example",
        /// The contract has grounded fields, but the check was given no source.
        NoSource = "no_source",
        /// A date is before today.
        Past = "past",
        /// A business rule returned a fault.
        Business = "business",
        /// The guard has an async rule, which a blocking check cannot run.
        AsyncRule = "async_rule",
        /// The contract itself is at fault, in a way that the compiler could not see.
        InvalidContract = "invalid_contract",
        /// A value breaks a schema's `not` or `contains`.
        Condition = "condition",
        /// A value has a doubt that the guard [rejects](crate::Guard::reject_doubts).
        Doubted = "doubted",
        /// A business rule [could not decide](crate::Violation::undecided).
        Undecided = "undecided",
        /// A call names no tool that the model has.
        UnknownTool = "unknown_tool",
        /// A reply breaks the rules of its turn. For example, it calls no tool although it must.
        Turn = "turn",
    }
}

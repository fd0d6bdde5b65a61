//! Every message, by topic. Each language matches on these with no wildcard, so a message that it
//! lacks is a compile error. Text in a message is already quoted and escaped.

use contract_formats::{Format, Grammar};
use jiff::civil::Date;

use super::vocabulary::Vocabulary;
use crate::text::decimal::Decimal;
use crate::text::unit::Unit;

/// All that a language must give.
pub(crate) trait Speech {
    fn noun(&self, noun: Noun<'_>) -> String;
    fn detail(&self, detail: Detail<'_>) -> String;
    fn clause(&self, clause: Clause<'_>) -> String;
    fn expected(&self, expected: Expected<'_>) -> String;
    fn syntax(&self, fault: SyntaxFault) -> String;
    fn found(&self, found: Found<'_>) -> String;
    fn sentence(&self, sentence: Sentence<'_>) -> String;
    fn guide(&self, guide: Guide<'_>) -> String;
    fn misgiving(&self, misgiving: Misgiving<'_>) -> String;
    fn cue(&self, cue: Cue<'_>) -> String;
    fn passage(&self, passage: Passage) -> &'static str;
    fn vocabulary(&self) -> &'static Vocabulary;
}

/// A message of any topic.
pub(crate) trait Words: Copy {
    fn in_speech(self, speech: &dyn Speech) -> String;
}

macro_rules! topics {
    ($($topic:ty: $method:ident,)*) => {$(
        impl Words for $topic {
            fn in_speech(self, speech: &dyn Speech) -> String {
                speech.$method(self)
            }
        }
    )*};
}

topics! {
    Noun<'_>: noun,
    Detail<'_>: detail,
    Clause<'_>: clause,
    Expected<'_>: expected,
    SyntaxFault: syntax,
    Found<'_>: found,
    Sentence<'_>: sentence,
    Guide<'_>: guide,
    Misgiving<'_>: misgiving,
    Cue<'_>: cue,
}

/// What a part of a contract allows, as a noun phrase.
#[derive(Clone, Copy)]
pub(crate) enum Noun<'a> {
    Any,
    Nothing,
    Boolean,
    Integer,
    Number,
    Text,
    NonEmptyText,
    Format(Format),
    Grammar(Grammar),
    Notation(Notation),
    List,
    Tuple {
        length: usize,
    },
    Object,
    ObjectWith {
        fields: &'a [String],
    },
    Tagged {
        tag: &'a str,
        names: &'a str,
    },
    /// Two values or more.
    OneOf(&'a [String]),
    /// The nouns of a union's variants.
    Either(&'a [String]),
    OrNull(&'a str),
    Detailed {
        noun: &'a str,
        details: &'a [String],
    },
    Sampled {
        noun: &'a str,
        sample: &'a str,
    },
    /// Ends a list that is cut short.
    Others(usize),
    /// A union, by its count of variants.
    Cases(usize),
    ListOf(&'a str),
    /// One of the fields of [`ObjectWith`](Self::ObjectWith), with what it must be.
    Member {
        name: &'a str,
        value: Option<&'a str>,
        is_optional: bool,
    },
    NoField(&'a str),
    KeysMatching(&'a str),
    Conditioned {
        noun: &'a str,
        clauses: &'a [String],
    },
}

/// A condition, as a sentence about the value that has it. Its pieces are nouns.
#[derive(Clone, Copy)]
pub(crate) enum Clause<'a> {
    Is(&'a str),
    IsNot(&'a str),
    When { test: &'a str, then: Option<&'a str>, otherwise: Option<&'a str> },
    Contains { item: &'a str, least: usize, most: Option<usize> },
    EachKeyIs(&'a str),
    UnderKeysMatching { pattern: &'a str, value: &'a str },
    OtherMembersAre(&'a str),
    NoOtherMembers,
    OtherItemsAre(&'a str),
    NoOtherItems,
}

/// A way to write a value that JSON Schema has no format for.
#[derive(Clone, Copy)]
pub(crate) enum Notation {
    Time,
    DateTime,
    ZonedDateTime,
    Span,
    Duration,
    FractionalTime,
    SpacedDateTime,
    SpacedOffsetDateTime,
    IpAddress,
    Socket,
    SocketV4,
    SocketV6,
}

impl Notation {
    pub(crate) const ALL: [Self; 12] = [
        Self::Time,
        Self::DateTime,
        Self::ZonedDateTime,
        Self::Span,
        Self::Duration,
        Self::FractionalTime,
        Self::SpacedDateTime,
        Self::SpacedOffsetDateTime,
        Self::IpAddress,
        Self::Socket,
        Self::SocketV4,
        Self::SocketV6,
    ];
}

/// What a rule adds to a [`Noun`].
#[derive(Clone, Copy)]
pub(crate) enum Detail<'a> {
    /// Both ends are allowed.
    Between {
        low: &'a Decimal,
        high: &'a Decimal,
    },
    Above(&'a Decimal),
    NotBelow(&'a Decimal),
    Below(&'a Decimal),
    NotAbove(&'a Decimal),
    /// The details of a low and a high end.
    BothEnds {
        low: &'a str,
        high: &'a str,
    },
    AtMost(usize, LengthUnit),
    AtLeast(usize, LengthUnit),
    Exactly(usize, LengthUnit),
    LengthBetween(usize, usize, LengthUnit),
    InSteps(&'a Decimal),
    Matching {
        pattern: &'a str,
    },
    NoRepeats,
    OtherThan(&'a [String]),
}

#[derive(Clone, Copy)]
pub(crate) enum LengthUnit {
    Character,
    Item,
    Key,
}

/// What a violation asks for, where that is no [`Noun`]. It is a noun phrase too.
#[derive(Clone, Copy)]
pub(crate) enum Expected<'a> {
    AnAnswer,
    OneAnswer,
    AtMostBytes(usize),
    AtMostLevels(usize),
    CompleteJson,
    StrictJson,
    DataNotSchema,
    NoFields,
    OnlyFields(&'a [String]),
    OneOfTools(&'a [String]),
    ReadableCall,
    KeyOnce,
    KeysInOneSpelling,
    NoRepeatInAnySpelling,
    NoRepeatOfItem(usize),
    OneForm,
    /// A [`Clause`].
    Meeting(&'a str),
    Since {
        expected: &'a str,
        test: &'a str,
        is_met: bool,
    },
    QuickerMatch {
        steps: usize,
    },
    FewerNestedForms {
        most: usize,
    },
    OneReading {
        fitting: &'a str,
        built: &'a str,
    },
    #[cfg_attr(not(feature = "rust_decimal"), expect(dead_code, reason = "only `Decimal` says it"))]
    DecimalDigits,
    ShorterInteger,
    Unrounded,
    /// Stands in for a parser's message, which may quote a secret.
    ValidValue,
    Source,
    Transcript,
    NotFromExample,
    StatedNumber,
    StatedDate,
    StatedTime,
    StatedDuration,
    SourceOfAtMost {
        bytes: usize,
    },
    CopiedText,
    NotBefore {
        today: Date,
    },
    AsyncCheck,
}

/// Why text has no single sensible reading. Its words say what was expected in its place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SyntaxFault {
    Value,
    Number,
    Key,
    Colon,
    Separator,
    Closer,
    Quote,
    Backslash,
    Surrogate,
    Elision,
    DataAfterEnd,
}

/// What a reply has, where that is no plain quotation.
#[derive(Clone, Copy)]
pub(crate) enum Found<'a> {
    Refusal,
    Bytes(usize),
    DeeperNesting,
    NoJson,
    SecondAnswer,
    CutOff,
    NeedsRepair { name: &'a str },
    Schema,
    SecondValue,
    List { items: usize },
    Object,
    CountedObject { keys: usize },
    CountedText { text: &'a str, characters: usize },
}

/// Words of the source, quoted, and the values that they give.
pub(crate) struct Gloss {
    pub(crate) words: String,
    pub(crate) values: Vec<String>,
    /// Whether the words mean one of the values, and not all.
    pub(crate) is_choice: bool,
}

/// A line of feedback.
#[derive(Clone, Copy)]
pub(crate) enum Sentence<'a> {
    Expected(&'a str),
    Mismatch {
        found: &'a str,
        expected: &'a str,
    },
    UnknownField {
        expected: &'a str,
    },
    MissingField {
        expected: &'a str,
    },
    /// The message of a user or a library.
    Objection {
        message: &'a str,
        found: &'a str,
    },
    DidYouMean {
        sentence: &'a str,
        name: &'a str,
    },
    Labelled {
        label: &'a str,
        text: &'a str,
    },
    NotAccepted,
    MoreFaults(usize),
    NeverInvent,
    LookAgain,
    SourceHas(&'a [Gloss]),
    KeepStatedValues,
    ReplyCorrected,
}

/// The words that a prompt puts around the contract's own.
#[derive(Clone, Copy)]
pub(crate) enum Guide<'a> {
    FromSource {
        noun: &'a str,
    },
    InUnit {
        noun: &'a str,
        unit: Unit,
    },
    /// `labels` are quoted.
    ByLabels {
        noun: &'a str,
        labels: &'a [String],
    },
    Described {
        noun: &'a str,
        description: &'a str,
    },
    /// From 1.
    Item(usize),
    EachItem,
    EachKey,
    EachValue,
    EachValueUnder {
        pattern: &'a str,
    },
    Condition,
    MayBeLeftOut {
        field: &'a str,
    },
    Case {
        name: &'a str,
    },
    Why {
        reason: &'a str,
    },
    /// With its weekday, which "next Friday" needs.
    Day(Date),
    DayFirst,
    MonthFirst,
    YearFirst,
    DecimalComma,
}

/// Why a value deserves a second look. A quotation is left out where it might show a secret.
#[derive(Clone, Copy)]
pub(crate) enum Misgiving<'a> {
    Improbable { percent: &'a str },
    Ambiguous { words: Option<&'a str> },
    LooseMatch { words: Option<&'a str> },
    Fragment,
    SharedEvidence { path: &'a str },
    ByOtherLabel { label: &'a str },
    AwayFromLabel { label: &'a str },
    UnclaimedMention { words: Option<&'a str> },
    UnansweredLabel { label: &'a str },
    AsInExample,
    Changed { other: Option<&'a str> },
    SecondOpinion { other: Option<&'a str> },
    GaveLess { other: Option<&'a str> },
    LeftOut { value: Option<&'a str>, line: usize, fault: &'a str },
    UnreadChunk { first_line: usize, last_line: usize },
    BlankTranscript { picture: usize },
    Conflict { other: Option<&'a str>, line: Option<usize> },
    GivenTwice,
    DroppedInCorrection,
    Unplaced,
    MayBeCut,
    MayBeTwo,
    NoSecondOpinion,
    UnlistedFaults,
    Repeat,
}

/// What a model is told in a conversation. The names of tools are quoted.
#[derive(Clone, Copy)]
pub(crate) enum Cue<'a> {
    SourceIsConversation,
    SourceIsChunk,
    SourceIsPassages,
    SourceHasPictures,
    Transcribe,
    /// `tools` are their definitions.
    HowToCall {
        tools: &'a str,
    },
    CareWithTools,
    AnswerTool,
    MustCall {
        tool: Option<&'a str>,
    },
    MustAnswer {
        tool: &'a str,
    },
    NoCalls,
    OneCall,
    AnswerAlone,
    CallOrExample,
    SaySomething,
    NotRun,
    AskUser,
    CallAgain,
    TellUser,
    Confirm,
    Failed {
        error: Option<&'a str>,
    },
    TimedOut {
        seconds: f64,
    },
    Cut {
        bytes: usize,
    },
    NotCarriedOut {
        reason: &'a str,
    },
    Unverified {
        reason: &'a str,
    },
    Unknown {
        error: &'a str,
    },
    Unchecked {
        error: &'a str,
    },
    Decided,
    /// Each of these three comes before the outcome of the action that it speaks of.
    RanAs {
        arguments: &'a str,
    },
    Repeated,
    Resembles {
        arguments: &'a str,
    },
}

/// A piece of a prompt's wording, which [`Prompt::wording`](crate::Prompt::wording) can replace.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Passage {
    /// Opens the system message: what to write.
    Instruction,
    /// What not to write.
    Forbidden,
    /// What to write when the source says nothing.
    Defaults,
    /// Heads the field guide.
    Fields,
    /// Heads the full examples.
    Example,
    /// Heads the sparse example.
    SparseExample,
    /// Heads the wrong example.
    WrongExample,
    /// Opens the user message.
    Task,
    /// Gives today's date, in place of `{date}`.
    Today,
    /// Closes the user message.
    Reminder,
    /// Heads your own [examples](crate::Guard::example).
    OwnExamples,
}

//! What a word or phrase can mean to the grammar.

use pure_rust_locales::Locale as Table;

use crate::text::Unit;

/// All that one language contributes. In each text, commas separate the phrases of one meaning.
/// A phrase is also read without its accents, and with hyphens for its spaces.
pub(in crate::ground) struct WordTable {
    pub(in crate::ground) code: &'static str,
    /// The table that names its months and days.
    pub(in crate::ground) calendar: Option<Table>,
    pub(in crate::ground) decimal_mark: Option<char>,
    /// Whether 一万三 is 10,003. Elsewhere a last numeral stands for the next lower place: 13,000.
    pub(in crate::ground) counts_last_digit_as_units: bool,
    /// Whether it writes a number as one word, with the units before the tens.
    pub(in crate::ground) compounds_numbers: bool,
    pub(in crate::ground) may_start_week_on_sunday: bool,
    /// From zero on.
    pub(in crate::ground) numbers: &'static [&'static str],
    /// From twenty on.
    pub(in crate::ground) tens: &'static [&'static str],
    /// From first on.
    pub(in crate::ground) ordinals: &'static [&'static str],
    /// What each ordinal can end in.
    pub(in crate::ground) ordinal_endings: &'static [&'static str],
    pub(in crate::ground) words: &'static [(Term, &'static str)],
}

impl WordTable {
    pub(super) const EMPTY: Self = Self {
        code: "",
        calendar: None,
        decimal_mark: None,
        counts_last_digit_as_units: false,
        compounds_numbers: false,
        may_start_week_on_sunday: false,
        numbers: &[],
        tens: &[],
        ordinals: &[],
        ordinal_endings: &[""],
        words: &[],
    };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::ground) enum Term {
    /// A common word or idiom. It shows which language the source is in, and hides what the same
    /// letters mean elsewhere: English "once" is not Spanish eleven, and 一起 holds no one.
    Plain,
    A,
    The,
    Of,
    And,
    Or,
    /// Joins the ends of a range.
    To,
    /// Joins a sum to its cents, as Spanish "con" does.
    With,

    Number(u16),
    /// A numeral that only counts things, so it is never a decimal and never part of a name.
    Headcount,
    /// About so many, as in "a couple of days".
    Roughly(u8),
    /// Makes an estimate of the duration after it.
    About,
    /// Tens that count on to nineteen, as French sixty does.
    Score(u16),
    Ordinal(u8),
    /// What follows digits to make an ordinal.
    OrdinalEnding,
    /// A power of ten.
    Scale(i8),
    /// A power of ten in letters that can also be a unit: `5m` is a length, and `$5m` is not.
    ShortScale(i8),
    /// The same in letters that are a scale only in a sum of money, as in `$2.5T`.
    MoneyScale(i8),
    /// The same, only after the sign of the `Rupee`: `Rs 5 Cr`.
    RupeeScale(i8),
    Rupee,
    /// A currency that includes a power of ten, as `MEUR` does.
    ScaledCurrency(i8),
    Dozen,
    /// An unknown count, as in "several hundred" and 十几.
    Several,
    /// A word that means a number but proves none, as "twice" does.
    ImpliedCount,
    /// A bit more, as in 500余万.
    Odd,
    Point,
    /// One of so many equal parts.
    Part(u8),
    /// Stands between the denominator and the numerator, as 分之 does.
    PartsOf,
    /// A number of quarters, such as German "anderthalb".
    Quarters(u8),
    /// Adds a half to the number before it.
    AndAHalf,
    Minus,
    /// Marks a credit or a debit, which books give either sign.
    Credit,
    Percent,
    /// Stands before the number of a percentage.
    PercentOf,
    Currency(Coins),
    /// A currency's smaller unit, as a power of ten.
    Coin(i8),
    /// A whole unit of money after which a last digit counts tenths, as in 三块五.
    SpokenCurrency,
    /// A unit or a counter, other than of time or money.
    Measure,
    Times,
    Per,

    /// So many of a unit of time.
    Length(Unit, u8),
    /// A unit of time in a letter or two, which counts only when it is glued on.
    ShortLength(Unit),
    /// Says that a duration follows, so that `1:30` is no time of day alone.
    Lasting,
    Night,
    WorkingDay,
    /// Stands between a number and its unit, as in "three more days" and 三个小时.
    Filler,

    Month(i8),
    /// From Monday, which is 1.
    Weekday(i8),
    /// The same in letters that are often another word.
    ShortWeekday(i8),
    Weekend,
    YearMark,
    /// Leads to the year in legal wording, as "A.D." does.
    YearLead,
    /// The year before the first of an era.
    Era(i16),
    MonthMark,
    DayMark,
    /// Beside one of these, a number is no day of the month.
    Numbered,
    /// So many days from the source's day.
    Day(i8),
    /// The same, where the day may also count from a date before it, as "the next day" does.
    FollowingDay(i8),
    /// So many weeks, months or years from the source's day.
    Period(Unit, i8),
    /// "Next", "this" or "last". Before a weekday, people differ on which week it means.
    Shift(i8),
    /// The same, where it always counts weeks of the calendar, as in 下周三.
    Step(i8),
    /// Makes an ordinal of the number after it.
    Nth,
    Last,
    End,
    Start,
    Holiday(Holiday),
    /// Says that the date after it is in another calendar.
    Lunar,
    /// Says that a date follows.
    On,
    For,
    In,
    /// Before a duration: so long ago.
    Back,
    /// After a duration: so long ago.
    Ago,
    Later,
    From,
    After,
    Before,
    /// Says that the sentence is about the past.
    Past,

    /// Says that a time of day follows.
    At,
    /// Follows the hour.
    Clock,
    /// Follows the minutes of a time.
    MinuteMark,
    DayPart(DayPart),
    /// A part of the day that only follows its time, as "pm" does.
    Meridiem(DayPart),
    /// A time of day by name.
    Hour(i8),
    MinutesPast,
    MinutesTo,
    /// The time before it is in UTC, or so many hours from that.
    Utc,
    /// Follows an hour and its minutes in four digits.
    MilitaryClock,
    /// Half an hour after the hour that follows.
    HalfPast,
    /// Half an hour before the hour that follows.
    HalfTo,

    /// Makes another label of the one that follows it, as in "sub total".
    Sub,
    /// Makes another label of the one beside it, as in "total tax", unless it is `Including`.
    Qualifier,
    /// Makes another label of the one before it, as in "total sales excluding tax".
    Excluding,
    Including,
    /// Heads a table whose total is only that of one tax rate or the like.
    Breakdown,
    /// Starts a line that sums a table up, and so is no row of it.
    Summary,
}

/// What a currency says about three digits after a separator.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::ground) enum Coins {
    /// Nobody counts parts of it, so they are thousands.
    Unused,
    /// Its users write a decimal point, so after a point they can be decimals.
    AfterPoint,
    Usual,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::ground) enum DayPart {
    /// Its twelve o'clock is midnight.
    Early,
    Morning,
    /// Its one and two o'clock come after noon.
    Midday,
    Afternoon,
    /// Its twelve o'clock is midnight, and its small hours come after that.
    Evening,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::ground) enum Holiday {
    Fixed {
        month: i8,
        day: i8,
    },
    /// The `nth` such weekday of the month, where -1 is the last, and `then` so many days on.
    Weekday {
        month: i8,
        nth: i8,
        weekday: i8,
        then: i8,
    },
    /// So many days from Western Easter Sunday.
    Easter(i8),
    /// Its date is not known, as in the lunar calendar.
    Unknown,
}

pub(super) const fn fixed(month: i8, day: i8) -> Term {
    Term::Holiday(Holiday::Fixed { month, day })
}

pub(super) const fn floating(month: i8, nth: i8, weekday: i8, then: i8) -> Term {
    Term::Holiday(Holiday::Weekday { month, nth, weekday, then })
}

pub(super) const fn easter(days: i8) -> Term {
    Term::Holiday(Holiday::Easter(days))
}

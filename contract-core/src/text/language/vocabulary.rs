//! The words of a language that are read, and not written: numbers, dates, and signs of a gap.
//! All are folded, so in lower case.

pub(crate) struct Vocabulary {
    pub(crate) number_words: Option<NumberWords>,
    pub(crate) numerals: Option<Numerals>,
    /// Words after digits, each with its power of ten. One of one or two letters counts only when
    /// it is glued on, or in a sum of money.
    pub(crate) scales: &'static [(&'static str, i32)],
    /// The same, for letters that are a scale only when glued to a sum of money: `5m` is a length.
    pub(crate) money_scales: &'static [(&'static str, i32)],
    /// What may be glued to a number without making an identifier of it.
    pub(crate) units: &'static [&'static str],
    /// Digits before one of these are a sum of money, though they could spell a date.
    pub(crate) money_words: &'static [&'static str],
    /// What stands right before a negative number, with any space.
    pub(crate) minus_words: &'static [&'static str],
    /// How the name of each month starts, from January on.
    pub(crate) months: &'static [&'static str],
    pub(crate) parts_before_clock: &'static [(&'static str, DayPart)],
    pub(crate) parts_after_clock: &'static [(&'static str, DayPart)],
    /// What stands in place of the minutes at half past.
    pub(crate) half_hour: &'static [&'static str],
    pub(crate) date_spellings: fn() -> DateSpellings,
    /// Without quotes these stand for no value, so reading them as text would be a guess.
    pub(crate) placeholders: &'static [&'static str],
    /// In a comment, each of these whole words says that items were left out.
    pub(crate) elision_words: &'static [&'static str],
    /// The same, wherever they stand in the comment.
    pub(crate) elision_phrases: &'static [&'static str],
    /// The names of tags and fences that hold a model's reasoning.
    pub(crate) reasoning_tags: &'static [&'static str],
}

/// Numbers that are written as words with spaces between them.
pub(crate) struct NumberWords {
    /// From zero to nineteen.
    pub(crate) small: [&'static str; 20],
    /// From twenty to ninety.
    pub(crate) tens: [&'static str; 8],
    pub(crate) scales: &'static [(&'static str, u64)],
    /// From first to twentieth, and then thirtieth.
    pub(crate) ordinals: [&'static str; 21],
    /// As in "a hundred".
    pub(crate) article: &'static str,
    /// As in "one hundred and five".
    pub(crate) conjunction: &'static str,
}

/// Numbers that are written with a character for each digit and each power of ten.
pub(crate) struct Numerals {
    /// The forms of each digit, from zero to nine.
    pub(crate) digits: [&'static str; 10],
    /// The forms of each power of ten.
    pub(crate) powers: &'static [(&'static str, u128)],
    /// Characters that stand for two numerals.
    pub(crate) contractions: &'static [(char, &'static str)],
    pub(crate) point: char,
    /// What marks a skipped place in a sum of money.
    pub(crate) skipped_place: char,
    /// Before one of these a lone numeral is a count. Elsewhere it is part of a word.
    pub(crate) measures: &'static str,
    /// Measures that start with a power of ten, which is then no part of the number.
    pub(crate) compound_measures: &'static [&'static str],
    /// The units of money: whole, tenth and hundredth.
    pub(crate) money: [&'static str; 3],
    /// After these whole units, a last digit is a count of tenths without saying so.
    pub(crate) spoken_money: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DayPart {
    /// Its twelve o'clock is midnight.
    FromMidnight,
    /// Its hours stand as they are written.
    Morning,
    /// Its one and two o'clock come after noon.
    Midday,
    FromNoon,
}

/// Regular expressions, longest first. Their groups are `y`, `m` and `d` for a date, and `h`, `n`
/// (minutes) and `part` for a time.
pub(crate) struct DateSpellings {
    pub(crate) whole: Vec<String>,
    /// One that lacks its year or day proves no date, but its digits are no number either.
    pub(crate) partial: Vec<String>,
    pub(crate) times: Vec<String>,
}

/// A regular expression for any one of these parts of the day.
pub(crate) fn any_day_part<'a>(parts: impl IntoIterator<Item = &'a (&'a str, DayPart)>) -> String {
    let words: Vec<_> = parts.into_iter().map(|(word, _)| word.replace('.', r"\.")).collect();
    words.join("|")
}

//! What the prompt says about one source: its day, and how it writes dates and numbers.

use jiff::civil::Date;

use super::finder::Finder;
use super::index::Index;
use super::locale::{DateOrder, Locale};
use super::mention::{Mention, Value};
use super::source::{Scope, Source};
use super::unproved::glosses;
use crate::tell::{Dates, Prompt};
use crate::text::{Cue, Gloss, Guide, Sentence};

impl Prompt {
    /// Returns the user message, which has the task, the source and a reminder of the format. If the
    /// answer may depend on the day, the message also states the guard's `today`.
    ///
    /// If you also check the reply against the source, use [`user_for`](Self::user_for), so that the
    /// source is analysed only once.
    pub fn user(&self, source: &str) -> String {
        self.user_for(&Source::new(source))
    }

    /// Returns the [user message](Self::user) for a source, with that source's own day and locale.
    ///
    /// ```
    /// use contract_core::{Date, Guard, Source};
    ///
    /// let source = Source::new("Come tomorrow.").written_on(Date::constant(2027, 3, 4));
    /// let prompt = Guard::<Vec<Date>>::new().ground("/*").prompt();
    /// assert!(prompt.user_for(&source).contains("2027-03-05"));
    /// ```
    pub fn user_for(&self, source: &Source) -> String {
        let dates = self.dates();
        let finder = (dates == Dates::Grounded).then(|| source.finder(self.today())).flatten();
        let told = finder.as_ref().map(|finder| self.dates_to_tell(finder)).unwrap_or_default();
        let (day, mut notes) = (source.day(self.today()), Vec::new());
        let quotable = finder.as_ref().filter(|finder| finder.is_quotable);
        let glosses = quotable.map(|finder| worked_out(&finder.index, &told)).unwrap_or_default();
        let needs_day = told.iter().any(|mention| mention.depends_on_day())
            && (glosses.is_empty() || self.has_date_with_time() || !is_old(&told, day));
        notes.extend(introduction(source).map(|cue| self.language().say(cue)));
        if dates == Dates::Open || needs_day {
            notes.push(self.today_line(day));
        }
        if !glosses.is_empty() {
            notes.push(self.language().say(Sentence::SourceHas(&glosses)));
        }
        let customs = source.named_locale().into_iter().flat_map(|locale| customs(locale, dates));
        notes.extend(customs.map(|custom| self.language().say(custom)));
        let shown = source.shown();
        let is_only_pictures = shown.trim().is_empty() && source.pictures().next().is_some();
        self.around(Some(&*shown).filter(|_| !is_only_pictures), &notes)
    }

    /// The mentions that the answer's dates may come from. Where the source writes a date with its
    /// year, bare figures such as the `4/2` of a street are more likely something else.
    fn dates_to_tell<'a>(&self, finder: &'a Finder) -> Vec<&'a Mention> {
        let (index, has_time) = (&finder.index, self.has_date_with_time());
        let is_date = |mention: &&Mention| {
            mention.dates().next().is_some() || (has_time && mention.depends_on_day())
        };
        let mut dates: Vec<_> = finder.mentions_of_user().filter(is_date).collect();
        if dates.iter().any(|mention| !mention.depends_on_day()) {
            let has_words = |mention: &Mention| index.words(mention).contains(char::is_alphabetic);
            dates.retain(|mention| !mention.depends_on_day() || has_words(mention));
            // A small model takes the first that it is told of.
            dates.sort_by_key(|mention| mention.depends_on_day());
        }
        dates
    }
}

/// Says what the source is, unless it is one plain text.
fn introduction(source: &Source) -> Option<Cue<'static>> {
    match &source.scope {
        _ if source.is_conversation() => Some(Cue::SourceIsConversation),
        Scope::Chunk { .. } => Some(Cue::SourceIsChunk),
        Scope::Passages => Some(Cue::SourceIsPassages),
        Scope::Whole | Scope::Pinned(_) => source.pictures().next().map(|_| Cue::SourceHasPictures),
    }
}

/// Whether the source has dates with a year, and none of this year or the last. Its "now" is then
/// seldom the answer, and a model that is told the day would copy it.
fn is_old(dates: &[&Mention], day: Date) -> bool {
    let stated = dates.iter().filter(|mention| !mention.depends_on_day());
    stated
        .filter_map(|mention| mention.dates().min())
        .max()
        .is_some_and(|last| last.year() < day.year() - 1)
}

/// The dates as an answer writes them. If they are too many, only those that depend on the day.
fn worked_out(index: &Index, dates: &[&Mention]) -> Vec<Gloss> {
    let show =
        |value: &Value| if let Value::Date(date) = value { Some(date.to_string()) } else { None };
    let all = glosses(index, dates.iter().copied(), show);
    let needs_work = |gloss: &Gloss| gloss.values != [gloss.words.trim_matches('"')];
    if all.is_empty() {
        return glosses(index, dates.iter().copied().filter(|date| date.depends_on_day()), show);
    }
    if all.iter().any(needs_work) { all } else { Vec::new() }
}

fn customs(locale: &Locale, dates: Dates) -> impl Iterator<Item = Guide<'static>> {
    let order = locale.date_order.filter(|_| dates != Dates::None).map(|order| match order {
        DateOrder::Day => Guide::DayFirst,
        DateOrder::Month => Guide::MonthFirst,
        DateOrder::Year => Guide::YearFirst,
    });
    order.into_iter().chain((locale.decimal_mark == Some(',')).then_some(Guide::DecimalComma))
}

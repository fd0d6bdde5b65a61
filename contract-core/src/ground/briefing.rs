//! What the prompt says about one source: its day, and how it writes dates and numbers.

use super::locale::{DateOrder, Locale};
use super::mention::Value;
use super::source::Source;
use super::unproved::glosses;
use crate::tell::{Dates, Prompt};
use crate::text::{Guide, Sentence};

impl Prompt {
    /// The task, the day where the answer may depend on it, the source, and a reminder of the
    /// format. The day is the guard's `today`. If you also check the reply against the source, use
    /// [`user_for`](Self::user_for), so that the source is read only once.
    pub fn user(&self, source: &str) -> String {
        self.user_for(&Source::new(source))
    }

    /// As [`user`](Self::user), with the source's own day and locale.
    pub fn user_for(&self, source: &Source) -> String {
        let (dates, has_time) = (self.dates(), self.has_date_with_time());
        let mut notes = Vec::new();
        let finder = (dates == Dates::Grounded).then(|| source.finder(self.today())).flatten();
        let index = finder.as_ref().map(|finder| &finder.index);
        let relative = || {
            index.iter().flat_map(|index| &index.mentions).filter(|mention| {
                mention.depends_on_day() && (has_time || mention.dates().next().is_some())
            })
        };
        if dates == Dates::Open || relative().next().is_some() {
            notes.push(self.today_line(source.day(self.today())));
        }
        let show = |value: &Value| {
            if let Value::Date(date) = value { Some(date.to_string()) } else { None }
        };
        let glosses = index.map(|index| glosses(index, relative(), show)).unwrap_or_default();
        if !glosses.is_empty() {
            notes.push(self.language().say(Sentence::SourceHas(&glosses)));
        }
        let customs = source.named_locale().into_iter().flat_map(|locale| customs(locale, dates));
        notes.extend(customs.map(|custom| self.language().say(custom)));
        self.around(source.text(), &notes)
    }
}

fn customs(locale: &Locale, dates: Dates) -> impl Iterator<Item = Guide<'static>> {
    let order = locale.date_order.filter(|_| dates != Dates::None).map(|order| match order {
        DateOrder::Day => Guide::DayFirst,
        DateOrder::Month => Guide::MonthFirst,
        DateOrder::Year => Guide::YearFirst,
    });
    order.into_iter().chain((locale.decimal_mark == Some(',')).then_some(Guide::DecimalComma))
}

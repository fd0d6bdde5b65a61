//! Which values stand by a label: on its line, in its column, or just after it.

mod column;
mod line;
mod name;
mod sheet;
mod stack;

use std::ops::Range;

use line::{After, after, before};
use sheet::Sheet;
pub(super) use sheet::Sought;

use super::index::Index;
use crate::text::merged;

/// The stretches of a source that belong to some labels.
#[derive(Default)]
pub(super) struct Zones {
    /// A value that starts in one of these belongs to them. They are in order and do not overlap.
    starts: Vec<Range<usize>>,
    /// The same for a value's end, where it stands before its label.
    ends: Vec<Range<usize>>,
    /// The first token of each place where a label stands, in order.
    labels: Vec<usize>,
}

impl Zones {
    pub(super) fn new(index: &Index, labels: &[String], sought: Sought) -> Self {
        let sheet = Sheet::new(index, sought);
        let mut zones = Self::default();
        for places in name::places(&sheet, labels) {
            for (count, place) in places.iter().enumerate() {
                let next =
                    places.get(count + 1).map_or(usize::MAX, |next| sheet.line_of(next.start));
                zones.add(&sheet, place, next);
                zones.labels.push(place.start);
            }
        }
        zones.labels.sort_unstable();
        Self { starts: merged(zones.starts), ends: merged(zones.ends), labels: zones.labels }
    }

    pub(super) fn has_label(&self) -> bool {
        !self.labels.is_empty()
    }

    /// Whether any text belongs to the labels, in a token that `is_wanted`.
    pub(super) fn has_token(&self, is_wanted: impl Fn(usize) -> bool) -> bool {
        let last_of_values = self.ends.iter().filter_map(|zone| zone.start.checked_sub(1));
        self.starts.iter().cloned().flatten().chain(last_of_values).any(is_wanted)
    }

    pub(super) fn has_label_at(&self, token: usize) -> bool {
        self.labels.binary_search(&token).is_ok()
    }

    pub(super) fn holds(&self, tokens: &Range<usize>) -> bool {
        let contains = |zones: &[Range<usize>], at: usize| {
            zones
                .get(zones.partition_point(|zone| zone.end <= at))
                .is_some_and(|zone| zone.start <= at)
        };
        contains(&self.starts, tokens.start) || contains(&self.ends, tokens.end)
    }

    /// `next` is the line of the label's next occurrence.
    fn add(&mut self, sheet: &Sheet<'_>, label: &Range<usize>, next: usize) {
        let number = sheet.line_of(label.end - 1);
        let Some(line) = sheet.line(number) else { return };
        let After { zone, has_value } = after(sheet, label.end..line.end);
        let has_colon = sheet.tokens.text(label.end) == ":";
        self.starts.push(zone);
        let before = before(sheet, label, line.start, has_value);
        let is_led = before.as_ref().is_some_and(|before| before.starts_line);
        self.ends.extend(before.map(|before| before.zone));
        // Text beside a heading may be the next heading.
        if is_led || (has_value && (sheet.sought != Sought::Text || has_colon)) {
            return;
        }
        match column::cells_under(sheet, label, next) {
            Some(cells) => self.starts.extend(cells),
            None if !has_value => self.starts.extend(stack::beside(sheet, number)),
            None => {}
        }
    }
}

//! How one source writes numbers and dates, and what that settles.

use crate::ground::lexicon::Coins;
use crate::ground::locale::DateOrder;

#[derive(Debug, Default)]
pub(in crate::ground) struct Customs {
    /// The decimal mark by the locale.
    pub(super) named_mark: Option<char>,
    /// The one that the source's unambiguous numbers agree on.
    pub(super) proved_mark: Option<char>,
    /// The one that they agree on with the numbers that look like thousands.
    pub(super) shown_mark: Option<char>,
    /// The one of the locale, or else of the source's language.
    pub(super) usual_mark: Option<char>,
    /// Whether the locale writes a decimal comma but has no coins. Indonesian receipts group
    /// thousands with either mark.
    pub(super) groups_with_either_mark: bool,
    pub(super) date_order: Option<DateOrder>,
}

/// What the three digits after the one separator of `1.200` or `4,800` are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Triple {
    Decimals,
    Thousands,
    Either,
}

/// Such a number, and what stands around it.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub(super) head: &'a str,
    pub(super) mark: char,
    pub(super) tail: &'a str,
    pub(super) currency: Option<Coins>,
    /// Whether a unit, a scale or "per" follows. Those often come with three decimals.
    pub(super) is_measured: bool,
}

impl Setting<'_> {
    /// Sums of money seldom have three decimals, and nobody writes `25.000` for 25 things.
    pub(super) fn looks_like_thousands(self) -> bool {
        match self.currency {
            Some(Coins::AfterPoint) if self.mark == ',' => true,
            _ if self.is_measured => false,
            Some(Coins::AfterPoint) => self.tail.ends_with("00"),
            Some(Coins::Usual | Coins::Unused) => true,
            None => self.head.len() > 1 && self.tail == "000",
        }
    }
}

impl Customs {
    pub(super) const JSON: Self = Self {
        named_mark: Some('.'),
        proved_mark: None,
        shown_mark: None,
        usual_mark: Some('.'),
        groups_with_either_mark: false,
        date_order: None,
    };

    pub(super) fn settle(&self, setting: Setting<'_>) -> Triple {
        let by = |decimal_mark: char| {
            if decimal_mark == setting.mark { Triple::Decimals } else { Triple::Thousands }
        };
        let has_no_coins = setting.currency == Some(Coins::Unused) || self.groups_with_either_mark;
        if has_no_coins && !setting.is_measured {
            return Triple::Thousands;
        }
        match (self.named_mark, self.shown_mark.map(by), setting.looks_like_thousands()) {
            (Some(named), ..) => by(named),
            // As in `Tax 8.00, total 1.250 €`.
            (None, _, true) if self.proved_mark.or(self.shown_mark) == Some(setting.mark) => {
                Triple::Either
            }
            (None, Some(shown), _) => shown,
            (None, None, true) => Triple::Thousands,
            // English and Chinese have no decimal comma, but they do quote `1.200` from abroad.
            (None, None, false) if setting.mark == ',' && self.usual_mark == Some('.') => {
                Triple::Thousands
            }
            (None, None, false) => Triple::Either,
        }
    }
}

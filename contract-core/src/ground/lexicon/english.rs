//! English, as it is read in a source.

use pure_rust_locales::Locale as Table;

use super::term::{Coins, DayPart, Term, WordTable, easter, fixed, floating};
use crate::text::Unit::{Days, Hours, Minutes, Months, Seconds, Weeks, Years};

#[rustfmt::skip]
pub(super) static ENGLISH: WordTable = WordTable {
    code: "en",
    calendar: Some(Table::en_US),
    decimal_mark: Some('.'),
    may_start_week_on_sunday: true,
    numbers: &[
        "zero, nought, naught", "one", "two", "three", "four", "five", "six", "seven", "eight",
        "nine", "ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen",
        "seventeen", "eighteen", "nineteen",
    ],
    tens: &["twenty", "thirty", "forty, fourty", "fifty", "sixty", "seventy", "eighty", "ninety"],
    ordinals: &[
        "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth",
        "tenth", "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth",
        "seventeenth", "eighteenth", "nineteenth", "twentieth",
    ],
    words: &[
        (Term::Plain, "i, we, you, he, she, it, they, my, our, your, me, us, is, are, be, will, \
            would, can, could, shall, should, may, must, do, does, have, has, not, no, yes, if, \
            but, so, then, than, that, which, when, with, without, as, please, thanks, thank, ok, \
            okay, instead, only, also, too, there, how, what, why, because, works, sounds, \
            inclusive, onwards, sharp, due, no one, plus or minus, good morning, good afternoon, \
            good evening, good night, \
            once, seize, elf, ein, un, dos, null, uno, mars, ago, die, con, pour, hier, vor, tag, \
            cien, sol, par, est, hoy, demi"),
        (Term::A, "a, an"), (Term::The, "the"), (Term::Of, "of"), (Term::And, "and"), (Term::Or, "or"),
        (Term::To, "to, through, thru, until, till, til, untill, up to, to and including"),

        (Term::Ordinal(30), "thirtieth"),
        (Term::OrdinalEnding, "st, nd, rd, th"),
        (Term::Scale(2), "hundred"), (Term::Scale(3), "thousand, grand"),
        (Term::Scale(5), "lakh, lakhs, lac, lacs"), (Term::Scale(6), "million, millions, mn, mil"),
        (Term::Scale(7), "crore, crores"), (Term::Scale(9), "billion, billions, bn, bln"),
        (Term::Scale(12), "trillion, trillions, tn, trn, tln"), (Term::Scale(15), "quadrillion"),
        (Term::ShortScale(6), "mill"), (Term::ShortScale(9), "g, bil"), (Term::ShortScale(12), "tril"),
        (Term::Dozen, "dozen, dozens, doz, dozs, dz, dzs"), (Term::About, "about, around, roughly, approximately"),
        (Term::Several, "few, several, many, couple, couple of"),
        (Term::Roughly(2), "a couple, a couple of, couple of"),
        (Term::ImpliedCount, "once, twice, thrice, both, pair, single, double, triple, alone, myself"),
        (Term::Point, "point"),
        (Term::Part(2), "half, halves"), (Term::Part(3), "third, thirds"),
        (Term::Part(4), "quarter, quarters, fourth, fourths"), (Term::Part(5), "fifth, fifths"),
        (Term::Part(6), "sixth, sixths"), (Term::Part(7), "sevenths"), (Term::Part(8), "eighth, eighths"),
        (Term::Part(9), "ninths"), (Term::Part(12), "twelfths"), (Term::Part(16), "sixteenths"),
        (Term::Part(10), "tenth, tenths"), (Term::Part(100), "hundredth, hundredths"),
        (Term::Minus, "minus, negative"), (Term::Credit, "cr, dr"),
        (Term::Percent, "percent, per cent, pct"),
        (Term::Currency(Coins::AfterPoint), "dollar, dollars, us dollar, us dollars, buck, bucks, \
            pound, pounds, quid, rupee, rupees, yuan, ringgit, baht"),
        (Term::Currency(Coins::Usual), "euro, euros, franc, francs, peso, pesos"),
        (Term::Currency(Coins::Unused), "yen"),
        (Term::Coin(-2), "cent, cents, pence, penny, p, sen, paise"),
        (Term::Measure, "in, yo, ish, item, items, unit, units, piece, pieces, person, people, ppl, \
            adult, adults, kids, children, guests, rooms, times, star, stars"),
        (Term::Per, "per, each, a, an"),

        (Term::Length(Seconds, 1), "second, seconds, sec, secs"),
        (Term::Length(Minutes, 1), "minute, minutes, mins"),
        (Term::Length(Hours, 1), "hour, hours, hr, hrs"),
        (Term::Length(Days, 1), "day, days"),
        (Term::Length(Weeks, 1), "week, weeks, wk, wks"),
        (Term::Length(Weeks, 2), "fortnight, fortnights"),
        (Term::Length(Months, 1), "month, months, mo, mos, mth, mths"),
        (Term::Length(Years, 1), "year, years, yr, yrs"),
        (Term::Length(Years, 10), "decade, decades"),
        (Term::Night, "night, nights"), (Term::Lasting, "duration, length, runtime, elapsed, lasted, took"),
        (Term::WorkingDay, "business day, business days, working day, working days, workdays"),
        (Term::Filler, "more, full, whole, calendar, consecutive, additional, extra, further"),

        (Term::Month(2), "febuary"), (Term::Month(9), "sept"),
        (Term::Weekday(1), "mon"), (Term::Weekday(2), "tue, tues"), (Term::Weekday(3), "weds"),
        (Term::Weekday(4), "thu, thur, thurs"), (Term::Weekday(5), "fri"),
        (Term::Weekend, "weekend"),
        (Term::Numbered, "floor, time, place, row, street, st, avenue, ave, anniversary, birthday, \
            century, edition, grade, party, class, quarter, half, one"),
        (Term::Day(0), "today, todays, tonight, tonite, now, this morning, this afternoon, \
            this evening, this day"),
        (Term::Day(1), "tomorrow, tomorrows, tmrw, tmr, tomorow, tommorow, tommorrow, 2moro, 2morrow"),
        (Term::FollowingDay(1), "next day, following day, the day after"),
        (Term::FollowingDay(-1), "previous day, the day before"),
        (Term::Day(2), "overmorrow"),
        (Term::Day(-1), "yesterday, yesterdays, last night"),
        (Term::Shift(2), "after next"), (Term::Shift(-2), "before last"),
        (Term::YearLead, "a.d, ad, anno domini, the year, the year of, the year of our lord"),
        (Term::Shift(0), "this, current"),
        (Term::Shift(1), "next, coming, upcoming, following, this coming, this upcoming, this next"),
        (Term::Shift(-1), "last, past, previous, this past, this last"),
        (Term::Last, "last, final"), (Term::End, "end"), (Term::Start, "start, beginning"),
        (Term::On, "on, by, from, to, until, till, since, before, after, between, through, dated, \
            date, due, starting, for, as of"),
        (Term::For, "for, stay, staying"), (Term::In, "in, within, after"),
        (Term::Ago, "ago, back, earlier"), (Term::Later, "later, hence, time, ' time, 's time"),
        (Term::From, "from"), (Term::After, "after, following"), (Term::Before, "before, prior to"),
        (Term::Past, "since, did, didn, was, wasn, were, had, been, paid, spent, made, sent, \
            bought, lost, got, happened, received, charged, ordered"),

        (Term::At, "at, around, about, by, before, after, until, till, from"),
        (Term::Clock, "o'clock, oclock, o clock, o\"clock"),
        (Term::Meridiem(DayPart::Early), "am, a.m, a m"),
        (Term::Meridiem(DayPart::Afternoon), "pm, p.m, p m"),
        (Term::DayPart(DayPart::Morning), "morning, in the morning, this morning"),
        (Term::DayPart(DayPart::Midday), "noon, midday"),
        (Term::DayPart(DayPart::Afternoon), "afternoon, in the afternoon, this afternoon"),
        (Term::DayPart(DayPart::Evening), "evening, in the evening, this evening, night, at night, \
            in the night, tonight, tonite, midnight"),
        (Term::Hour(12), "noon, midday"), (Term::Hour(24), "midnight"),
        (Term::MilitaryClock, "hrs, hours"), (Term::HalfPast, "half"),
        (Term::MinutesPast, "past, after"), (Term::MinutesTo, "to, till, before"),

        (fixed(1, 1), "new year, new year's, new year's day, new years day"),
        (fixed(2, 14), "valentine's day, valentines day"),
        (fixed(3, 17), "st patrick's day, st. patrick's day, saint patrick, saint patrick's day"),
        (fixed(4, 1), "april fools, april fool's day"), (fixed(4, 22), "earth day"),
        (fixed(6, 19), "juneteenth"), (fixed(7, 4), "independence day"), (fixed(10, 31), "halloween"),
        (fixed(11, 11), "veterans day"), (fixed(12, 24), "christmas eve, xmas eve"),
        (fixed(12, 25), "christmas, christmas day, xmas"), (fixed(12, 26), "boxing day"),
        (fixed(12, 31), "new year's eve, new years eve"),
        (floating(1, 3, 1, 0), "martin luther king day, mlk day"), (floating(5, -1, 1, 0), "memorial day"),
        (floating(5, 2, 7, 0), "mother's day, mothers day"), (floating(6, 3, 7, 0), "father's day, fathers day"),
        (floating(9, 1, 1, 0), "labor day"), (floating(11, 4, 4, 0), "thanksgiving, thanksgiving day"),
        (floating(11, 4, 4, 1), "black friday"), (floating(11, 4, 4, 4), "cyber monday"),
        (easter(-46), "ash wednesday"), (easter(-7), "palm sunday"), (easter(-2), "good friday"),
        (easter(0), "easter, easter sunday, easter day"), (easter(1), "easter monday"),

        (Term::Sub, "sub"),
        (Term::Qualifier, "tax, gst, vat, sst, qty, quantity, item, items, discount, discounts, disc, \
            saving, savings, saved, tendered, tender, points, change, cash, includes, supplies, tip, gratuity"),
        (Term::Including, "inc, incl, inclusive, including, with, after"),
        (Term::Breakdown, "gst summary, tax summary, vat summary, gst analysis, vat analysis, tax breakdown"),
        (Term::Excluding, "excl, excluding, exclusive, exclude, excluded, ex, before, without, pre"),
        (Term::Summary, "total, subtotal, sub, grand total, net, tax, gst, vat, discount, rounding, \
            cash, change, paid, tendered, balance, amount due"),
    ],
    ..WordTable::EMPTY
};

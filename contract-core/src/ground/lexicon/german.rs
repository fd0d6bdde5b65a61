//! German, as it is read in a source.

use pure_rust_locales::Locale as Table;

use super::term::{Coins, DayPart, Term, WordTable, easter, fixed, floating};
use crate::text::Unit::{Days, Hours, Minutes, Months, Seconds, Weeks, Years};

#[rustfmt::skip]
pub(super) static GERMAN: WordTable = WordTable {
    code: "de",
    calendar: Some(Table::de_DE),
    decimal_mark: Some(','),
    compounds_numbers: true,
    numbers: &[
        "null", "eins, ein, eine, einen, einem, einer", "zwei, zwo", "drei", "vier", "fünf", "sechs",
        "sieben", "acht", "neun", "zehn", "elf", "zwölf", "dreizehn", "vierzehn", "fünfzehn",
        "sechzehn", "siebzehn", "achtzehn", "neunzehn",
    ],
    tens: &["zwanzig", "dreißig", "vierzig", "fünfzig", "sechzig", "siebzig", "achtzig", "neunzig"],
    ordinals: &[
        "erste", "zweite", "dritte", "vierte", "fünfte", "sechste", "siebte, siebente", "achte",
        "neunte", "zehnte", "elfte", "zwölfte", "dreizehnte", "vierzehnte", "fünfzehnte",
        "sechzehnte", "siebzehnte", "achtzehnte", "neunzehnte", "zwanzigste",
    ],
    ordinal_endings: &["", "n", "r", "m", "s"],
    words: &[
        (Term::Plain, "ich, wir, sie, es, ist, sind, wird, werden, hat, haben, nicht, mit, bei, auf, aus, \
            zu, zurück, bitte, danke, hier, wie, was, auch, noch, nur, so, betrag, preis, rechnung, \
            guten morgen, am morgen, jeden morgen"),
        (Term::A, "ein, eine, einen, einem, einer"), (Term::The, "der, die, das, den, dem"), (Term::Of, "des, im, im jahr, im jahre"),
        (Term::And, "und"), (Term::Or, "oder"), (Term::To, "bis, bis zum"),

        (Term::Ordinal(30), "dreißigste"),
        (Term::Scale(2), "hundert"), (Term::Scale(3), "tausend, tsd"), (Term::Scale(6), "million, millionen"),
        (Term::Scale(9), "milliarde, milliarden"), (Term::Scale(12), "billion, billionen, bio"),
        (Term::About, "etwa, ungefähr, circa, rund"),
        (Term::Dozen, "dutzend"), (Term::Several, "einige, mehrere, paar"), (Term::Point, "komma"),
        (Term::Part(2), "halb, halbe, halben, halbes, halber"), (Term::Part(3), "drittel"),
        (Term::Part(4), "viertel"), (Term::Part(5), "fünftel"), (Term::Part(8), "achtel"),
        (Term::Part(10), "zehntel"), (Term::AndAHalf, "einhalb"), (Term::Quarters(6), "anderthalb"),
        (Term::Minus, "minus"), (Term::Percent, "prozent"),
        (Term::Currency(Coins::Usual), "euro, dollar, franken, pfund"), (Term::Coin(-2), "cent, ct, rappen"),
        (Term::Measure, "stück, stk, person, personen, erwachsene, kind, kinder"), (Term::Per, "pro, je"),

        (Term::Length(Seconds, 1), "sekunde, sekunden, sek"), (Term::Length(Minutes, 1), "minute, minuten"),
        (Term::Length(Hours, 1), "stunde, stunden, std"), (Term::Length(Days, 1), "tag, tage, tagen"),
        (Term::Length(Weeks, 1), "woche, wochen"), (Term::Length(Months, 1), "monat, monate, monaten, monats"),
        (Term::Length(Years, 1), "jahr, jahre, jahren, jahres"), (Term::Night, "nacht, nächte, nächten"),
        (Term::WorkingDay, "werktage, werktagen, arbeitstage, arbeitstagen"),
        (Term::Lasting, "dauer"), (Term::Filler, "weitere, volle, ganze"),

        (Term::Month(1), "jänner"), (Term::Month(3), "mrz"), (Term::Month(9), "sept"),
        (Term::Weekday(6), "sonnabend"), (Term::Weekend, "wochenende"),
        // After a weekday, "Morgen" is its morning and not tomorrow.
        (Term::Weekday(1), "montag morgen"), (Term::Weekday(2), "dienstag morgen"), (Term::Weekday(3), "mittwoch morgen"),
        (Term::Weekday(4), "donnerstag morgen"), (Term::Weekday(5), "freitag morgen"),
        (Term::Weekday(6), "samstag morgen"), (Term::Weekday(7), "sonntag morgen"),
        (Term::Numbered, "stock, etage, platz, mal, klasse"),
        (Term::Day(0), "heute, heute morgen, jetzt"), (Term::Day(1), "morgen"), (Term::Day(2), "übermorgen"),
        (Term::Day(-1), "gestern, gestern morgen"), (Term::Day(-2), "vorgestern"),
        (Term::Shift(0), "diese, diesen, dieser, dieses, diesem"),
        (Term::Shift(1), "nächste, nächsten, nächster, nächstes, kommende, kommenden, kommender"),
        (Term::Shift(2), "übernächste, übernächsten, übernächster, übernächstes"),
        (Term::Shift(-1), "letzte, letzten, letzter, letztes, vergangene, vergangenen, vorige, vorigen"),
        (Term::Last, "letzte, letzten, letzter"), (Term::End, "ende"), (Term::Start, "anfang"),
        (Term::On, "am, an, vom, zum, ab, bis, seit, den, für, datum"), (Term::For, "für"),
        (Term::In, "in, binnen, innerhalb, innerhalb von"), (Term::Back, "vor"), (Term::Later, "später"),
        (Term::From, "ab"), (Term::After, "nach"), (Term::Before, "vor"),
        (Term::Past, "seit, war, waren, hatte, wurde, wurden"),

        (Term::At, "um, gegen"), (Term::Clock, "uhr"),
        (Term::DayPart(DayPart::Morning), "morgens, früh, vormittag, vormittags, am morgen, heute morgen"),
        (Term::DayPart(DayPart::Midday), "mittag, mittags"),
        (Term::DayPart(DayPart::Afternoon), "nachmittag, nachmittags, am nachmittag"),
        (Term::DayPart(DayPart::Evening), "abend, abends, am abend, nacht, nachts"),
        (Term::Hour(24), "mitternacht"),
        (Term::MinutesPast, "nach"), (Term::MinutesTo, "vor"), (Term::HalfTo, "halb"),

        (fixed(1, 1), "neujahr"), (fixed(1, 6), "heilige drei könige, dreikönigstag"),
        (fixed(2, 14), "valentinstag"), (fixed(5, 1), "tag der arbeit"),
        (fixed(10, 3), "tag der deutschen einheit"), (fixed(10, 31), "reformationstag"),
        (fixed(11, 1), "allerheiligen"), (fixed(12, 6), "nikolaustag"), (fixed(12, 24), "heiligabend"),
        (fixed(12, 25), "weihnachten"), (fixed(12, 31), "silvester"),
        (floating(5, 2, 7, 0), "muttertag"), (floating(10, 1, 7, 0), "erntedankfest"),
        (easter(-48), "rosenmontag"), (easter(-46), "aschermittwoch"), (easter(-7), "palmsonntag"),
        (easter(-3), "gründonnerstag"), (easter(-2), "karfreitag"), (easter(-1), "karsamstag"),
        (easter(0), "ostern, ostersonntag"), (easter(1), "ostermontag"),
        (easter(39), "christi himmelfahrt, vatertag"), (easter(49), "pfingsten, pfingstsonntag"),
        (easter(50), "pfingstmontag"), (easter(60), "fronleichnam"),

        (Term::Sub, "zwischen"), (Term::Qualifier, "mwst, ust, netto, rabatt, menge"),
        (Term::Including, "inkl, mit"), (Term::Excluding, "ohne, exkl"),
        (Term::Summary, "summe, zwischensumme, gesamt, netto, mwst, bar, gegeben, rückgeld"),
    ],
    ..WordTable::EMPTY
};

//! French, as it is read in a source.

use pure_rust_locales::Locale as Table;

use super::term::{Coins, DayPart, Term, WordTable, easter, fixed};
use crate::text::Unit::{Days, Hours, Minutes, Months, Seconds, Weeks, Years};

#[rustfmt::skip]
pub(super) static FRENCH: WordTable = WordTable {
    code: "fr",
    calendar: Some(Table::fr_FR),
    decimal_mark: Some(','),
    numbers: &[
        "zéro", "un, une", "deux", "trois", "quatre", "cinq", "six", "sept", "huit", "neuf", "dix",
        "onze", "douze", "treize", "quatorze", "quinze", "seize", "dix sept", "dix huit", "dix neuf",
    ],
    tens: &["vingt", "trente", "quarante", "cinquante", "", "septante", "huitante, octante", "nonante"],
    ordinals: &["premier, première", "deuxième", "troisième", "quatrième", "cinquième"],
    words: &[
        (Term::Plain, "je, nous, vous, il, elle, est, sont, sera, pas, que, qui, avec, sur, en, ne, merci, \
            montant, prix, facture, au moins, du moins"),
        (Term::A, "un, une"), (Term::The, "le, la, les, l'"), (Term::Of, "de, du, d'"), (Term::And, "et"), (Term::Or, "ou"),
        (Term::To, "à, au, jusqu'au, jusqu'à"),

        (Term::Score(60), "soixante"), (Term::Score(80), "quatre vingt, quatre vingts"),
        (Term::OrdinalEnding, "er, re, ère, e, ème"),
        (Term::Scale(2), "cent, cents"), (Term::Scale(3), "mille"), (Term::Scale(6), "million, millions"),
        (Term::Scale(9), "milliard, milliards, md, mds"), (Term::Scale(12), "billion, billions"),
        (Term::About, "environ, à peu près"),
        (Term::Dozen, "douzaine, douzaines"), (Term::Several, "quelques, plusieurs"), (Term::Point, "virgule"),
        (Term::Part(2), "demi, demie"), (Term::Part(3), "tiers"), (Term::Part(4), "quart, quarts"),
        (Term::Minus, "moins"), (Term::Percent, "pour cent"),
        (Term::Currency(Coins::Usual), "euro, euros, dollar, dollars, franc, francs, livres"),
        (Term::Coin(-2), "centime, centimes, cents"), (Term::Measure, "pièce, pièces, personne, personnes, adulte, adultes, enfant, enfants, article, articles"),
        (Term::Per, "par"),

        (Term::Length(Seconds, 1), "seconde, secondes"), (Term::Length(Minutes, 1), "minute, minutes, mn"),
        (Term::Length(Hours, 1), "heure, heures"), (Term::Length(Days, 1), "jour, jours, journée, journées"),
        (Term::Length(Weeks, 1), "semaine, semaines"), (Term::Length(Months, 1), "mois"),
        (Term::Length(Years, 1), "an, ans, année, années"), (Term::Night, "nuit, nuits"),
        (Term::Lasting, "durée"), (Term::WorkingDay, "jours ouvrés, jours ouvrables"),

        (Term::Month(2), "fév"), (Term::Month(4), "avr"), (Term::Weekend, "week end, weekend"),
        (Term::Numbered, "étage, fois, arrondissement"),
        (Term::Day(0), "aujourd'hui, ce soir, ce matin, cet après midi, maintenant"),
        (Term::Day(1), "demain"), (Term::FollowingDay(1), "lendemain"), (Term::Day(2), "après demain"),
        (Term::Day(-1), "hier"), (Term::Day(-2), "avant hier"),
        (Term::Shift(0), "ce, cet, cette"), (Term::Shift(1), "prochain, prochaine, suivant, suivante"),
        (Term::Shift(-1), "dernier, dernière, passé, passée, précédent, précédente"),
        (Term::Last, "dernier"), (Term::End, "fin"), (Term::Start, "début"),
        (Term::On, "le, du, au, depuis, date"), (Term::For, "pour, pendant"), (Term::In, "dans, d'ici, sous"),
        (Term::Back, "il y a"), (Term::Later, "plus tard"), (Term::From, "à partir de, à partir du, à compter du"),
        (Term::After, "après"), (Term::Before, "avant"), (Term::Past, "depuis, était, été, avait"),

        (Term::At, "vers"), (Term::Clock, "heure, heures"),
        (Term::DayPart(DayPart::Morning), "matin, du matin, ce matin"),
        (Term::DayPart(DayPart::Afternoon), "après midi, de l'après midi, cet après midi"),
        (Term::DayPart(DayPart::Evening), "soir, du soir, ce soir"),
        (Term::Hour(12), "midi"), (Term::Hour(24), "minuit"),

        (fixed(1, 1), "jour de l'an, nouvel an"), (fixed(2, 14), "saint valentin"),
        (fixed(5, 1), "fête du travail"), (fixed(11, 1), "toussaint"), (fixed(12, 25), "noël"),
        (fixed(12, 31), "saint sylvestre"), (easter(0), "pâques"), (easter(1), "lundi de pâques"),
        (easter(49), "pentecôte"),

        (Term::Sub, "sous"), (Term::Qualifier, "tva, remise, articles"), (Term::Excluding, "ht, hors"),
        (Term::Summary, "total, sous, tva, remise, espèces, rendu"),
    ],
    ..WordTable::EMPTY
};

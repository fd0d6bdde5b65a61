//! Spanish, as it is read in a source.

use pure_rust_locales::Locale as Table;

use super::term::{Coins, DayPart, Term, WordTable, easter, fixed};
use crate::text::Unit::{Days, Hours, Minutes, Months, Seconds, Weeks, Years};

#[rustfmt::skip]
pub(super) static SPANISH: WordTable = WordTable {
    code: "es",
    calendar: Some(Table::es_ES),
    // Spain writes a comma, and Mexico a point.
    decimal_mark: None,
    numbers: &[
        "cero", "uno, un, una", "dos", "tres", "cuatro", "cinco", "seis", "siete", "ocho", "nueve",
        "diez", "once", "doce", "trece", "catorce", "quince", "dieciséis", "diecisiete", "dieciocho",
        "diecinueve", "veinte", "veintiuno, veintiún, veintiuna", "veintidós", "veintitrés",
        "veinticuatro", "veinticinco", "veintiséis", "veintisiete", "veintiocho", "veintinueve",
    ],
    tens: &["veinte", "treinta", "cuarenta", "cincuenta", "sesenta", "setenta", "ochenta", "noventa"],
    ordinals: &[
        "primero, primer, primera", "segundo, segunda", "tercero, tercer, tercera", "cuarto", "quinto",
        "sexto", "séptimo", "octavo", "noveno", "décimo",
    ],
    words: &[
        (Term::Plain, "yo, me, se, es, son, está, no, que, qué, por, con, su, mi, pero, gracias, precio, \
            factura, importe, al menos, lo menos, más o menos, la mañana, de mañana temprano"),
        (Term::A, "un, una"), (Term::The, "el, la, los, las, el día"), (Term::Of, "de, del, del año"), (Term::And, "y"),
        (Term::Or, "o"), (Term::To, "a, al, hasta"), (Term::With, "con"),

        (Term::Number(100), "cien, ciento"), (Term::Number(200), "doscientos, doscientas"),
        (Term::Number(300), "trescientos, trescientas"), (Term::Number(400), "cuatrocientos, cuatrocientas"),
        (Term::Number(500), "quinientos, quinientas"), (Term::Number(600), "seiscientos, seiscientas"),
        (Term::Number(700), "setecientos, setecientas"), (Term::Number(800), "ochocientos, ochocientas"),
        (Term::Number(900), "novecientos, novecientas"),
        (Term::OrdinalEnding, "o, ro, do, to, mo, vo, er"),
        (Term::Scale(3), "mil"), (Term::Scale(6), "millón, millones"), (Term::Scale(9), "millardo, millardos"),
        (Term::Scale(12), "billón, billones"), (Term::Scale(18), "trillón, trillones"),
        (Term::About, "unos, unas, aproximadamente"),
        (Term::Dozen, "docena, docenas"), (Term::Several, "varios, varias, unos cuantos"),
        (Term::Point, "coma, punto"),
        (Term::Part(2), "medio, media"), (Term::Part(3), "tercio, tercios"), (Term::Part(4), "cuarto, cuartos"),
        (Term::Minus, "menos"), (Term::Percent, "por ciento"),
        (Term::Currency(Coins::Usual), "euro, euros, dólar, dólares, peso, pesos, libras, soles, \
            quetzales, bolivianos, bolívares, lempiras, córdobas, colones, balboas, m.n."),
        (Term::Coin(-2), "céntimo, céntimos, centavo, centavos"),
        (Term::Measure, "unidad, unidades, uds, persona, personas, adulto, adultos, niño, niños, artículos"), (Term::Per, "por, cada"),

        (Term::Length(Seconds, 1), "segundo, segundos, seg"), (Term::Length(Minutes, 1), "minuto, minutos"),
        (Term::Length(Hours, 1), "hora, horas"), (Term::Length(Days, 1), "día, días"),
        (Term::Length(Weeks, 1), "semana, semanas"), (Term::Length(Months, 1), "mes, meses"),
        (Term::Length(Years, 1), "año, años"), (Term::Night, "noche, noches"),
        (Term::Lasting, "duración"), (Term::WorkingDay, "días hábiles, días laborables"),

        (Term::Month(9), "setiembre, sept"), (Term::Weekend, "fin de semana"),
        (Term::Numbered, "piso, planta, vez"),
        (Term::Day(0), "hoy, ahora, esta mañana, esta tarde, esta noche"), (Term::Day(1), "mañana"),
        (Term::FollowingDay(1), "día siguiente"), (Term::Day(2), "pasado mañana"), (Term::Day(-1), "ayer, anoche"),
        (Term::Day(-2), "anteayer, antier, antes de ayer"),
        (Term::Shift(0), "este, esta"), (Term::Shift(1), "próximo, próxima, siguiente, que viene"),
        (Term::Shift(-1), "pasado, pasada, anterior"),
        (Term::Last, "último"), (Term::End, "fin, final, finales"), (Term::Start, "principio, principios"),
        (Term::On, "el, del, al, el día, desde, hasta, fecha"), (Term::For, "por, durante, para"),
        (Term::In, "en, dentro de"), (Term::Back, "hace"), (Term::Ago, "atrás"),
        (Term::Later, "después, más tarde"), (Term::From, "a partir de, a partir del, desde"),
        (Term::After, "después de, después del"), (Term::Before, "antes de, antes del"),
        (Term::Past, "desde, fue, era, estaba, estuve"),

        (Term::At, "a las, a la, las, sobre las"), (Term::Clock, "en punto"),
        (Term::DayPart(DayPart::Early), "de la madrugada"),
        (Term::DayPart(DayPart::Morning), "de la mañana, por la mañana, esta mañana"),
        (Term::DayPart(DayPart::Afternoon), "de la tarde, por la tarde, esta tarde"),
        (Term::DayPart(DayPart::Evening), "de la noche, por la noche, esta noche"),
        (Term::Hour(12), "mediodía"), (Term::Hour(24), "medianoche"),

        (fixed(1, 1), "año nuevo"), (fixed(1, 6), "día de reyes"), (fixed(2, 14), "san valentín"),
        (fixed(12, 24), "nochebuena"), (fixed(12, 25), "navidad"), (fixed(12, 31), "nochevieja"),
        (easter(-2), "viernes santo"), (easter(0), "pascua"),

        (Term::Sub, "sub"), (Term::Qualifier, "iva, descuento, artículos"), (Term::Including, "con"), (Term::Excluding, "sin"),
        (Term::Summary, "total, subtotal, iva, descuento, efectivo, cambio"),
    ],
    ..WordTable::EMPTY
};

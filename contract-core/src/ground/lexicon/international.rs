//! Signs, codes and abbreviations that are read in every source.

use super::term::{Coins, Term, WordTable};
use crate::text::Unit;

#[rustfmt::skip]
pub(super) static INTERNATIONAL: WordTable = WordTable {
    words: &[
        (Term::To, "-, ~, 〜, —"),
        (Term::And, "&"),
        (Term::OrdinalEnding, "°"),
        (Term::Quarters(1), "¼"), (Term::Quarters(2), "½"), (Term::Quarters(3), "¾"),
        (Term::Percent, "%, ‰"),
        (Term::Times, "x, ×"),
        (Term::Odd, "+"),
        (Term::Per, "/"),
        (Term::Minus, "△, ▲"),
        // Scales of other languages, so that the digits before them prove nothing by themselves.
        (Term::Scale(3), "ribu, rb, tys, тыс, tusen, duizend, mila, nghìn, 천"),
        (Term::Scale(4), "만"),
        (Term::Scale(6), "mln, mio, juta, jt, млн, miljoen, miljoner, milione, milioni, milhão, \
            milhões, milyon, triệu, 백만"),
        (Term::Scale(8), "억"),
        (Term::Scale(9), "mld, mrd, млрд, miliar, milyar, miljard, miljarder, miliardo, miliardi, \
            bilhão, bilhões, tỷ"),
        (Term::ShortScale(3), "k"), (Term::ShortScale(6), "m, mm"), (Term::ShortScale(9), "b"),
        (Term::MoneyScale(12), "t"), (Term::RupeeScale(5), "l"), (Term::RupeeScale(7), "cr"), (Term::Rupee, "₹, rs, inr"),
        (Term::ScaledCurrency(3), "keur, teur, kusd, tusd, kchf, tchf, ksek, tsek, knok, tkr"),
        (Term::ScaledCurrency(6), "meur, musd, mgbp, mchf, msek, mnok, mdkk, maud, mcad, mkr"),
        (Term::Currency(Coins::AfterPoint), "$, £, ₹, ¥, ฿, ₱, ₪, us$, u$d, usd$, a$, au$, c$, ca$, \
            can$, hk$, nz$, s$, nt$, usd, gbp, cny, rmb, inr, chf, cad, aud, nzd, hkd, sgd, twd, \
            myr, rm, thb, php, mxn, aed, sar, qar, ils, egp, ngn, kes, pkr, bdt, lkr, rs, kwd, kd, \
            bhd, omr, jod, tnd, btc"),
        (Term::Currency(Coins::Usual), "€, ₽, ₺, ₴, ₦, ₡, ₾, ₸, r$, eur, sek, nok, dkk, pln, czk, \
            ron, bgn, rub, uah, brl, ars, zar, kr, zł, zl, kč, lei, tl, r, q, fr, руб, р, грн, лв"),
        (Term::Currency(Coins::Unused), "₫, đ, ₩, ₭, ₲, 원, rp, idr, vnd, krw, jpy, clp, cop, pyg, huf, \
            isk, irr, rupiah, تومان, ریال"),
        (Term::Coin(-2), "¢"),
        (Term::Measure, "kg, kgs, g, gr, gm, mg, t, lb, lbs, oz, km, m, cm, mm, mi, ft, l, ltr, ml, cl, \
            ms, kb, mb, gb, tb, hz, khz, mhz, ghz, w, kw, kwh, mw, v, mah, pc, pcs, pk, ea, px, pt, \
            mph, kph, rpm, dpi, ppm, psi, fps, bps, kcal, sqm, sqft, pax"),
        (Term::ShortLength(Unit::Seconds), "s"), (Term::ShortLength(Unit::Minutes), "m"),
        (Term::ShortLength(Unit::Days), "d"), (Term::ShortLength(Unit::Weeks), "w"),
        (Term::ShortLength(Unit::Years), "y"),
        (Term::Length(Unit::Minutes, 1), "min"), (Term::Length(Unit::Hours, 1), "h"),
        (Term::Clock, "h"), (Term::MinuteMark, "min"), (Term::At, "@"), (Term::Utc, "z, utc, gmt"),
        // Korean dates have the same order as Chinese ones.
        (Term::YearMark, "년"), (Term::MonthMark, "월"), (Term::DayMark, "일"),
    ],
    ..WordTable::EMPTY
};

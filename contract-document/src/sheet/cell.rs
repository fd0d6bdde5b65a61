//! A workbook's cell as a person sees it.

use calamine::{DataRef, NumberFormat};
use ssfmt::{DateSystem, FormatOptions};

/// Formats from this id on are written out in the file. The others depend on the reader's country.
const FIRST_CUSTOM: u32 = 164;

/// Excel allows no longer format.
const LONGEST_FORMAT: usize = 255;

pub(super) fn shown(
    value: &DataRef<'_>,
    format: Option<&NumberFormat>,
    date_system: DateSystem,
) -> String {
    let formatted = |number: f64| {
        let options = FormatOptions { date_system, ..FormatOptions::default() };
        let text =
            code(format?, number).and_then(|code| ssfmt::format(number, code, &options).ok())?;
        Some(text.trim().to_owned())
    };
    match value {
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => formatted(*number).unwrap_or_else(|| general(*number)),
        DataRef::DateTime(date) => {
            formatted(date.as_f64()).unwrap_or_else(|| general(date.as_f64()))
        }
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

/// Where a date's order depends on the country, it is ISO 8601, which has one reading.
fn code(format: &NumberFormat, number: f64) -> Option<&str> {
    let own = format.format_code.as_str();
    match format.format_id.unwrap_or(FIRST_CUSTOM) {
        _ if !number.is_finite() => None,
        14 | 27..=31 | 36 | 50..=54 | 57 | 58 => Some("yyyy-mm-dd"),
        22 => Some("yyyy-mm-dd hh:mm"),
        32..=35 | 55 | 56 => Some("hh:mm:ss"),
        // Their currency is the reader's too.
        5 | 6 | 41 | 42 => Some("#,##0"),
        7 | 8 | 43 | 44 => Some("#,##0.00"),
        _ if own.eq_ignore_ascii_case("general") || own == "@" || own.len() > LONGEST_FORMAT => {
            None
        }
        _ => Some(own).filter(|code| !code.is_empty()),
    }
}

/// With Excel's fifteen digits, so that 0.1 + 0.2 is 0.3, and with no exponent in a long id.
fn general(number: f64) -> String {
    format!("{number:.14e}").parse::<f64>().unwrap_or(number).to_string()
}

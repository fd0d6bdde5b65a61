//! Reads the values of flags.

use std::time::Duration;

use contract_client::Prices;
use contract_core::Value;

pub(crate) fn amount(text: &str) -> Result<f64, &'static str> {
    let amount =
        text.trim().parse::<f64>().ok().filter(|amount| amount.is_finite() && *amount >= 0.0);
    amount.ok_or("write a number with a decimal point and no currency, such as 2.50")
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = amount(text).map_err(|_| "write a number of seconds, such as 30 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// From 0 to 1, or in percent with its sign.
pub(crate) fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |it| (it, 100.0));
    let share = number.trim().parse::<f64>().ok().map(|number| number / whole);
    share.filter(|share| (0.0..=1.0).contains(share)).ok_or("write a share such as 0.85 or 85%")
}

pub(crate) fn bytes(text: &str) -> Result<usize, &'static str> {
    const FORM: &str =
        "write a whole number of bytes, or of KiB, MiB, GiB, kB, MB or GB, such as 64MiB";
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit: usize = match text[number.len()..].to_ascii_lowercase().as_str() {
        "" | "b" => 1,
        "kib" => 1 << 10,
        "mib" => 1 << 20,
        "gib" => 1 << 30,
        "kb" => 1_000,
        "mb" => 1_000_000,
        "gb" => 1_000_000_000,
        _ => return Err(FORM),
    };
    number.trim_end().parse().map(|count| unit.saturating_mul(count)).map_err(|_| FORM)
}

/// Each price has a name, since `2,5,10` could be two prices with a decimal comma, or three.
pub(crate) fn prices(text: &str) -> Result<Prices, &'static str> {
    const FORM: &str = "write input=PRICE,output=PRICE, and maybe cached=PRICE and cache-write=PRICE, \
        such as input=2.5,output=10";
    const NAMES: [&str; 4] = ["input", "output", "cached", "cache-write"];
    let mut given = [None; NAMES.len()];
    for pair in text.split(',') {
        let (name, price) = pair.split_once('=').ok_or(FORM)?;
        let place = NAMES.iter().position(|known| *known == name.trim()).ok_or(FORM)?;
        if given[place].replace(amount(price)?).is_some() {
            return Err("give each price once");
        }
    }
    let [Some(input), Some(output), cached, cache_write] = given else { return Err(FORM) };
    let prices = Prices::per_million(input, output);
    Ok(prices.cached(cached.unwrap_or(input)).cache_write(cache_write.unwrap_or(input)))
}

pub(crate) fn object(text: &str) -> Result<Value, &'static str> {
    let object = serde_json::from_str(text).ok().filter(Value::is_object);
    object.ok_or(r#"write a JSON object, such as '{"seed": 1}'"#)
}

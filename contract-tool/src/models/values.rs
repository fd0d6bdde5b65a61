//! Reads the values of the model flags.

use std::time::Duration;

use contract_client::Prices;
use contract_core::Value;

pub(super) fn amount(text: &str) -> Result<f64, &'static str> {
    let amount =
        text.trim().parse::<f64>().ok().filter(|amount| amount.is_finite() && *amount >= 0.0);
    amount.ok_or("write a number with a decimal point and no currency, such as 2.50")
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = amount(text).map_err(|_| "write a number of seconds, such as 30 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// Each price has a name, since `2,5,10` could be two prices with a decimal comma, or three.
pub(super) fn prices(text: &str) -> Result<Prices, &'static str> {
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

pub(super) fn object(text: &str) -> Result<Value, &'static str> {
    let object = serde_json::from_str(text).ok().filter(Value::is_object);
    object.ok_or(r#"write a JSON object, such as '{"seed": 1}'"#)
}

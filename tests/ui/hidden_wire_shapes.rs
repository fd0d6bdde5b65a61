use contract_core::Contract;
use serde::Deserialize;

mod ts_seconds {
    pub use serde::Deserialize;

    pub fn deserialize<'de, D: serde::Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<T, D::Error> {
        T::deserialize(from)
    }
}

use {ts_seconds as custom, ts_seconds as rfc3339, ts_seconds as ts_milliseconds_option};

#[derive(Deserialize, Contract)]
struct Times {
    #[serde(with = "ts_seconds")]
    created: i64,
    #[serde(with = "ts_milliseconds_option")]
    changed: Option<i64>,
    #[serde(with = "rfc3339")]
    due: String,
    #[serde(with = "custom")]
    other: u8,
}

fn main() {}

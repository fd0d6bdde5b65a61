use contract_core::Contract;
use serde::Deserialize;

#[derive(Deserialize, Contract)]
struct Ticket {
    title: String,
    #[serde(rename = "title")]
    heading: String,
}

#[derive(Deserialize, Contract)]
#[serde(rename_all = "lowercase")]
enum Unit {
    Mb,
    MB,
}

fn main() {}

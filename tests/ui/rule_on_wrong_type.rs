use contract_core::Contract;
use serde::Deserialize;

type Count = u32;

#[derive(Deserialize, Contract)]
struct Ticket {
    #[contract(non_empty)]
    days: Count,
    #[contract(range(min = 1))]
    title: String,
    #[contract(email)]
    watchers: Vec<String>,
    #[contract(not_past)]
    due: String,
    #[contract(grounded)]
    urgent: bool,
}

fn main() {}

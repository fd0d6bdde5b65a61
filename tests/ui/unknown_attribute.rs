use contract_core::Contract;
use serde::Deserialize;

#[derive(Deserialize, Contract)]
struct Ticket {
    #[contract(not_empty)]
    title: String,
    #[contract(length(maximum = 3))]
    code: String,
}

fn main() {}

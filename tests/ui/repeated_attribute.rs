use contract_core::Contract;
use serde::Deserialize;

#[derive(Deserialize, Contract)]
struct Ticket {
    #[contract(non_empty)]
    #[contract(non_empty)]
    title: String,
    #[contract(range(min = 1, exclusive_min = 0))]
    days: u8,
}

fn main() {}

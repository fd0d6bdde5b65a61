use contract_core::Contract;
use serde::Deserialize;

const LEAST: u8 = 30;

#[derive(Deserialize, Contract)]
struct Ticket {
    #[contract(range(min = LEAST, max = 1))]
    days: u8,
    #[contract(length(min = 5, max = 2))]
    title: String,
}

fn main() {}

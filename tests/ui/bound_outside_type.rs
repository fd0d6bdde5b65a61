use contract_core::Contract;
use serde::Deserialize;

#[derive(Deserialize, Contract)]
struct Ticket {
    #[contract(range(max = 300))]
    days: Option<u8>,
    #[contract(range(min = 0.5))]
    hours: u32,
}

fn main() {}

use contract_core::Contract;
use serde::Deserialize;

#[derive(Deserialize)]
struct Owner;

#[derive(Deserialize, Contract)]
struct Ticket {
    owner: Option<Owner>,
}

fn main() {}

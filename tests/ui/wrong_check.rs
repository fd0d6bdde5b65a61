use contract_core::Contract;
use serde::Deserialize;

fn is_even(_: &u8) -> Result<(), String> {
    Ok(())
}

#[derive(Deserialize, Contract)]
struct Ticket {
    #[contract(check = is_even)]
    title: String,
}

fn main() {}

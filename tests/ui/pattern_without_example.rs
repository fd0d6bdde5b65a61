use contract_core::Contract;
use serde::Deserialize;

#[derive(Deserialize, Contract)]
struct Ticket {
    #[contract(pattern = r"^T-\d+$")]
    code: String,
}

fn main() {}

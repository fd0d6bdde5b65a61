use contract_core::Contract;
use serde::Deserialize;

#[derive(Deserialize, Contract)]
struct Ticket {
    #[contract(pattern = "^(a", example = "a")]
    unclosed: String,
    #[contract(pattern = "a(?=b)", example = "ab")]
    lookahead: String,
}

fn main() {}

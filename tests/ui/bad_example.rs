use contract_core::Contract;
use serde::Deserialize;

#[derive(Deserialize, Contract)]
enum Priority {
    Low,
    High,
}

#[derive(Deserialize, Contract)]
struct Ticket {
    #[contract(length(max = 3), example = "too long")]
    title: String,
    #[contract(range(max = 30), example = 31)]
    days: u8,
    #[contract(example = "seven")]
    hours: u8,
    #[contract(iso_date, example = "2027-02-30")]
    due: String,
    #[contract(pattern = r"^T-\d+$", example = "X-1")]
    code: String,
    #[contract(example = "low")]
    priority: Priority,
}

fn main() {}

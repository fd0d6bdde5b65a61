use contract_core::Contract;
use serde::Deserialize;

#[derive(Deserialize, Contract)]
struct Booking {
    #[contract(near = "Total")]
    total: f64,
    #[contract(near(Tax))]
    tax: f64,
    #[contract(near("Tip", " "))]
    tip: f64,
    #[contract(unit = "min")]
    length: u32,
}

#[derive(Deserialize, Contract)]
struct Call {
    #[contract(unit = "minutes")]
    length: String,
}

fn main() {}

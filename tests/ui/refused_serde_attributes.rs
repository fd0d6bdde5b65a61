use contract_core::Contract;
use serde::Deserialize;

#[derive(Deserialize, Contract)]
struct Hidden {
    #[serde(deserialize_with = "Deserialize::deserialize")]
    count: u8,
    #[serde(skip)]
    #[contract(non_empty)]
    cache: String,
}

#[derive(Deserialize, Contract)]
#[serde(tag = "type")]
struct Tagged {
    #[serde(flatten)]
    hidden: Option<Hidden>,
}

#[derive(Deserialize, Contract)]
#[serde(untagged)]
enum Tree {
    Leaf(u8),
    Branch(Vec<Tree>),
}

#[derive(Deserialize, Contract)]
struct Borrowed<'a> {
    title: &'a str,
}

fn main() {}

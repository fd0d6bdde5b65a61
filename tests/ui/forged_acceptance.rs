use contract_core::{Accepted, Contract};

fn main() {
    let mut accepted = u8::from_reply("1").unwrap();
    *accepted = 2;
    let _ = Accepted::<u8>::default();
}

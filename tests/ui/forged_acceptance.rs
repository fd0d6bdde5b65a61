use contract_core::Accepted;

fn edit(accepted: &mut Accepted<u8>) {
    **accepted = 2;
}

fn main() {
    let _ = Accepted::<u8>::default();
}

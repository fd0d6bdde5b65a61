/// With only failing cases, trybuild runs `cargo check`, under which each error must show.
#[test]
fn a_wrong_contract_does_not_compile() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("ui/*.rs");
    if cfg!(feature = "gate") {
        cases.compile_fail("ui/gate/*.rs");
    }
}

use contract_core::Contract;
use contract_gate::Gate;

async fn propose(gate: &Gate<u8>) {
    let _ = gate.propose(&7_u8, "agent", "plain").await;
    let fallback = u8::from_reply("seven").map_or(7, |accepted| accepted.into_inner());
    let _ = gate.propose(&fallback, "agent", "fallback").await;
}

fn main() {}

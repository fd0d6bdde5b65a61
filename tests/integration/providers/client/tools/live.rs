//! With `granite-350m` on loopback: llama.cpp at `CONTRACT_TOOL_MODEL_URL`, and Ollama at
//! `CONTRACT_OLLAMA_URL`.

use std::ops::ControlFlow;

use contract_client::Client;
use contract_core::Toolbox;

use crate::conversations::{A17, LookUp, Reached, asking};
use crate::support::setting;

fn clients() -> [Client; 3] {
    let ollama = || Client::new("ollama/granite-350m").unwrap();
    [
        Client::new("llamacpp/local").unwrap().base_url(setting("CONTRACT_TOOL_MODEL_URL")),
        ollama().base_url(setting("CONTRACT_OLLAMA_URL")),
        ollama().base_url(setting("CONTRACT_OLLAMA_URL") + "/v1"),
    ]
}

fn tools(reached: &Reached) -> Toolbox<'static> {
    let tool = reached
        .tool(contract_core::Guard::<LookUp>::new(), contract_core::json!({"status": "shipped"}));
    Toolbox::new().with(tool).output_tokens(200, 200).steps(4)
}

/// So small a model may go on badly, but every server must take each request.
#[tokio::test]
#[ignore = "needs a model"]
async fn a_call_runs_and_its_result_goes_back_whole_and_streamed() {
    for (client, is_streamed) in
        clients().into_iter().flat_map(|it| [(it.clone(), false), (it, true)])
    {
        let (reached, mut chat) = (Reached::default(), asking("Look up order A-17."));
        let outcome = if is_streamed {
            client.run_streamed(&mut chat, &tools(&reached), |_, _| ControlFlow::Continue(())).await
        } else {
            client.run(&mut chat, &tools(&reached)).await
        };
        let replies = outcome.map_or_else(
            |failure| {
                assert!(contract_client::Error::of(&failure).is_none(), "{failure}");
                failure.attempts().len()
            },
            |turn| turn.attempts().len(),
        );
        assert!(
            replies > 1 && reached.all().first().is_some_and(|it| it == A17),
            "{client:?}: {:?}",
            reached.all()
        );
    }
}

//! `Enforced` inside axum and rmcp.

use contract_core::{Contract, Enforced, json};
use contract_examples::contracts::Ticket;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::CallToolRequestParams;
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};

use super::types::Folder;

#[derive(Clone)]
struct Desk;

#[tool_router]
impl Desk {
    #[tool(description = "Opens a ticket")]
    #[expect(clippy::unused_self, reason = "rmcp calls a tool as a method")]
    fn open(&self, Parameters(ticket): Parameters<Enforced<Ticket>>) -> String {
        format!("opened {}", ticket.title)
    }
}

#[tool_handler]
impl ServerHandler for Desk {}

#[tokio::test]
async fn an_rmcp_tool_publishes_the_schema_and_reports_every_fault() {
    let (near, far) = tokio::io::duplex(1 << 16);
    tokio::spawn(async { Desk.serve(far).await.unwrap().waiting().await });
    let client = ().serve(near).await.unwrap();
    let tools = client.list_all_tools().await.unwrap();
    assert_eq!(tools[0].input_schema["properties"], Ticket::schema().as_value()["properties"]);
    let call = async |arguments: serde_json::Value| {
        format!(
            "{:?}",
            client
                .call_tool(
                    CallToolRequestParams::new("open")
                        .with_arguments(arguments.as_object().unwrap().clone())
                )
                .await
        )
    };
    assert!(call(Ticket::example()).await.contains("opened <title>"));
    let refusal = call(json!({"title": " ", "priority": "urgent", "due_date": "soon"})).await;
    assert!(
        ["/title", "/priority", "/due_date"].iter().all(|path| refusal.contains(path)),
        "{refusal}"
    );
}

#[test]
fn axum_refuses_a_body_with_every_fault() {
    let refusal = axum::Json::<Enforced<Ticket>>::from_bytes(
        br#"{"title": "a", "title": "b", "priority": 1}"#,
    )
    .unwrap_err();
    assert_eq!(refusal.status(), 422);
    assert!(
        ["/title", "/priority", "/due_date"].iter().all(|path| refusal.body_text().contains(path)),
        "{refusal}"
    );
    let ticket =
        axum::Json::<Enforced<Ticket>>::from_bytes(Ticket::example().to_string().as_bytes())
            .unwrap();
    assert_eq!(serde_json::to_value(&ticket.0).unwrap(), Ticket::example());
}

#[test]
fn a_recursive_contract_stands_inside_another_types_schema() {
    #[derive(schemars::JsonSchema)]
    struct Outer {
        folder: Enforced<Folder>,
    }
    let peer = jsonschema::validator_for(schemars::schema_for!(Outer).as_value()).unwrap();
    let nested = |name| {
        json!({"folder": {
            "name": "a",
            "entries": [{"kind": "Folder", "name": name, "entries": []}],
        }})
    };
    assert_eq!((peer.is_valid(&nested("b")), peer.is_valid(&nested(""))), (true, false));
}

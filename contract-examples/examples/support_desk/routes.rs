//! The service's routes. A real one would authenticate each caller, and show a customer only their
//! own orders.

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use contract_core::{Conversation, Value, json};
use contract_gate::{ErrorKind, Filter, Judgement};
use serde::Deserialize;

use crate::Trouble;
use crate::desk::{Desk, INSTRUCTIONS};
use crate::shop::Saved;

pub fn router(desk: Desk) -> Router {
    Router::new()
        .route("/conversations/{id}", post(talk))
        .route("/approvals", get(list_approvals))
        .route("/approvals/{id}", post(decide))
        .route("/orders/{number}", get(show_order))
        .with_state(desk)
}

type Answer = Result<Json<Value>, Refusal>;

struct Refusal(StatusCode, String);

impl<E: Into<Trouble>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(StatusCode::INTERNAL_SERVER_ERROR, error.into().to_string())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(json!({"error": self.1}))).into_response()
    }
}

fn absent(what: &str) -> Refusal {
    Refusal(StatusCode::NOT_FOUND, format!("there is no such {what}"))
}

#[derive(Deserialize)]
struct Words {
    /// Without it, the conversation goes on from where it paused or failed.
    text: Option<String>,
}

async fn talk(
    State(desk): State<Desk>,
    Path(id): Path<String>,
    Json(words): Json<Words>,
) -> Answer {
    let text = words.text.filter(|text| !text.trim().is_empty());
    // With an id of our own, a request that is sent again after a crash finds its earlier refund.
    let new = || Saved { chat: Conversation::new(INSTRUCTIONS).with_id(&id), revision: 0 };
    let saved = desk.shop.load(&id).await?.or_else(|| text.is_some().then(new));
    let mut saved = saved.ok_or_else(|| absent("conversation; begin it with a \"text\""))?;
    if let Some(text) = text {
        saved.chat.user(text);
    }
    go_on(&desk, saved).await.map(Json)
}

async fn go_on(desk: &Desk, mut saved: Saved) -> Result<Value, Refusal> {
    let outcome = desk.take_turn(&mut saved.chat).await;
    // Also after a failure, since the conversation holds the results of the calls that ran.
    if !desk.shop.save(&saved).await? {
        return Err(Refusal(StatusCode::CONFLICT, "the conversation has changed meanwhile".into()));
    }
    let turn = outcome.map_err(|failure| Refusal(StatusCode::BAD_GATEWAY, failure.to_string()))?;
    Ok(json!({"reply": turn.text(), "waiting": saved.chat.waiting()}))
}

async fn list_approvals(State(desk): State<Desk>) -> Answer {
    let pending = Filter::new().state(contract_gate::State::Pending);
    Ok(Json(json!(desk.gate.store().list(&pending).await?.records())))
}

#[derive(Deserialize)]
struct Verdict {
    person: String,
    /// From the list of approvals. It stands for the very refund that the person saw.
    digest: String,
    approve: bool,
}

async fn decide(
    State(desk): State<Desk>,
    Path(id): Path<String>,
    Json(verdict): Json<Verdict>,
) -> Answer {
    let judgement = if verdict.approve { Judgement::approve() } else { Judgement::decline() };
    let judged = desk.gate.judge(&id, &verdict.digest, &verdict.person, &judgement).await;
    let record = judged.map_err(|error| {
        let status = match error.kind() {
            ErrorKind::NotFound => StatusCode::NOT_FOUND,
            ErrorKind::NotAnApprover => StatusCode::FORBIDDEN,
            ErrorKind::WrongState | ErrorKind::WrongDigest => StatusCode::CONFLICT,
            ErrorKind::Argument => StatusCode::BAD_REQUEST,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Refusal(status, error.to_string())
    })?;
    // The key is the conversation's id and two further parts.
    let conversation = record.key().rsplitn(3, '/').last().unwrap_or_default();
    let mut answer = match desk.shop.load(conversation).await? {
        Some(saved) => go_on(&desk, saved).await?,
        None => json!({}),
    };
    (answer["state"], answer["conversation"]) = (json!(record.state()), conversation.into());
    Ok(Json(answer))
}

async fn show_order(State(desk): State<Desk>, Path(number): Path<String>) -> Answer {
    Ok(Json(json!(desk.shop.order(&number).await?.ok_or_else(|| absent("order"))?)))
}

//! A model that answers from a script.

use std::collections::VecDeque;
use std::error::Error;
use std::future::{Ready, ready};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::extract::{IntoResponse, Lineup, Model, Request, Response};
use crate::ground::Picture;
use crate::outcome::Purpose;
use crate::tell::Dialect;

/// A [`Model`] that gives its replies in order, and keeps the requests. Pass a reference to it, to
/// the blocking or the async driver. Past the end of its script, a call fails. It takes pictures and tools, and a
/// [`ToolCall`](crate::ToolCall) is one of its replies.
///
/// ```
/// use contract_core::testing::ScriptedModel;
/// use contract_core::{Extractor, FailureKind};
///
/// let model = ScriptedModel::new(["[300]"]).then(Err::<&str, _>("connection reset"));
/// let failure = Extractor::<Vec<u8>>::default().extract(&model, "Seat 3").unwrap_err();
/// assert_eq!(failure.kind(), FailureKind::Transport);
/// assert!(model.requests()[1].messages()[3].content().contains("from 0 to 255"));
/// ```
#[derive(Debug, Default)]
pub struct ScriptedModel(Mutex<Script>);

#[derive(Debug, Default)]
struct Script {
    responses: VecDeque<ScriptedResponse>,
    requests: Vec<Request>,
}

impl ScriptedModel {
    /// A model with these replies.
    pub fn new(replies: impl IntoIterator<Item: IntoResponse>) -> Self {
        replies.into_iter().fold(Self::default(), Self::then)
    }

    /// Adds a reply, or an error.
    #[must_use]
    pub fn then(self, reply: impl IntoResponse) -> Self {
        self.script().responses.push_back(ScriptedResponse(reply.into_response()));
        self
    }

    /// Every request so far.
    pub fn requests(&self) -> Vec<Request> {
        self.script().requests.clone()
    }

    fn script(&self) -> MutexGuard<'_, Script> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Model for &ScriptedModel {
    type Output = ScriptedResponse;

    fn complete(&mut self, request: Request) -> ScriptedResponse {
        let mut script = self.script();
        script.requests.push(request);
        script
            .responses
            .pop_front()
            .unwrap_or_else(|| ScriptedResponse(Err("the scripted model has no reply left".into())))
    }

    fn tool_lineup(&self) -> Result<Option<Lineup>, Box<dyn Error + Send + Sync>> {
        Ok(Some(Dialect::JsonMode.into()))
    }

    fn check_picture(&self, _: &Picture, _: Purpose) -> Result<(), Box<dyn Error + Send + Sync>> {
        Ok(())
    }
}

/// The response of a [`ScriptedModel`]. It is also a future, so the async driver can await it.
#[derive(Debug)]
pub struct ScriptedResponse(Result<Response, Box<dyn Error + Send + Sync>>);

impl IntoResponse for ScriptedResponse {
    fn into_response(self) -> Result<Response, Box<dyn Error + Send + Sync>> {
        self.0
    }
}

impl IntoFuture for ScriptedResponse {
    type Output = Self;
    type IntoFuture = Ready<Self>;

    fn into_future(self) -> Ready<Self> {
        ready(self)
    }
}

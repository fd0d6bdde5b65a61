//! One HTTP call, through genai.

use std::ops::ControlFlow;
use std::sync::Arc;

use contract_core::{Request, Response, Role};
use futures::StreamExt;
use futures::channel::mpsc;
use genai::adapter::AdapterKind;
use genai::chat::{ChatMessage, ChatOptions, ChatRequest};
use genai::resolver::{AuthData, Endpoint};
use genai::{ModelIden, ServiceTarget, webc};
use reqwest::Url;
use serde_json::Value;
use tokio::time::timeout;

use crate::client::Client;
use crate::complaint::{self, Discretion};
use crate::provider::Protocol;
use crate::reading::Reading;
use crate::{Error, ErrorKind, backoff, body};

const ANTHROPIC_VERSION: &str = "2026-10-21";

pub(crate) fn connect() -> Result<Arc<genai::Client>, Error> {
    let unable = |error: &dyn std::error::Error| {
        Error::setup(format!("no HTTP client could be made: {}", root_cause(error)))
    };
    // A redirect would take the key to another host.
    let http = reqwest::Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .build()
        .map_err(|error| unable(&error))?;
    genai::Client::builder()
        .with_reqwest(http)
        .build()
        .map(Arc::new)
        .map_err(|error| unable(&error))
}

/// All that the calls of one extraction share.
pub(crate) struct Route<'a> {
    pub(crate) client: &'a Client,
    pub(crate) base_url: Url,
    pub(crate) key: Option<String>,
    pub(crate) format: Value,
    pub(crate) is_sensitive: bool,
}

impl Route<'_> {
    pub(crate) async fn call(&self, request: &Request) -> Result<Response, Error> {
        let (target, chat, options) = self.prepare(request, false);
        let options = options.with_capture_raw_body(true);
        let outcome =
            timeout(self.client.timeout, self.client.http.exec_chat(target, chat, Some(&options)))
                .await
                .map_err(|_| self.timed_out())?;
        let body = match outcome {
            Ok(response) => response.captured_raw_body.unwrap_or_default(),
            Err(genai::Error::ChatResponseGeneration { response_body, .. }) => *response_body,
            Err(error) => return self.explain(&error)?.into_response(),
        };
        let mut reading = Reading::default();
        self.take(&mut reading, &body)?;
        reading.into_response()
    }

    pub(crate) async fn stream(
        &self,
        request: &Request,
        mut on_text: impl FnMut(&str) -> ControlFlow<()>,
    ) -> Result<Response, Error> {
        let (target, chat, options) = self.prepare(request, true);
        let (sender, frames) = mpsc::unbounded();
        let options = options.with_raw_frame_fn(move |_, frame| {
            _ = sender.unbounded_send(serde_json::from_str::<Value>(frame.data).unwrap_or_default())
        });
        let events = match self.client.http.exec_chat_stream(target, chat, Some(&options)).await {
            Ok(response) => response.stream,
            Err(error) => return self.explain(&error)?.into_response(),
        };
        // genai's events only drive the connection, and come second so that no frame is missed.
        let end = events
            .filter_map(|event| std::future::ready(event.err().map(Some)))
            .chain(futures::stream::iter([None]));
        let mut news =
            futures::stream::select_with_strategy(frames.map(Ok), end.map(Err), |(): &mut ()| {
                futures::stream::PollNext::Left
            });
        let (mut reading, mut failure, mut is_over) = (Reading::default(), None, false);
        loop {
            let next = if is_over {
                news.get_mut().0.get_mut().try_recv().ok().map(Ok)
            } else {
                timeout(self.client.timeout, news.next()).await.map_err(|_| self.timed_out())?
            };
            match next {
                Some(Ok(frame)) => {
                    let shown = reading.text.len();
                    self.take(&mut reading, &frame)?;
                    if on_text(reading.text.get(shown..).unwrap_or_default()).is_break() {
                        return Err(Error::new(
                            ErrorKind::Stopped,
                            "the caller stopped the stream",
                        ));
                    }
                }
                Some(Err(error)) => (failure, is_over) = (error, true),
                None => break,
            }
        }
        match failure {
            _ if reading.has_ended() => reading.into_response(),
            Some(error) => self.explain(&error)?.into_response(),
            None => Err(Error::new(
                ErrorKind::Connection,
                "the stream ended without a finish reason; try again",
            )),
        }
    }

    /// A body may hold an error under status 200.
    fn take(&self, reading: &mut Reading, body: &Value) -> Result<(), Error> {
        if body["error"].is_null() {
            reading.take(self.client.provider.protocol(), body);
        } else {
            *reading = self.interpret(None, &body.to_string())?;
        }
        Ok(())
    }

    fn prepare(
        &self,
        request: &Request,
        is_stream: bool,
    ) -> (ServiceTarget, ChatRequest, ChatOptions) {
        let model = self.client.model.trim_start_matches("models/");
        let key = self.key.clone();
        let mut url = self.base_url.clone();
        let (adapter, path, mut headers) = match self.client.provider.protocol() {
            Protocol::Chat => (
                AdapterKind::OpenAI,
                ["chat".to_owned(), "completions".to_owned()].to_vec(),
                Vec::from_iter(key.map(|key| ("authorization", format!("Bearer {key}")))),
            ),
            Protocol::Anthropic => (
                AdapterKind::Anthropic,
                vec!["messages".to_owned()],
                Vec::from_iter(key.map(|key| ("x-api-key", key))),
            ),
            Protocol::Gemini => {
                let method = if is_stream { "streamGenerateContent" } else { "generateContent" };
                (
                    AdapterKind::Gemini,
                    vec!["models".to_owned(), format!("{model}:{method}")],
                    Vec::from_iter(key.map(|key| ("x-goog-api-key", key))),
                )
            }
        };
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path);
        }
        match adapter {
            AdapterKind::Anthropic => {
                headers.push(("anthropic-version", ANTHROPIC_VERSION.to_owned()))
            }
            AdapterKind::Gemini if is_stream => _ = url.query_pairs_mut().append_pair("alt", "sse"),
            _ => {}
        }
        let headers: Vec<_> =
            headers.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        // genai reads settings out of a name such as `qwen-max`, so the real one goes in the body.
        let target = ServiceTarget {
            endpoint: Endpoint::from_owned(self.base_url.as_str()),
            auth: AuthData::RequestOverride { url: url.into(), headers: headers.into() },
            model: ModelIden::new(adapter, "model"),
        };
        let messages = request.messages().iter().map(|message| match message.role() {
            Role::System => ChatMessage::system(message.content()),
            Role::Assistant => ChatMessage::assistant(message.content()),
            _ => ChatMessage::user(message.content()),
        });
        (
            target,
            ChatRequest::new(messages.collect()),
            ChatOptions::default().with_extra_body(body::members(
                self.client,
                &self.format,
                request,
                is_stream,
            )),
        )
    }

    fn interpret(&self, status: Option<u16>, body: &str) -> Result<Reading, Error> {
        complaint::interpret(
            self.client.provider,
            status,
            body,
            Discretion { key: self.key.as_deref(), is_sensitive: self.is_sensitive },
        )
    }

    /// genai's own messages hold the request, so they are never shown.
    fn explain(&self, error: &genai::Error) -> Result<Reading, Error> {
        match error {
            genai::Error::HttpError { status, body, headers, .. }
            | genai::Error::WebModelCall {
                webc_error: webc::Error::ResponseFailedStatus { status, body, headers },
                ..
            } => self
                .interpret(Some(status.as_u16()), body)
                .map_err(|error| backoff::heed_headers(error, headers)),
            genai::Error::ChatResponse { body, .. } => self.interpret(None, &body.to_string()),
            genai::Error::WebModelCall { webc_error: webc::Error::Reqwest(error), .. } => {
                Err(self.unreachable(error))
            }
            genai::Error::WebStream { error, .. } => error
                .downcast_ref()
                .map_or_else(|| Err(self.unreachable(&**error)), |inner| self.explain(inner)),
            _ => Err(Error::new(
                ErrorKind::Protocol,
                format!(
                    "{} did not answer in the format of {}; check the base URL",
                    self.origin(),
                    self.client.provider.name()
                ),
            )),
        }
    }

    fn unreachable(&self, error: &dyn std::error::Error) -> Error {
        // The outermost message names the URL, whose query may be secret.
        let cause =
            error.source().map(root_cause).map(|cause| format!(" ({cause})")).unwrap_or_default();
        Error::new(
            ErrorKind::Connection,
            format!(
                "the connection to {} failed{cause}; check that the server runs, and the base URL",
                self.origin()
            ),
        )
    }

    fn timed_out(&self) -> Error {
        Error::new(
            ErrorKind::Timeout,
            format!(
                "{} sent nothing for {:?}; raise the timeout, or ask for less",
                self.origin(),
                self.client.timeout
            ),
        )
    }

    fn origin(&self) -> String {
        self.base_url.origin().ascii_serialization()
    }
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

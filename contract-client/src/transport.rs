//! One HTTP call, through genai.

use std::ops::ControlFlow;
use std::sync::Arc;

use contract_core::{Redactor, Request, Response, Role};
use futures::StreamExt;
use futures::channel::mpsc;
use genai::adapter::AdapterKind;
use genai::chat::{ChatMessage, ChatOptions, ChatRequest};
use genai::resolver::{AuthData, Endpoint};
use genai::{ModelIden, ServiceTarget, webc};
use reqwest::Url;
use serde_json::Value;
use tokio::time::timeout;

use crate::backoff;
use crate::body::{self, Delivery};
use crate::complaint::{self, Discretion};
use crate::error::{Cause, Error, ErrorKind};
use crate::provider::Protocol;
use crate::reading::Reading;
use crate::settings::Settings;

const ANTHROPIC_VERSION: &str = "2026-10-21";

pub(crate) fn connect() -> Result<Arc<genai::Client>, Error> {
    fn unable(error: impl Into<Cause>) -> Error {
        let error = error.into();
        Error::setup(format!("no HTTP client could be made: {}", root_cause(&*error)))
            .caused_by(error)
    }
    // A redirect would take the key to another host.
    let http = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
    let http = http.build().map_err(unable)?;
    genai::Client::builder().with_reqwest(http).build().map(Arc::new).map_err(unable)
}

/// All that the calls of one extraction share.
pub(crate) struct Route<'a> {
    pub(crate) http: &'a genai::Client,
    pub(crate) settings: &'a Settings,
    pub(crate) redactor: Redactor,
    pub(crate) base_url: Url,
    pub(crate) key: Option<String>,
    pub(crate) format: Value,
    pub(crate) is_sensitive: bool,
}

impl Route<'_> {
    pub(crate) async fn call(&self, request: &Request) -> Result<Response, Error> {
        let (target, chat, options) = self.prepare(request, Delivery::Whole);
        let options = options.with_capture_raw_body(true);
        let outcome =
            timeout(self.settings.timeout, self.http.exec_chat(target, chat, Some(&options)))
                .await
                .map_err(|elapsed| self.timed_out().caused_by(elapsed))?;
        let body = match outcome {
            Ok(response) => response.captured_raw_body.unwrap_or_default(),
            Err(genai::Error::ChatResponseGeneration { response_body, .. }) => *response_body,
            Err(error) => return self.explain(error)?.into_response(),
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
        let (target, chat, options) = self.prepare(request, Delivery::Stream);
        let (sender, frames) = mpsc::unbounded();
        let options = options.with_raw_frame_fn(move |_, frame| {
            _ = sender.unbounded_send(serde_json::from_str::<Value>(frame.data).unwrap_or_default())
        });
        let events = match self.http.exec_chat_stream(target, chat, Some(&options)).await {
            Ok(response) => response.stream,
            Err(error) => return self.explain(error)?.into_response(),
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
                timeout(self.settings.timeout, news.next())
                    .await
                    .map_err(|elapsed| self.timed_out().caused_by(elapsed))?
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
            Some(error) => self.explain(error)?.into_response(),
            None => Err(Error::new(
                ErrorKind::Connection,
                "the stream ended without a finish reason; try again",
            )),
        }
    }

    /// A body may hold an error under status 200.
    fn take(&self, reading: &mut Reading, body: &Value) -> Result<(), Error> {
        if body["error"].is_null() {
            reading.take(self.settings.provider.protocol(), body);
        } else {
            *reading = self.interpret(None, &body.to_string())?;
        }
        Ok(())
    }

    fn prepare(
        &self,
        request: &Request,
        delivery: Delivery,
    ) -> (ServiceTarget, ChatRequest, ChatOptions) {
        let adapter = match self.settings.provider.protocol() {
            Protocol::Chat => AdapterKind::OpenAI,
            Protocol::Anthropic => AdapterKind::Anthropic,
            Protocol::Gemini => AdapterKind::Gemini,
        };
        // genai reads settings out of a name such as `qwen-max`, so the real one goes in the body.
        let target = ServiceTarget {
            endpoint: Endpoint::from_owned(self.base_url.as_str()),
            auth: AuthData::RequestOverride {
                url: self.url(delivery).into(),
                headers: self.headers().into(),
            },
            model: ModelIden::new(adapter, "model"),
        };
        let messages = request.messages().iter().map(|message| match message.role() {
            Role::System => ChatMessage::system(message.content()),
            Role::Assistant => ChatMessage::assistant(message.content()),
            _ => ChatMessage::user(message.content()),
        });
        let members = body::members(self.settings, &self.format, request, delivery);
        (
            target,
            ChatRequest::new(messages.collect()),
            ChatOptions::default().with_extra_body(members),
        )
    }

    fn url(&self, delivery: Delivery) -> Url {
        let mut url = self.base_url.clone();
        let model = self.settings.model.trim_start_matches("models/");
        let path: &[&str] = match (self.settings.provider.protocol(), delivery) {
            (Protocol::Chat, _) => &["chat", "completions"],
            (Protocol::Anthropic, _) => &["messages"],
            (Protocol::Gemini, Delivery::Whole) => &["models", &format!("{model}:generateContent")],
            (Protocol::Gemini, Delivery::Stream) => {
                url.query_pairs_mut().append_pair("alt", "sse");
                &["models", &format!("{model}:streamGenerateContent")]
            }
        };
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path);
        }
        url
    }

    fn headers(&self) -> Vec<(String, String)> {
        let protocol = self.settings.provider.protocol();
        let mut headers = Vec::new();
        if let Some(key) = &self.key {
            headers.push(match protocol {
                Protocol::Chat => ("authorization".to_owned(), format!("Bearer {key}")),
                Protocol::Anthropic => ("x-api-key".to_owned(), key.clone()),
                Protocol::Gemini => ("x-goog-api-key".to_owned(), key.clone()),
            });
        }
        if protocol == Protocol::Anthropic {
            headers.push(("anthropic-version".to_owned(), ANTHROPIC_VERSION.to_owned()));
        }
        headers
    }

    fn interpret(&self, status: Option<u16>, body: &str) -> Result<Reading, Error> {
        let discretion = Discretion {
            redactor: &self.redactor,
            has_key: self.key.is_some(),
            is_sensitive: self.is_sensitive,
        };
        complaint::interpret(self.settings.provider, status, body, discretion)
    }

    /// genai's own errors hold the request, so they are never shown, nor kept as a source.
    fn explain(&self, error: genai::Error) -> Result<Reading, Error> {
        match error {
            genai::Error::HttpError { status, body, headers, .. }
            | genai::Error::WebModelCall {
                webc_error: webc::Error::ResponseFailedStatus { status, body, headers },
                ..
            } => self
                .interpret(Some(status.as_u16()), &body)
                .map_err(|error| backoff::heed_headers(error, &headers)),
            genai::Error::ChatResponse { body, .. } => self.interpret(None, &body.to_string()),
            genai::Error::WebModelCall { webc_error: webc::Error::Reqwest(error), .. } => {
                Err(self.unreachable(error.into()))
            }
            genai::Error::WebStream { error, .. } => match error.downcast() {
                Ok(inner) => self.explain(*inner),
                Err(error) => Err(self.unreachable(error)),
            },
            _ => {
                let (origin, provider) = (self.origin(), self.settings.provider.name());
                let message = format!(
                    "{origin} did not answer in the format of {provider}; check the base URL"
                );
                Err(Error::new(ErrorKind::Protocol, message))
            }
        }
    }

    fn unreachable(&self, error: Cause) -> Error {
        // The outermost message names the URL, whose query may be secret.
        let cause =
            error.source().map(|inner| format!(" ({})", self.redactor.redact(&root_cause(inner))));
        let message = format!(
            "the connection to {} failed{}; check that the server runs, and the base URL",
            self.origin(),
            cause.unwrap_or_default()
        );
        let unreachable = Error::new(ErrorKind::Connection, message);
        match error.downcast::<reqwest::Error>() {
            Ok(error) => unreachable.caused_by(error.without_url()),
            // Nothing says what another kind of error holds.
            Err(_) => unreachable,
        }
    }

    fn timed_out(&self) -> Error {
        Error::new(
            ErrorKind::Timeout,
            format!(
                "{} sent nothing for {:?}; raise the timeout, or ask for less",
                self.origin(),
                self.settings.timeout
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

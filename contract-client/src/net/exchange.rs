//! Sends one request, and reads its response within the limits of size and silence.

use std::io;
use std::ops::ControlFlow;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::{self, Stream};
use futures_util::{StreamExt, TryStreamExt};
use http::HeaderMap;
use http::header::CONTENT_TYPE;
use serde_json::Value;
use tokio::time::timeout;
use url::Url;

use super::body::{self, Frames};
use super::network::{Chunks, Network, Request};
use crate::address::Address;
use crate::complaint::Complaint;
use crate::credentials::Credentials;
use crate::error::{Cause, Error, ErrorKind, root_cause};
use crate::settings::Settings;
use crate::wire::{Delivery, Reading, Wire};

/// How long a stream may go on after its finish reason, to send the usage.
const LINGER: Duration = Duration::from_secs(3);
const LONGEST_COMPLAINT: usize = 1 << 20;

/// Why an exchange gave no reply.
pub(crate) enum Trouble {
    Complained(Box<Complaint>),
    /// The request did not reach a server.
    Unsent(Error),
    Failed(Error),
}

impl From<Error> for Trouble {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) struct Exchange<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) network: &'a Network,
    pub(crate) address: &'a Address,
    pub(crate) credentials: &'a Credentials,
    pub(crate) delivery: Delivery,
    pub(crate) body: &'a Value,
}

impl Exchange<'_> {
    /// `reading` keeps what has come, also after a failure, since that may have been billed.
    pub(crate) async fn run(
        &self,
        reading: &mut Reading,
        mut on_text: impl FnMut(&str) -> ControlFlow<()>,
    ) -> Result<(), Trouble> {
        let send = self.network.transport(&self.address.base).map_err(Trouble::Unsent)?;
        let url = self.address.url(&self.settings.name, self.delivery);
        let request = self.request(url).map_err(Trouble::Unsent)?;
        let response = timeout(self.settings.timeout, send(request))
            .await
            .map_err(|elapsed| self.silent().caused_by(elapsed))?;
        let (head, chunks) = response
            .map_err(|error| {
                let trouble =
                    if is_unconnected(&*error) { Trouble::Unsent } else { Trouble::Failed };
                trouble(self.broken(error))
            })?
            .into_parts();
        let chunks = self.limited(chunks);
        if !head.status.is_success() {
            let words = complaint_text(chunks).await;
            let complaint = Complaint::new(Some(head.status.as_u16()), head.headers, &words);
            return Err(Trouble::Complained(complaint.into()));
        }
        let (mut frames, is_whole) = match (self.delivery, self.address.wire) {
            (Delivery::Whole, _) => (body::whole(chunks), true),
            (Delivery::Stream, Wire::Ollama) => (body::lines(chunks), false),
            // Some servers answer a request for a stream with the whole reply.
            (Delivery::Stream, _) if is_json(&head.headers) => (body::whole(chunks), true),
            (Delivery::Stream, _) => (body::events(chunks), false),
        };
        self.read_until(Reading::has_ended, &mut frames, reading, &mut on_text).await?;
        if reading.has_ended() {
            // The reply is paid for and whole, whatever becomes of the rest.
            _ = timeout(LINGER, self.read_until(|_| false, &mut frames, reading, &mut on_text))
                .await;
        }
        if is_whole || reading.is_settled() {
            return Ok(());
        }
        let message = "the stream ended without a finish reason; try again";
        Err(Error::new(ErrorKind::Connection, message).into())
    }

    /// Asks the server something other than its model. A body that is no JSON gives `null`.
    pub(crate) async fn look_up(&self, url: Url) -> Result<Value, Error> {
        let send = self.network.transport(&self.address.base)?;
        let response = timeout(self.settings.timeout, send(self.request(url)?)).await;
        let response = response.map_err(|_| self.silent())?.map_err(|error| self.broken(error))?;
        let (head, chunks) = response.into_parts();
        let body = body::whole(self.limited(chunks)).try_next().await?.unwrap_or_default();
        if head.status.is_server_error() {
            return Err(Error::new(ErrorKind::Server, "the server failed"));
        }
        Ok(serde_json::from_slice(&body).unwrap_or_default())
    }

    fn request(&self, mut url: Url) -> Result<Request, Error> {
        // The login is in a header by now.
        _ = (url.set_username(""), url.set_password(None));
        url.set_fragment(None);
        let mut request = Request::new(self.body.to_string().into_bytes());
        *request.method_mut() = http::Method::POST;
        *request.headers_mut() = self.credentials.headers.clone();
        *request.uri_mut() = (url.as_str().parse()).map_err(|_| {
            Error::setup("the base URL or the model's name is no valid part of an address")
        })?;
        Ok(request)
    }

    /// Any byte counts as a sign of life, also the blank lines of a server that is queueing.
    fn limited(&self, chunks: Chunks) -> impl Stream<Item = Result<Bytes, Error>> + Send {
        stream::try_unfold((chunks, 0_usize), move |(mut chunks, received)| async move {
            let next = timeout(self.settings.timeout, chunks.try_next()).await;
            let next = next.map_err(|elapsed| self.silent().caused_by(elapsed))?;
            let Some(chunk) = next.map_err(|error| self.broken(error))? else { return Ok(None) };
            let received = received.saturating_add(chunk.len());
            if received > self.settings.response_bytes {
                return Err(self.too_large());
            }
            Ok(Some((chunk, (chunks, received))))
        })
    }

    async fn read_until(
        &self,
        is_enough: fn(&Reading) -> bool,
        frames: &mut Frames<'_>,
        reading: &mut Reading,
        on_text: &mut impl FnMut(&str) -> ControlFlow<()>,
    ) -> Result<(), Trouble> {
        while !is_enough(reading)
            && !reading.is_complete
            && let Some(frame) = frames.try_next().await?
        {
            let shown = reading.text.len();
            self.take(&frame, reading)?;
            let new = reading.text.get(shown..).unwrap_or_default();
            if !new.is_empty() && on_text(new).is_break() {
                return Err(Error::stream_stopped().into());
            }
        }
        Ok(())
    }

    fn take(&self, frame: &[u8], reading: &mut Reading) -> Result<(), Trouble> {
        let text = str::from_utf8(frame).map_err(|_| body::not_utf8())?;
        let text = text.trim_start_matches('\u{feff}').trim();
        if text == "[DONE]" {
            reading.is_complete = true;
            return Ok(());
        }
        // Passing over a damaged frame would drop a piece from the middle of a value.
        let frame: Value = serde_json::from_str(text).map_err(|error| self.unreadable(&error))?;
        self.address.wire.read(&frame, text, self.body, reading);
        match self.address.wire.error_in(&frame) {
            Some(error) => Err(Trouble::Complained(
                Complaint::new(None, HeaderMap::new(), &error.to_string()).into(),
            )),
            None => Ok(()),
        }
    }

    fn unreadable(&self, error: &serde_json::Error) -> Error {
        let (origin, provider) = (self.address.origin(), self.settings.name.provider.name());
        if error.is_eof() {
            let message = format!("the response of {origin} ended too early; try again");
            return Error::new(ErrorKind::Connection, message);
        }
        let message =
            format!("{origin} did not answer in the format of {provider}; check the base URL");
        Error::new(ErrorKind::Protocol, message)
    }

    fn broken(&self, error: Cause) -> Error {
        let origin = self.address.origin();
        // The outermost message of `reqwest` names the URL, whose query may be secret.
        let (cause, ours) = match error.downcast::<reqwest::Error>() {
            Ok(error) => {
                let error = error.without_url();
                (root_cause(&error), Some(error))
            }
            // Nothing says what another kind of error holds, so it is not kept.
            Err(error) => (root_cause(&*error), None),
        };
        let broken = if ours.as_ref().is_some_and(|error| error.is_connect() && error.is_timeout())
        {
            let waited = self.network.connect_timeout;
            let advice = "check the network and the proxy, or raise the connect timeout";
            Error::new(
                ErrorKind::ConnectTimeout,
                format!("no connection to {origin} was made in {waited:?}; {advice}"),
            )
        } else {
            let is_untrusted = cause.contains("certificate");
            let advice = if is_untrusted {
                "check the server's certificate, or add the authority that signed it to the root certificates"
            } else if self.network.may_use_proxy(&self.address.base) {
                "check the proxy, that the server runs, and the base URL"
            } else {
                "check that the server runs, and the base URL"
            };
            let cause = self.credentials.secrets.quote(&cause);
            let message = format!("the connection to {origin} failed: {cause}; {advice}");
            let mut error = Error::new(ErrorKind::Connection, message);
            error.may_pass = !is_untrusted;
            error
        };
        match ours {
            Some(error) => broken.caused_by(error),
            None => broken,
        }
    }

    fn silent(&self) -> Error {
        let (origin, waited) = (self.address.origin(), self.settings.timeout);
        let message =
            format!("{origin} sent nothing for {waited:?}; raise the timeout, or ask for less");
        Error::new(ErrorKind::Timeout, message)
    }

    fn too_large(&self) -> Error {
        let (origin, limit) = (self.address.origin(), self.settings.response_bytes);
        let advice = "check the base URL, or raise the limit on the size of a response";
        Error::new(
            ErrorKind::TooLarge,
            format!("the response of {origin} is larger than {limit} bytes; {advice}"),
        )
    }
}

/// A connection that breaks later may have delivered the request, which is then billed.
fn is_unconnected(error: &(dyn std::error::Error + 'static)) -> bool {
    std::iter::successors(Some(error), |error| (*error).source()).any(|error| {
        error.downcast_ref().is_some_and(reqwest::Error::is_connect)
            || error
                .downcast_ref()
                .is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::ConnectionRefused)
    })
}

fn is_json(headers: &HeaderMap) -> bool {
    let kind = headers.get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    kind.is_some_and(|kind| kind.to_ascii_lowercase().starts_with("application/json"))
}

/// The status says the most, so a body that is endless or breaks off only loses its end.
async fn complaint_text(chunks: impl Stream<Item = Result<Bytes, Error>>) -> String {
    let (mut chunks, mut bytes) = (std::pin::pin!(chunks), Vec::new());
    let read = async {
        while bytes.len() < LONGEST_COMPLAINT
            && let Some(Ok(chunk)) = chunks.next().await
        {
            bytes.extend_from_slice(&chunk);
        }
    };
    _ = timeout(LINGER, read).await;
    String::from_utf8_lossy(&bytes).into_owned()
}

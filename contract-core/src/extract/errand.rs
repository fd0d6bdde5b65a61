//! Calls that need not wait for one another.

use std::pin::Pin;
use std::task::Poll;

use super::model::Cause;
use super::{IntoResponse, Request, Response};

pub(super) struct Errand {
    /// Says whose call it is, when the response comes.
    pub(super) ticket: usize,
    pub(super) request: Request,
}

/// Removes the first call to end, and gives its ticket and its response. `None` if there is no call.
pub(super) async fn first_to_land<F: Future<Output: IntoResponse>>(
    flights: &mut Vec<(usize, Pin<Box<F>>)>,
) -> Option<(usize, Result<Response, Cause>)> {
    std::future::poll_fn(|context| {
        for at in 0..flights.len() {
            if let Poll::Ready(output) = flights[at].1.as_mut().poll(context) {
                return Poll::Ready(Some((flights.remove(at).0, output.into_response())));
            }
        }
        if flights.is_empty() { Poll::Ready(None) } else { Poll::Pending }
    })
    .await
}

//! Cuts the bytes of a response into the JSON texts that it holds.

use bytes::Bytes;
use futures_util::stream::{self, BoxStream, Stream};
use futures_util::{StreamExt, TryStreamExt};
use sse_stream::{Sse, SseByteStream};

use crate::error::{Error, ErrorKind};

pub(super) type Frames<'a> = BoxStream<'a, Result<Vec<u8>, Error>>;

/// All of the body as one frame.
pub(super) fn whole<'a>(
    chunks: impl Stream<Item = Result<Bytes, Error>> + Send + 'a,
) -> Frames<'a> {
    let joined = chunks.try_fold(Vec::new(), |mut all, chunk| {
        all.extend_from_slice(&chunk);
        std::future::ready(Ok(all))
    });
    stream::once(joined).boxed()
}

/// A frame for each line that has ended and is not blank, and one for what is left at the end.
pub(super) fn lines<'a>(
    chunks: impl Stream<Item = Result<Bytes, Error>> + Send + 'a,
) -> Frames<'a> {
    let mut open = Vec::new();
    let ended = chunks.chain(stream::iter([Ok(Bytes::from_static(b"\n"))]));
    let lines = ended.map_ok(move |chunk| {
        let mut lines = Vec::new();
        for piece in chunk.split_inclusive(|byte| *byte == b'\n') {
            open.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                let line = std::mem::take(&mut open);
                lines.extend((!line.trim_ascii().is_empty()).then_some(Ok(line)));
            }
        }
        stream::iter(lines)
    });
    lines.try_flatten().boxed()
}

/// A frame for the data of each server-sent event.
pub(super) fn events<'a>(
    chunks: impl Stream<Item = Result<Bytes, Error>> + Send + 'a,
) -> Frames<'a> {
    let data = |event: Sse| {
        let is_keep_alive = matches!(event.event.as_deref(), Some("ping" | "keepalive"));
        let data = event.data.filter(|data| !is_keep_alive && !data.trim().is_empty());
        std::future::ready(Ok(data.map(String::into_bytes)))
    };
    let unreadable = |error| match error {
        sse_stream::Error::Body(cause) => cause.downcast().map_or_else(|_| not_utf8(), |own| *own),
        _ => not_utf8(),
    };
    // Some servers leave out the blank line after their last event.
    let ended = chunks.chain(stream::iter([Ok(Bytes::from_static(b"\n\n"))]));
    SseByteStream::new(ended).map_err(unreadable).try_filter_map(data).boxed()
}

/// A replacement character would change a value without a word.
pub(super) fn not_utf8() -> Error {
    Error::new(
        ErrorKind::Protocol,
        "the response is not valid UTF-8; check what stands between you and the model",
    )
}

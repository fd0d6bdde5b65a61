//! Reads a reply as it arrives, with the scanner that reads whole ones.

mod follow;
mod place;
mod preview;

use std::fmt;

use serde::de::DeserializeOwned;
use serde_json::Value;

use follow::{Follower, Sink};
pub use preview::{Preview, PreviewKind};

use crate::ground::Source;
use crate::guard::{Accepted, Guard};
use crate::json::{Document, Tree};
use crate::outcome::{Finish, Partial, Rejection, Reply};
use crate::read::{self, Answer, Input, Locator, Reader, Step, Stop, Unread, decode_loosely};
use crate::shape::Form;

/// An unfinished token up to this long is read again with every chunk. A longer one waits until the
/// text has grown by half of it, which keeps time linear.
const SHORT_TOKEN: usize = 64;

/// Reads a reply while it is still arriving.
///
/// Time and memory are linear in the reply's length, however the reply is split into pieces.
///
/// ```
/// use contract_core::{Finish, Guard, PreviewKind};
///
/// let guard = Guard::<Vec<u8>>::new();
/// let mut stream = guard.stream();
/// let mut shown = Vec::new();
/// for chunk in ["[1", "2, 3", "4]"] {
///     stream.push(chunk, |preview| {
///         if preview.kind() == PreviewKind::Item {
///             shown.extend(preview.value::<u8>());
///         }
///     });
/// }
/// assert_eq!(shown, [12, 34]);
/// assert_eq!(*stream.finish(Finish::Stop)?, [12, 34]);
/// # Ok::<(), contract_core::Rejection>(())
/// ```
pub struct Stream<'g, T> {
    guard: &'g Guard<T>,
    source: Option<Source>,
    arrival: Arrival<'g>,
}

/// The part of a stream that needs no type.
struct Arrival<'g> {
    reader: Reader<'g>,
    text: String,
    /// More than the text holds, once the limit is passed.
    received: usize,
    locator: Locator,
    follower: Follower<'g>,
    /// Where the candidate that is followed starts.
    start: Option<usize>,
    /// That candidate, once the scanner has left it.
    ended: Option<Tree>,
    /// The length at which to scan again.
    resume_at: usize,
}

impl<T> Guard<T> {
    /// Begins to read a reply that arrives piece by piece.
    pub fn stream(&self) -> Stream<'_, T> {
        let reader = self.reader(self.shape());
        let (locator, follower) = (Locator::new(reader.limits.depth), Follower::new(reader, 1));
        Stream {
            guard: self,
            source: None,
            arrival: Arrival {
                reader,
                text: String::new(),
                received: 0,
                locator,
                follower,
                start: None,
                ended: None,
                resume_at: 0,
            },
        }
    }
}

impl<T: DeserializeOwned> Stream<'_, T> {
    /// Sets the source that `grounded` values must occur in, as in [`Guard::check_against`].
    #[must_use]
    pub fn against(self, source: &Source) -> Self {
        Self { source: Some(source.clone()), ..self }
    }

    /// Takes the next piece of the reply, and calls `show` with each [`Preview`] that results.
    pub fn push(&mut self, chunk: &str, mut show: impl FnMut(Preview<'_>)) {
        self.arrival.push(chunk, &mut show);
    }

    /// Returns what has arrived of the current candidate answer, for display.
    ///
    /// The snapshot is not masked, and it costs time in proportion to its size.
    pub fn snapshot(&self) -> Option<Partial> {
        self.arrival.snapshot().map(|json| self.guard.partial(json))
    }

    /// Ends the stream, and checks the whole text of the reply.
    ///
    /// # Errors
    /// Fails in the same cases as [`Guard::check`]. A stream that ends with [`Finish::Unknown`]
    /// broke off, so it is rejected as truncated even if it looks complete.
    pub fn finish(self, finish: Finish) -> Result<Accepted<T>, Rejection> {
        let reply = Reply::new(&self.arrival.text).finish(finish);
        let verdict =
            self.unread(finish).and_then(|()| self.guard.judge(&reply, self.source.as_ref()));
        self.guard.observed(verdict, &reply, self.source.as_ref())
    }

    /// Ends the stream like [`finish`](Self::finish), and also awaits the guard's async rules.
    ///
    /// # Errors
    /// Fails in the same cases as [`finish`](Self::finish).
    pub async fn finish_async(self, finish: Finish) -> Result<Accepted<T>, Rejection> {
        let reply = Reply::new(&self.arrival.text).finish(finish);
        let verdict = match self.unread(finish) {
            Ok(()) => self.guard.judge_async(&reply, self.source.as_ref()).await,
            Err(rejection) => Err(rejection),
        };
        self.guard.observed(verdict, &reply, self.source.as_ref())
    }

    fn unread(&self, finish: Finish) -> Result<(), Rejection> {
        let Arrival { text, received, reader, .. } = &self.arrival;
        let unread = match finish {
            _ if *received > text.len() => read::too_long(*received, reader.limits),
            Finish::Unknown => read::truncated(
                text.len(),
                self.arrival.tree().map(|tree| Answer { tree, repairs: Vec::new() }),
            ),
            _ => return Ok(()),
        };
        Err(self.guard.reject(text, *unread))
    }
}

impl Arrival<'_> {
    fn push(&mut self, chunk: &str, sink: &mut Sink<'_>) {
        let was_within = self.received == self.text.len();
        self.received = self.received.saturating_add(chunk.len());
        if self.received > self.reader.limits.reply_bytes {
            if was_within {
                self.report(&read::too_long(self.received, self.reader.limits), sink);
            }
            return;
        }
        self.text.push_str(chunk);
        // Outside a text value, news waits for punctuation.
        let is_quiet =
            |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'\n' | b'_');
        if self.locator.scanner.open_text().is_none()
            && chunk.bytes().all(is_quiet)
            && self.unread() <= SHORT_TOKEN
        {
            return;
        }
        while self.text.len() >= self.resume_at {
            match self.locator.next(Input { text: &self.text, is_final: false }, &mut |_, _| true) {
                Step::Waiting | Step::End => {
                    if let Some((start, opens_block)) = self.locator.open_candidate() {
                        self.follow(start, opens_block, sink);
                    }
                    let unread = self.unread();
                    self.resume_at =
                        self.text.len() + if unread > SHORT_TOKEN { unread / 2 } else { 1 };
                }
                Step::Drafts if self.start.is_some() => self.replace(None, sink),
                Step::Drafts => {}
                Step::Candidate(candidate) => self.end_candidate(
                    candidate.span.start,
                    candidate.is_alone,
                    candidate.stop,
                    sink,
                ),
            }
        }
    }

    fn unread(&self) -> usize {
        self.text.len().saturating_sub(self.locator.reached())
    }

    /// Whether the candidate is followed. A bracket in prose is not.
    fn follow(&mut self, start: usize, opens_block: bool, sink: &mut Sink<'_>) -> bool {
        if self.start != Some(start) {
            let (shape, written) = (self.reader.shape, &self.text[start..]);
            let is_text =
                written.starts_with('"') && matches!(shape.resolve(shape.root()).form, Form::Text);
            let has_content = self.locator.scanner.tree.entries.len() > 1
                || self.locator.scanner.open_text().is_some();
            if !(self.locator.scanner.is_committed
                || (opens_block && has_content && (is_text || written.starts_with(['[', '{']))))
            {
                return false;
            }
            self.replace(Some(start), sink);
        }
        let scanner = &self.locator.scanner;
        self.follower.is_muted |= scanner.is_guess;
        self.follower.catch_up(
            &Document { reply: &self.text, tree: &scanner.tree },
            scanner.open_text(),
            sink,
        );
        true
    }

    fn replace(&mut self, start: Option<usize>, sink: &mut Sink<'_>) {
        self.ended = None;
        if std::mem::replace(&mut self.start, start).is_some() {
            self.follower = Follower::new(self.reader, self.follower.candidate + 1);
            sink(Preview::new(PreviewKind::Replaced, self.follower.candidate));
        }
    }

    fn end_candidate(&mut self, start: usize, is_alone: bool, stop: Stop, sink: &mut Sink<'_>) {
        let is_followed = self.follow(start, is_alone, sink);
        if is_followed {
            self.ended = Some(self.locator.scanner.closed_tree().0);
        }
        match stop {
            Stop::Broken(fault, span) if is_followed && !self.locator.scanner.is_after_text() => {
                self.report(&read::syntax(self.reader.shape, fault, &self.text, span), sink)
            }
            Stop::TooDeep => {
                self.report(
                    &read::too_deep(self.locator.scanner.position, self.reader.limits),
                    sink,
                );
                self.resume_at = usize::MAX;
            }
            _ => {}
        }
    }

    fn report(&mut self, unread: &Unread, sink: &mut Sink<'_>) {
        unread.violations.stored.iter().for_each(|violation| self.follower.report(violation, sink));
    }

    fn is_following(&self) -> bool {
        self.locator.open_candidate().is_some_and(|(start, _)| Some(start) == self.start)
    }

    fn tree(&self) -> Option<Tree> {
        if self.is_following() {
            Some(self.locator.scanner.closed_tree().0)
        } else {
            self.ended.clone()
        }
    }

    fn snapshot(&self) -> Option<Value> {
        let tree = self.tree()?;
        let mut json = if tree.entries.is_empty() {
            Value::Null
        } else {
            Document { reply: &self.text, tree: &tree }.root().to_value()
        };
        let Some(open) = self.locator.scanner.open_text().filter(|_| self.is_following()) else {
            return Some(json);
        };
        let mut text = String::new();
        decode_loosely(&self.text[open], &mut text);
        let innermost = (1..self.follower.depth()).try_fold(&mut json, |outer, _| match outer {
            Value::Array(items) => items.last_mut(),
            outer => outer.as_object_mut()?.values_mut().next_back(),
        });
        match (
            innermost,
            self.follower
                .due_key(&Document { reply: &self.text, tree: &self.locator.scanner.tree }),
        ) {
            (Some(Value::Array(items)), None) => items.push(text.into()),
            (Some(Value::Object(members)), Some(key)) => {
                _ = members.insert(key.to_owned(), text.into())
            }
            (Some(root @ Value::Null), None) => *root = text.into(),
            _ => {}
        }
        Some(json)
    }
}

impl<T> fmt::Debug for Stream<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Stream")
            .field("bytes", &self.arrival.received)
            .finish_non_exhaustive()
    }
}

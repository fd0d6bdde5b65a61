//! Cuts an mbox file into its messages, holding one at a time.

use std::io::{self, BufRead, BufReader, Read};

use crate::cause::Cause;
use crate::document::Document;
use crate::documents::Items;
use crate::error::Error;
use crate::limits::Limits;
use crate::plain;
use crate::sniff::starts_message;
use crate::whereabouts::{Place, Whereabouts};

/// A longer line is read in pieces.
const PIECE: u64 = 64 << 10;

/// `read` turns the bytes of one message into its document.
pub(crate) fn open(
    input: impl Read + Send + 'static,
    whereabouts: Whereabouts,
    limits: Limits,
    read: impl Fn(&Whereabouts, Vec<u8>) -> Result<Document, Error> + Send + 'static,
) -> Result<Items, Cause> {
    let mut input = BufReader::new(input);
    let mut first = Vec::new();
    while first.trim_ascii().is_empty() {
        first.clear();
        if input.by_ref().take(PIECE).read_until(b'\n', &mut first)? == 0 {
            return Err(Cause::empty());
        }
    }
    if !plain::without_mark(&first).starts_with(b"From ") {
        return Err(Cause::damaged("it does not start with a mailbox's \"From\" line"));
    }
    let messages = Messages { input, limits, is_done: false };
    Ok(Box::new(messages.zip(1..).map(move |(message, number)| {
        let whereabouts = whereabouts.at(Place::Message(number));
        read(&whereabouts, message.map_err(|cause| whereabouts.error(cause))?)
    })))
}

/// Stands just after a line that starts a message.
struct Messages<R> {
    input: BufReader<R>,
    limits: Limits,
    is_done: bool,
}

impl<R: Read> Messages<R> {
    /// `None` if the message is past the limit. It is still read to its end.
    fn message(&mut self) -> io::Result<Option<Vec<u8>>> {
        let (mut message, mut piece, mut starts_line) = (Some(Vec::new()), Vec::new(), true);
        self.is_done = true;
        while self.input.by_ref().take(PIECE).read_until(b'\n', &mut piece)? > 0 {
            if starts_line && starts_message(&piece) {
                self.is_done = false;
                break;
            }
            let text = if starts_line { unescaped(&piece) } else { &piece };
            message.take_if(|message| message.len() + text.len() > self.limits.file);
            if let Some(message) = &mut message {
                message.extend_from_slice(text);
            }
            starts_line = piece.ends_with(b"\n");
            piece.clear();
        }
        Ok(message)
    }
}

impl<R: Read> Iterator for Messages<R> {
    type Item = Result<Vec<u8>, Cause>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }
        Some(
            self.message()
                .map_err(Cause::from)
                .and_then(|message| message.ok_or_else(|| self.limits.past_file())),
        )
    }
}

/// A mailbox puts `>` before each line of a body that starts with "From".
fn unescaped(line: &[u8]) -> &[u8] {
    let marks = line.iter().take_while(|byte| **byte == b'>').count();
    if marks > 0 && line[marks..].starts_with(b"From ") { &line[1..] } else { line }
}

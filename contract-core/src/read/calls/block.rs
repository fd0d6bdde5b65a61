//! A stretch of a reply that holds nothing but calls and their frames.

use super::CallReader;
use super::call::{self, Arguments, WrittenCall};
use super::frame::{self, Frame};
use crate::outcome::Finish;

pub(super) struct Block<'a> {
    pub(super) calls: Vec<WrittenCall>,
    /// The text after it.
    pub(super) rest: &'a str,
    reader: CallReader<'a>,
}

impl<'a> Block<'a> {
    /// `text` begins with a frame that opens a call. There may be no call in it, as when prose only
    /// names the tag.
    pub(super) fn read(text: &'a str, reader: CallReader<'a>) -> Self {
        let mut block = Self { calls: Vec::new(), rest: text, reader };
        let (mut is_open, mut is_fresh) = (false, false);
        let is_fenced = text.starts_with('`');
        while block.calls.len() <= reader.most_calls {
            let was_fresh = std::mem::take(&mut is_fresh);
            match block.take(|it| matches!(it, Frame::Open | Frame::Close | Frame::Function(_))) {
                Some(Frame::Open) => (is_open, is_fresh) = (true, true),
                Some(Frame::Function(name)) => block.named(name),
                Some(_) => is_open = false,
                None if is_fenced && is_open && !was_fresh && block.skip("```") => is_open = false,
                None if was_fresh && block.body() => {}
                None if is_open && !was_fresh && block.further_json() => {}
                None => break,
            }
        }
        // Small models open a call and stop, or write words between the tags.
        let is_empty = block.calls.is_empty();
        let has_closer = || frame::find(block.rest, |frame| frame == Frame::Close).is_some();
        if is_empty
            && (block.rest.trim().is_empty() || (block.rest.starts_with('\n') && has_closer()))
        {
            let arguments = block.broken();
            block.calls.push(WrittenCall::new("", arguments));
            block.take(|frame| frame == Frame::Close);
        }
        block
    }

    fn take(&mut self, wanted: impl Fn(Frame<'_>) -> bool) -> Option<Frame<'a>> {
        let rest = self.rest.trim_start();
        let (frame, length) = frame::recognize(rest).filter(|(frame, _)| wanted(*frame))?;
        self.rest = &rest[length..];
        Some(frame)
    }

    fn skip(&mut self, sign: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(sign);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    /// Whether a call that has no bracket to close is known to be whole.
    fn is_closed(&self) -> bool {
        let rest = self.rest.trim_start();
        let is_closer = frame::recognize(rest).is_some_and(|(frame, _)| frame == Frame::Close);
        is_closer || (rest.is_empty() && self.reader.finish == Finish::Stop)
    }

    /// Takes all up to the next closing frame, or to the end.
    fn take_remainder(&mut self) -> &'a str {
        let end = frame::find(self.rest, |frame| frame == Frame::Close);
        let taken;
        (taken, self.rest) = self.rest.split_at(end.map_or(self.rest.len(), |end| end.start));
        taken
    }

    /// The JSON that comes next, in a fence or not. It is an error if the reply ends inside it.
    fn json(&mut self) -> Option<Result<&'a str, &'a str>> {
        let before = self.rest;
        let is_fenced = self.skip("```json") || self.skip("```");
        self.rest = self.rest.trim_start();
        if !self.rest.starts_with(['{', '[']) {
            self.rest = before;
            return None;
        }
        let Some(json) = call::bracketed(self.rest) else {
            let json = self.take_remainder();
            return Some(if self.is_closed() { Ok(json) } else { Err(json) });
        };
        // Small models close one brace too many.
        self.rest = self.rest[json.len()..].trim_start_matches('}');
        _ = is_fenced && self.skip("```");
        Some(Ok(json))
    }

    fn envelopes(&mut self) -> bool {
        match self.json() {
            None => return false,
            Some(Err(cut)) => self.calls.push(WrittenCall::damaged(cut, Arguments::CutOff)),
            Some(Ok(json)) => {
                // Where the arguments are whole, the brace that is missing can only be the call's own.
                let closed = format!("{}}}", json.trim_end());
                let lacks_brace =
                    closed.ends_with("}}") && call::bracketed(&closed) == Some(&closed);
                let json = if lacks_brace { &closed } else { json };
                let read =
                    call::in_python(json).or_else(|| call::in_json(json, true, self.reader.limits));
                let damaged = || vec![WrittenCall::damaged(json, Arguments::Unreadable)];
                self.calls.extend(read.unwrap_or_else(damaged));
            }
        }
        true
    }

    /// Llama parts its calls with a semicolon.
    fn further_json(&mut self) -> bool {
        let next = self.rest.trim_start_matches([';', ',', ' ', '\n', '\r']);
        let has_more = next.starts_with('{');
        self.rest = if has_more { next } else { self.rest };
        has_more && self.envelopes()
    }

    /// What follows an opening frame: JSON, or a name and then its arguments.
    fn body(&mut self) -> bool {
        if self.envelopes() {
            return true;
        }
        let before = self.rest;
        // DeepSeek says what kind of tool it is first.
        if !(self.skip("function") && self.take(|frame| frame == Frame::Separator).is_some()) {
            self.rest = before;
        }
        // Gemma writes this before the name.
        self.skip("call:");
        let name = call::word(self.rest.trim_start());
        self.skip(name);
        let next = self.rest.trim_start();
        let has_arguments = self.rest.starts_with('(')
            || next.starts_with(['{', '`'])
            || frame::recognize(next)
                .is_some_and(|(frame, _)| !matches!(frame, Frame::Open | Frame::Close));
        // Prose may name the tags with one word between them.
        if name.is_empty() || !(has_arguments || (self.reader.is_tool)(name)) {
            self.rest = before;
            return false;
        }
        self.named(name);
        true
    }

    fn named(&mut self, name: &str) {
        if self.take(|frame| frame == Frame::Id).is_some() {
            self.skip(call::word(self.rest));
        }
        while self.take(|frame| frame == Frame::Separator).is_some() {}
        let keywords = call::bracketed(self.rest).filter(|it| it.starts_with('('));
        let arguments = if let Some(keywords) = keywords {
            self.rest = &self.rest[keywords.len()..];
            call::of_keywords(keywords)
        } else if let Some(json) = self.json() {
            json.map_or(Arguments::CutOff, call::with_plain_quotes)
        } else {
            self.pairs()
        };
        self.calls.push(WrittenCall::new(name, arguments));
    }

    fn pairs(&mut self) -> Arguments {
        let mut pairs = Vec::new();
        while let Some(frame) = self.take(|it| matches!(it, Frame::Parameter(_) | Frame::Key)) {
            let name = match frame {
                Frame::Parameter(name) => Some(name),
                _ => self.value().filter(|_| self.take(|frame| frame == Frame::Value).is_some()),
            };
            let Some((name, value)) = name.and_then(|name| Some((name, self.value()?))) else {
                return self.broken();
            };
            pairs.push((name.trim().to_owned(), value.to_owned()));
        }
        if self.is_closed() { Arguments::Pairs(pairs) } else { self.broken() }
    }

    fn broken(&mut self) -> Arguments {
        self.take_remainder();
        if self.is_closed() { Arguments::Unreadable } else { Arguments::CutOff }
    }

    /// A value whose end is missing would swallow the next one, so that gives none.
    fn value(&mut self) -> Option<&'a str> {
        let is_of_value =
            |it: Frame<'_>| matches!(it, Frame::ValueEnd | Frame::Parameter(_) | Frame::Key);
        let end = frame::find(self.rest, is_of_value)?;
        let (value, rest) = self.rest.split_at(end.start);
        frame::recognize(rest).filter(|(frame, _)| *frame == Frame::ValueEnd)?;
        self.rest = &rest[end.len()..];
        // The line breaks beside the tags are no part of it.
        let value = value.strip_prefix('\n').unwrap_or(value);
        Some(value.strip_suffix('\n').unwrap_or(value))
    }
}

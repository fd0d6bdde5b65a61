//! Tool calls that a model wrote as text, because its server did not take them out.

mod block;
mod call;
mod frame;
mod stance;

pub(crate) use call::{Arguments, WrittenCall};

use super::Limits;
use super::marker::{self, Marker};
use crate::outcome::Finish;
use block::Block;
use frame::Frame;
use stance::Stance;

/// So many places that look like a call are read, which keeps the time linear.
const MOST_BLOCKS: usize = 128;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Written {
    /// Any call in it is only shown.
    Words,
    /// It has a call that may be made or only shown.
    Unclear,
    Calls {
        words: String,
        calls: Vec<WrittenCall>,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct CallReader<'a> {
    pub(crate) is_tool: &'a dyn Fn(&str) -> bool,
    /// Whether the text of a call stands in what a user or a tool wrote.
    pub(crate) is_copied: &'a dyn Fn(&str) -> bool,
    pub(crate) finish: Finish,
    pub(crate) limits: Limits,
    /// A reply with more is not read to its end, and its calls are given only to be counted.
    pub(crate) most_calls: usize,
}

impl CallReader<'_> {
    /// `text` must be [without its reasoning](without_reasoning).
    pub(crate) fn read(self, text: &str) -> Written {
        let (proses, blocks) = self.blocks(text);
        if blocks.is_empty() {
            return self.without_frames(text);
        }
        if blocks.iter().map(|(_, calls)| calls.len()).sum::<usize>() > self.most_calls {
            let calls = blocks.into_iter().flat_map(|(_, calls)| calls).collect();
            return Written::Calls { words: String::new(), calls };
        }
        let (mut words, mut calls, mut earlier) = (String::new(), Vec::new(), String::new());
        for ((written, block), around) in blocks.into_iter().zip(proses.windows(2)) {
            earlier.push_str(around[0]);
            words.push_str(around[0]);
            let is_copied = (self.is_copied)(without_outer_frames(written));
            match stance::of(&earlier, around[0], around[1]) {
                _ if is_copied || is_reasoning_open(&earlier) => words.push_str(written),
                Stance::Shown => words.push_str(written),
                Stance::Unclear => return Written::Unclear,
                Stance::Made => calls.extend(block),
            }
        }
        words.extend(proses.last().copied());
        if calls.is_empty() {
            Written::Words
        } else {
            Written::Calls { words: words.trim().to_owned(), calls }
        }
    }

    /// Each block with its text, and the prose before, between and after them. All from a result on is
    /// left out: the model made that up or quotes it, and what follows rests on it.
    fn blocks(self, text: &str) -> (Vec<&str>, Vec<(&str, Vec<WrittenCall>)>) {
        let (mut proses, mut blocks, mut prose_start, mut at) = (Vec::new(), Vec::new(), 0, 0);
        let opens = |it: Frame<'_>| matches!(it, Frame::Open | Frame::Function(_) | Frame::Result);
        let mut end = text.len();
        for _ in 0..MOST_BLOCKS {
            let Some(opener) = frame::find(&text[at..], opens) else { break };
            let (start, rest) = (at + opener.start, &text[at + opener.start..]);
            if frame::recognize(rest).is_some_and(|(frame, _)| frame == Frame::Result) {
                end = start;
                break;
            }
            let block = Block::read(rest, self);
            at = text.len() - block.rest.len();
            if !block.calls.is_empty() {
                proses.push(&text[prose_start..start]);
                blocks.push((&text[start..at], block.calls));
                prose_start = at;
            }
        }
        proses.push(&text[prose_start..end]);
        (proses, blocks)
    }

    /// With no frame to say that it is a call, it must be all of the reply and name a tool.
    fn without_frames(self, text: &str) -> Written {
        let text = text.trim();
        let fenced = text.strip_prefix("```").and_then(|inside| inside.strip_suffix("```"));
        let code = fenced.map_or(text, |inside| inside[marker::fence_info(inside).len()..].trim());
        let has_tool =
            |calls: &Vec<WrittenCall>| calls.iter().any(|call| (self.is_tool)(&call.name));
        if let Some(calls) = call::in_python(code).or_else(|| self.envelopes(code)).filter(has_tool)
        {
            let is_copied = (self.is_copied)(code);
            return if is_copied {
                Written::Words
            } else {
                Written::Calls { words: String::new(), calls }
            };
        }
        let announced = text.find('{').filter(|start| stance::announces_call(&text[..*start]));
        let json = announced.and_then(|start| call::bracketed(&text[start..]));
        let calls =
            json.filter(|json| !(self.is_copied)(json)).and_then(|json| self.envelopes(json));
        if calls.is_some_and(|calls| has_tool(&calls)) { Written::Unclear } else { Written::Words }
    }

    fn envelopes(self, mut rest: &str) -> Option<Vec<WrittenCall>> {
        let mut calls = Vec::new();
        while !rest.is_empty() && calls.len() <= self.most_calls {
            let json = call::bracketed(rest).filter(|json| !json.starts_with('('))?;
            calls.extend(call::in_json(json, false, self.limits)?);
            rest = rest[json.len()..].trim_start_matches([';', ',', ' ', '\n', '\r']);
        }
        Some(calls)
    }
}

/// A model that copies a call may put it into frames of its own.
fn without_outer_frames(written: &str) -> &str {
    let mut rest = written.trim();
    while let Some((Frame::Open, length)) = frame::recognize(rest) {
        rest = rest[length..].trim_start();
    }
    call::bracketed(rest).unwrap_or(written)
}

fn is_reasoning_open(prose: &str) -> bool {
    let mut rest = prose;
    while let Some(opener) = marker::find(rest, |it, _| matches!(it, Marker::ReasoningOpen(_))) {
        match past_reasoning(&rest[opener.start..]) {
            Some(after) => rest = after,
            None => return true,
        }
    }
    false
}

/// The text after the block of reasoning that `block` begins with, if that ends.
fn past_reasoning(block: &str) -> Option<&str> {
    let (Marker::ReasoningOpen(until), length) = marker::recognize(block)? else { return None };
    let end = marker::find(&block[length..], |marker, rest| until.is_met(block, marker, rest))?;
    let rest = &block[length + end.start..];
    // The header of the next channel may open a call.
    let opens_call = frame::recognize(rest).is_some_and(|(frame, _)| frame == Frame::Open);
    Some(if opens_call { rest } else { &rest[end.len()..] })
}

/// `text` without the reasoning that it begins with. A call in there is only a draft.
pub(crate) fn without_reasoning(text: &str) -> &str {
    let text = text.trim();
    if let Some((Marker::ReasoningOpen(_), _)) = marker::recognize(text) {
        return past_reasoning(text).unwrap_or_default().trim_start();
    }
    // Some templates write the opener themselves. Inside a JSON string, no line can end after it.
    let closes = |marker, rest: &str| {
        let after = marker::recognize(rest).map_or(rest, |(_, length)| &rest[length..]);
        matches!(marker, Marker::ReasoningClose(_))
            && (after.is_empty() || after.starts_with(['\n', '\r', '<']))
    };
    let end = marker::find(text, closes).filter(|end| !is_reasoning_open(&text[..end.start]));
    end.map_or(text, |end| text[end.end..].trim_start())
}

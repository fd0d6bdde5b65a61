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
    /// Whether a call stands in what a user or a tool wrote.
    pub(crate) is_copied: &'a dyn Fn(&WrittenCall) -> bool,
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
        for ((written, mut block), around) in blocks.into_iter().zip(proses.windows(2)) {
            earlier.push_str(around[0]);
            words.push_str(around[0]);
            block.retain(|call| !(self.is_copied)(call));
            match stance::of(&earlier, around[0], around[1]) {
                _ if block.is_empty() || is_reasoning_open(&earlier) => words.push_str(written),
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
        let (mut end, mut count) = (text.len(), 0);
        for _ in 0..MOST_BLOCKS {
            let opener = frame::find(&text[at..], opens).filter(|_| count <= self.most_calls);
            let Some(opener) = opener else { break };
            let (start, rest) = (at + opener.start, &text[at + opener.start..]);
            if frame::recognize(rest).is_some_and(|(frame, _)| frame == Frame::Result) {
                end = start;
                break;
            }
            let block = Block::read(rest, self);
            (at, count) = (text.len() - block.rest.len(), count + block.calls.len());
            if !block.calls.is_empty() {
                proses.push(&text[prose_start..start]);
                blocks.push((&text[start..at], block.calls));
                prose_start = at;
            }
        }
        proses.push(&text[prose_start..end]);
        (proses, blocks)
    }

    /// With no frame to say that it is a call, it must name a tool. It must also be all of the reply,
    /// or end one that announces it.
    fn without_frames(self, text: &str) -> Written {
        let text = text.trim();
        let (mut words, mut rest) = ("", text);
        let is_own_line = |start: usize| text[..start].trim_end_matches(' ').ends_with('\n');
        let start =
            text.find('{').filter(|it| is_own_line(*it) || stance::announces_call(&text[..*it]));
        if let Some(start) = start.filter(|_| call::in_python(text).is_none()) {
            let fence = text[..start].rfind("```");
            (words, rest) = text.split_at(fence.unwrap_or(start));
        }
        let fenced = rest.strip_prefix("```").and_then(|inside| inside.strip_suffix("```"));
        let code = fenced.map_or(rest, |inside| inside[marker::fence_info(inside).len()..].trim());
        let own = |mut calls: Vec<WrittenCall>| {
            if calls.len() <= self.most_calls {
                calls.retain(|call| !(self.is_copied)(call));
            }
            calls.iter().any(|call| (self.is_tool)(&call.name)).then_some(calls)
        };
        // GLM-4 writes the name on a line of its own.
        if (self.is_tool)(words.trim()) && call::bracketed(code) == Some(code) {
            let calls = own(vec![WrittenCall::new(words.trim(), Arguments::Json(code.to_owned()))]);
            return calls
                .map_or(Written::Words, |calls| Written::Calls { words: String::new(), calls });
        }
        let stance = stance::of("", words, "");
        let is_set_apart = words.is_empty() || words.ends_with('\n');
        match call::in_python(code).or_else(|| self.envelopes(code)).and_then(own) {
            _ if stance == Stance::Shown => Written::Words,
            Some(calls) if stance == Stance::Made && is_set_apart => {
                Written::Calls { words: words.trim().to_owned(), calls }
            }
            _ => {
                let json = start.and_then(|start| call::bracketed(&text[start..]));
                let calls = json.and_then(|json| self.envelopes(json)).and_then(own);
                if calls.is_some() { Written::Unclear } else { Written::Words }
            }
        }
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

//! Walks a reply and finds its candidates: the places where JSON may stand.

use std::ops::Range;

use super::extent;
use super::marker::{self, Marker};
use super::scan::{Input, Mark, Scanner, Stop, is_odd_space, mark};
use crate::json::Kind;
use crate::outcome::{Repair, RepairKind};
use crate::text::SyntaxFault;

/// A bracket in prose is scanned, and then the text after it is read again. This many times the
/// reply's length may be spent so, which keeps time linear.
const REREADING_FACTOR: usize = 8;

pub(crate) enum Step {
    /// The locator's scanner holds what was read of it.
    Candidate(Candidate),
    /// A reasoning block that had no opening tag ended: everything so far was a draft.
    Drafts,
    Waiting,
    End,
}

#[derive(Debug, Clone)]
pub(crate) struct Candidate {
    pub(crate) span: Range<usize>,
    pub(crate) stop: Stop,
    /// Whether it fills the reply, a fence or a pair of tags.
    pub(crate) is_alone: bool,
}

#[derive(Debug, Clone, Copy)]
enum State {
    Outside,
    Reasoning { start: usize, end: Marker },
    Scanning { start: usize, is_bracketed: bool },
}

#[derive(Debug)]
pub(crate) struct Locator {
    pub(crate) scanner: Scanner,
    /// Everything that was passed over, other than prose and candidates.
    pub(crate) cleanups: Vec<Repair>,
    position: usize,
    state: State,
    in_fence: bool,
    /// Whether no prose stands between the start of the reply or block and `position`.
    at_block_start: bool,
    reread: usize,
}

impl Locator {
    pub(crate) fn new(depth_limit: usize) -> Self {
        Self {
            scanner: Scanner::new(depth_limit),
            cleanups: Vec::new(),
            position: 0,
            state: State::Outside,
            in_fence: false,
            at_block_start: true,
            reread: 0,
        }
    }

    /// Where the candidate that is being read starts, and whether it opens its block.
    pub(crate) fn open_candidate(&self) -> Option<(usize, bool)> {
        match self.state {
            State::Scanning { start, .. } => Some((start, self.at_block_start)),
            _ => None,
        }
    }

    /// The first byte that the next call will look at.
    pub(crate) fn reached(&self) -> usize {
        match self.state {
            State::Scanning { .. } => self.scanner.reached(),
            _ => self.position,
        }
    }

    pub(crate) fn is_reasoning(&self) -> bool {
        matches!(self.state, State::Reasoning { .. })
    }

    pub(crate) fn next(&mut self, input: Input<'_>) -> Step {
        loop {
            let step = match self.state {
                State::Outside => self.pass_over(input),
                State::Reasoning { start, end } => self.skip_reasoning(input, start, end),
                State::Scanning { start, is_bracketed } => self.scan(input, start, is_bracketed),
            };
            if let Some(step) = step {
                return step;
            }
        }
    }

    fn pass_over(&mut self, input: Input<'_>) -> Option<Step> {
        let rest = input.from(self.position).trim_ascii_start();
        self.position = input.text.len() - rest.len();
        let Some(first) = rest.chars().next() else {
            return Some(if input.is_final { Step::End } else { Step::Waiting });
        };
        if !input.is_final && marker_may_be_arriving(rest) {
            return Some(Step::Waiting);
        }
        if let Some((marker, length)) = marker::recognize(rest) {
            return self.pass_marker(rest, marker, length);
        }
        let is_bracketed = matches!(mark(first), Some(Mark::Open { .. }));
        if ["'''", "\"\"\""].iter().any(|quotes| rest.starts_with(quotes)) {
            // A fence only out here. Within a candidate, these are quotes.
            self.skip(RepairKind::Fence, 3 + fence_info(&rest[3..]).len());
        } else if is_bracketed || (self.at_block_start && may_start_scalar(first)) {
            self.scanner.restart(self.position);
            self.state = State::Scanning { start: self.position, is_bracketed };
        } else if is_odd_space(first) {
            self.skip(
                RepairKind::Invisible,
                rest.len() - rest.trim_start_matches(is_odd_space).len(),
            );
        } else if first == '`' {
            self.skip(RepairKind::Fence, 1);
        } else {
            self.pass_prose(input);
        }
        None
    }

    fn pass_prose(&mut self, input: Input<'_>) {
        self.at_block_start = false;
        // 0xef leads the full-width brackets. Each of these bytes starts a character.
        let may_matter = |byte: u8| marker::may_start_with(byte) || matches!(byte, b'{' | 0xef);
        let rest = input.from(self.position);
        self.position +=
            rest.bytes().skip(1).position(may_matter).map_or(rest.len(), |length| length + 1);
    }

    fn pass_marker(&mut self, rest: &str, marker: Marker, length: usize) -> Option<Step> {
        match marker {
            Marker::Fence if self.in_fence => {
                self.skip(RepairKind::Fence, length);
                (self.in_fence, self.at_block_start) = (false, false);
            }
            Marker::Fence => {
                let info = fence_info(&rest[length..]);
                if marker::reasoning_tag(info.trim()).is_some() {
                    self.state = State::Reasoning { start: self.position, end: Marker::Fence };
                    self.position += length;
                } else {
                    self.skip(RepairKind::Fence, length + info.len());
                    (self.in_fence, self.at_block_start) = (true, true);
                }
            }
            Marker::ReasoningOpen(name) => {
                self.state =
                    State::Reasoning { start: self.position, end: Marker::ReasoningClose(name) };
                self.position += length;
            }
            Marker::ReasoningClose(_) => {
                self.position += length;
                self.cleanups.clear();
                self.cleanups.push(Repair::new(RepairKind::Reasoning, 0..self.position));
                (self.in_fence, self.at_block_start) = (false, true);
                return Some(Step::Drafts);
            }
            Marker::TagOpen | Marker::TagClose => {
                self.skip(RepairKind::Tag, length);
                self.at_block_start = marker == Marker::TagOpen;
            }
            Marker::Token => {
                let role = ["assistant", "model"]
                    .into_iter()
                    .find(|role| rest[length..].starts_with(role));
                self.skip(RepairKind::EndToken, length + role.map_or(0, str::len));
            }
        }
        None
    }

    fn skip_reasoning(&mut self, input: Input<'_>, start: usize, end: Marker) -> Option<Step> {
        if let Some(closer) = marker::find(input.from(self.position), |marker| marker == end) {
            self.position += closer.end;
            self.cleanups.push(Repair::new(RepairKind::Reasoning, start..self.position));
            self.state = State::Outside;
            return None;
        }
        if input.is_final {
            self.cleanups.push(Repair::new(RepairKind::Reasoning, start..input.text.len()));
            return Some(Step::End);
        }
        let tail = input.text.floor_char_boundary(input.text.len().saturating_sub(32));
        self.position = self.position.max(tail);
        Some(Step::Waiting)
    }

    fn scan(&mut self, input: Input<'_>, start: usize, is_bracketed: bool) -> Option<Step> {
        let mut stop = self.scanner.run(input);
        let mut end = self.scanner.position;
        if stop == Stop::Waiting {
            return Some(Step::Waiting);
        }
        let fills_block = || stop == Stop::Done && extent::ends_block(input.from(end));
        if !(is_bracketed || fills_block() || self.is_cut_text(input, start, &stop)) {
            self.reread_from(input, start, &stop);
            return None;
        }
        let is_data = self.scanner.is_committed
            || extent::opens_data(input.from(start))
            || (self.at_block_start && stop == Stop::Cut);
        match &stop {
            Stop::Done if end == input.text.len() => {}
            Stop::Done => (stop, end) = self.check_sequel(input, end),
            Stop::Cut if is_data && self.scanner.is_at_block_end(input) => {}
            Stop::Cut if is_data => end = input.text.len(),
            Stop::Broken(_, fault) if is_data => end = self.broken_end(input, start, fault.end),
            Stop::Cut | Stop::Broken(..) => {
                let opens_block = self.at_block_start;
                self.reread_from(input, start, &stop);
                return opens_block.then_some(Step::Candidate(Candidate {
                    span: start..self.position,
                    stop,
                    is_alone: false,
                }));
            }
            Stop::TooDeep | Stop::Waiting => end = input.text.len(),
        }
        let is_alone = self.at_block_start && extent::ends_block(input.from(end));
        self.position = self.position.max(end);
        (self.state, self.at_block_start) = (State::Outside, false);
        Some(Step::Candidate(Candidate { span: start..end, stop, is_alone }))
    }

    /// Whether the block is one string that was cut off. What it holds is text, not a candidate.
    fn is_cut_text(&self, input: Input<'_>, start: usize, stop: &Stop) -> bool {
        let has_no_end = |text: Range<usize>| !input.text[text].replace("\\\"", "").contains('"');
        *stop == Stop::Cut
            && input.from(start).starts_with('"')
            && self.scanner.open_text().is_some_and(has_no_end)
    }

    /// What was scanned from `start` was prose, in which a candidate may yet begin.
    fn reread_from(&mut self, input: Input<'_>, start: usize, stop: &Stop) {
        let scanned = match stop {
            Stop::Cut if !self.scanner.is_at_block_end(input) => input.text.len(),
            Stop::Broken(_, fault) => fault.end.max(self.scanner.reached()),
            _ => self.scanner.position,
        };
        self.state = State::Outside;
        self.position = start;
        self.pass_prose(input);
        if !self.may_reread(input, scanned.saturating_sub(start)) {
            self.position = self.position.max(scanned);
        }
    }

    fn may_reread(&mut self, input: Input<'_>, length: usize) -> bool {
        self.reread = self.reread.saturating_add(length);
        self.reread <= input.text.len().saturating_mul(REREADING_FACTOR).max(1 << 20)
    }

    /// Takes the surplus closers after a whole value, unless data follows them.
    fn check_sequel(&mut self, input: Input<'_>, end: usize) -> (Stop, usize) {
        let kind = self.scanner.tree.entries[0].kind;
        let after = end + extent::surplus_closers(input.from(end));
        let has_data = self.scanner.tree.entries.len() > 1;
        if has_data && extent::continues_data(input.from(after), kind == Kind::Object) {
            return (
                Stop::Broken(
                    SyntaxFault::DataAfterEnd,
                    input.text.floor_char_boundary(end - 1)..after,
                ),
                after,
            );
        }
        if after > end {
            self.scanner.repairs.push(Repair::new(RepairKind::SurplusCloser, end..after));
        }
        (Stop::Done, after)
    }

    /// Where a broken candidate ends. Nothing inside it may be taken for an answer.
    fn broken_end(&mut self, input: Input<'_>, start: usize, fault_end: usize) -> usize {
        let rest = input.from(start);
        if !self.may_reread(input, 0) {
            return input.text.len();
        }
        let (length, is_exact) = extent::balanced_length(rest);
        if !is_exact {
            self.may_reread(input, rest.len());
        }
        if let Some(length) = length {
            return fault_end.max(start + length);
        }
        // It never closes. A draft ends with its reasoning, and anything else with its block.
        let draft_end = marker::find(rest, |marker| matches!(marker, Marker::ReasoningClose(_)));
        let block_end = || {
            marker::find(input.from(fault_end), Marker::ends_block)
                .map(|marker| fault_end + marker.start)
        };
        draft_end.map(|marker| start + marker.start).or_else(block_end).unwrap_or(input.text.len())
    }

    fn skip(&mut self, kind: RepairKind, length: usize) {
        self.cleanups.push(Repair::new(kind, self.position..self.position + length));
        self.position += length;
    }
}

fn may_start_scalar(first: char) -> bool {
    matches!(first, '"' | '\'' | '“' | '-' | '0'..='9' | 't' | 'f' | 'n' | 'T' | 'F' | 'N')
}

fn marker_may_be_arriving(rest: &str) -> bool {
    let lacks = |end: char| rest.len() < marker::LONGEST && !rest.contains([end, '\n', '{']);
    match rest.as_bytes() {
        [b'`' | b'~', ..] => lacks('['),
        [b'<', ..] => lacks('>') || (rest.starts_with("<|channel|>") && rest.len() < 32),
        [b'['] | [b'[', b'/' | b'A'..=b'Z', ..] => lacks(']'),
        _ => rest.starts_with('◁') && lacks('▷'),
    }
}

/// What follows an opening fence and is not content: its language, and any attributes.
fn fence_info(rest: &str) -> &str {
    let head = &rest[..rest.floor_char_boundary(marker::LONGEST)];
    match head.find(['\n', '{', '[', '`', '<']) {
        Some(end) if head[end..].starts_with('\n') => head[..end].trim_end(),
        _ if head.get(..4).is_some_and(|language| language.eq_ignore_ascii_case("json")) => {
            &head[..4]
        }
        _ => "",
    }
}

//! Web pages. Only the tokens are read, since building a tree takes quadratic time on deep nesting.

mod charset;
mod page;

use std::cell::RefCell;

use html5ever::TokenizerResult;
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{
    BufferQueue, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};

pub(crate) use charset::decoded;
use page::Page;

use crate::error::Fault;
use crate::limits::Budget;

/// The time is checked after each piece of this many bytes.
const PIECE: usize = 16 << 10;

/// The text that a browser shows.
pub(crate) fn text(html: &str, budget: &Budget) -> Result<String, Fault> {
    let tokenizer = Tokenizer::new(Sink::default(), TokenizerOpts::default());
    let (queue, mut rest) = (BufferQueue::default(), html);
    while !rest.is_empty() {
        let (piece, later) = rest.split_at(rest.ceil_char_boundary(PIECE));
        queue.push_back(StrTendril::from_slice(piece));
        while !matches!(tokenizer.feed(&queue), TokenizerResult::Done) {}
        budget.check_time()?;
        rest = later;
    }
    tokenizer.end();
    Ok(tokenizer.sink.0.take().into_text())
}

#[derive(Default)]
struct Sink(RefCell<Page>);

impl TokenSink for Sink {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        let mut page = self.0.borrow_mut();
        match token {
            Token::CharacterTokens(text) => page.text(&text),
            Token::TagToken(tag) if tag.kind == TagKind::EndTag => page.close(&tag.name),
            Token::TagToken(tag) => {
                page.open(&tag);
                // In these, `<` starts no tag. XHTML may close them at once.
                return match &*tag.name {
                    _ if tag.self_closing => TokenSinkResult::Continue,
                    "script" => TokenSinkResult::RawData(RawKind::ScriptData),
                    "style" | "iframe" | "noframes" => TokenSinkResult::RawData(RawKind::Rawtext),
                    "title" | "textarea" => TokenSinkResult::RawData(RawKind::Rcdata),
                    _ => TokenSinkResult::Continue,
                };
            }
            _ => {}
        }
        TokenSinkResult::Continue
    }
}

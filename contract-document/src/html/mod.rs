//! Web pages. Only the tokens are read, since building a tree takes quadratic time on deep nesting.

mod charset;
mod image;
mod page;
mod tag;

use std::cell::RefCell;
use std::collections::HashMap;

use html5ever::TokenizerResult;
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{
    BufferQueue, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};

pub(crate) use charset::decoded;
pub(crate) use image::Image;
use page::Page;
#[cfg(feature = "markdown")]
pub(crate) use tag::is_void;

use crate::cause::Cause;
use crate::content::Content;
use crate::limits::Budget;

/// The time is checked after each piece of this many bytes.
const PIECE: usize = 16 << 10;

/// What a browser shows.
#[derive(Default)]
pub(crate) struct Shown {
    pub(crate) text: String,
    pub(crate) unread: Vec<Cause>,
    /// The pictures that are other parts of a mail, by their content ids.
    pub(crate) images: HashMap<String, Image>,
}

pub(crate) fn read(html: &str, budget: &Budget) -> Result<Content, Cause> {
    let Shown { text, unread, .. } = shown(html, budget)?;
    Ok(Content { unread, ..Content::of_text(text) })
}

pub(crate) fn shown(html: &str, budget: &Budget) -> Result<Shown, Cause> {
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
    Ok(tokenizer.sink.0.take().into_shown())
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

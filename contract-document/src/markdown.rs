//! Markdown, as the page that it renders to.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::error::Fault;
use crate::limits::Budget;
use crate::{html, plain};

pub(crate) fn text(bytes: &[u8], budget: &Budget) -> Result<String, Fault> {
    let markdown = plain::decoded(bytes)?;
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let events = Parser::new_ext(&markdown, options).map(|event| match event {
        // People write one label on each line, and expect it to stay there.
        Event::SoftBreak => Event::HardBreak,
        // Front matter often holds the title and the date.
        Event::Start(Tag::MetadataBlock(_)) => Event::Html("<pre>".into()),
        Event::End(TagEnd::MetadataBlock(_)) => Event::Html("</pre>".into()),
        event => event,
    });
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, events);
    html::text(&page, budget)
}

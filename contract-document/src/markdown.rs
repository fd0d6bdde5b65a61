//! Markdown, as the page that it renders to, but with what rendering would swallow.

use std::collections::HashSet;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::cause::Cause;
use crate::content::Content;
use crate::error::ErrorKind;
use crate::limits::Budget;
use crate::{html, plain};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);

pub(crate) fn read(bytes: &[u8], budget: &Budget) -> Result<Content, Cause> {
    let markdown = with_placeholders_escaped(&plain::decoded(bytes)?);
    let (mut cell_end, mut loses_cells) = (0, false);
    let events = Parser::new_ext(&markdown, OPTIONS).into_offset_iter();
    let events = events.map(|(event, span)| match event {
        // People write one label on each line, and expect it to stay there.
        Event::SoftBreak => Event::HardBreak,
        // Front matter often holds the title and the date.
        Event::Start(Tag::MetadataBlock(_)) => Event::Html("<pre>".into()),
        Event::End(TagEnd::MetadataBlock(_)) => Event::Html("</pre>".into()),
        Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis)
            if multiplies(&markdown, &span) =>
        {
            Event::Text("*".into())
        }
        Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if multiplies(&markdown, &span) => {
            Event::Text("**".into())
        }
        // They keep their names, since numbers in their place would not be in the file.
        Event::FootnoteReference(name) => Event::Text(format!("[^{name}]").into()),
        Event::Start(Tag::FootnoteDefinition(name)) => Event::Text(format!("[^{name}]:").into()),
        Event::End(TagEnd::TableCell) => {
            cell_end = span.end;
            event
        }
        Event::End(TagEnd::TableRow) => {
            let rest = markdown.get(cell_end..span.end).unwrap_or_default();
            loses_cells |= rest.contains(char::is_alphanumeric);
            event
        }
        event => event,
    });
    let mut page = String::new();
    pulldown_cmark::html::push_html(&mut page, events);
    let mut content = html::read(&page, budget)?;
    if loses_cells {
        let reason = "the cells of a row that are past its table's heading are not read; add a heading for them";
        content.unread.push(Cause::new(ErrorKind::Damaged, reason));
    }
    Ok(content)
}

/// Whether the stars of an emphasis stand inside a formula, as those of `2*3*4` do.
fn multiplies(markdown: &str, emphasis: &Range<usize>) -> bool {
    let (before, after) = (&markdown[..emphasis.start], &markdown[emphasis.end..]);
    markdown[emphasis.start..].starts_with('*')
        && (before.ends_with(|last: char| last.is_ascii_alphanumeric() || last == ')')
            || after.starts_with(|next: char| next.is_ascii_digit()))
}

/// `<Customer Name>` has the form of a tag, but nothing closes it.
fn with_placeholders_escaped(markdown: &str) -> String {
    let closed: HashSet<_> = markdown.split("</").skip(1).map(tag_name).collect();
    let is_placeholder = |tag: &str| {
        let name = tag_name(tag);
        let needs_no_end =
            html::is_void(&name) || matches!(&*name, "p" | "li" | "tr" | "td" | "th");
        !name.is_empty() && !needs_no_end && !closed.contains(&name)
    };
    let (mut escaped, mut copied) = (String::new(), 0);
    for (event, span) in Parser::new_ext(markdown, OPTIONS).into_offset_iter() {
        if !matches!(event, Event::Html(_) | Event::InlineHtml(_)) {
            continue;
        }
        for at in markdown[span.clone()].match_indices('<').map(|(at, _)| span.start + at) {
            if at >= copied && is_placeholder(&markdown[at + 1..]) {
                escaped.extend([&markdown[copied..at], "&lt;"]);
                copied = at + 1;
            }
        }
    }
    escaped + &markdown[copied..]
}

/// The name that the text starts with, in lower case.
fn tag_name(text: &str) -> String {
    let name =
        text.chars().take_while(|character| character.is_ascii_alphanumeric() || *character == '-');
    name.map(|character| character.to_ascii_lowercase()).collect()
}

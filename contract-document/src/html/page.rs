//! What each element does to the text.

use html5ever::LocalName;
use html5ever::tokenizer::Tag;

use crate::flow::Flow;

/// Deeper elements are still read, but they hide nothing.
const DEEPEST: usize = 256;

#[derive(Default)]
pub(super) struct Page {
    flow: Flow,
    open: Vec<Element>,
    follows_span: bool,
}

struct Element {
    name: LocalName,
    is_hidden: bool,
    keeps_space: bool,
    /// In a numbered list, the number of its next item.
    next_number: Option<usize>,
}

impl Page {
    pub(super) fn text(&mut self, text: &str) {
        self.follows_span = false;
        match self.open.last() {
            Some(element) if element.is_hidden => {}
            Some(element) if element.keeps_space => self.flow.text(text),
            _ => self.flow.words(text),
        }
    }

    pub(super) fn open(&mut self, tag: &Tag) {
        let name = &*tag.name;
        self.close_implied(name);
        let is_hidden = self.is_hidden() || hides(tag);
        if !is_hidden {
            self.start(tag);
        }
        let is_closed = tag.self_closing && (is_hidden || name == "textarea");
        if !is_void(name) && !is_closed && self.open.len() < DEEPEST {
            let keeps_space = matches!(name, "pre" | "textarea")
                || style(tag).contains("white-space:pre")
                || self.open.last().is_some_and(|parent| parent.keeps_space);
            let next_number = (name == "ol").then(|| number(tag, "start"));
            self.open.push(Element { name: tag.name.clone(), is_hidden, keeps_space, next_number });
        }
    }

    pub(super) fn close(&mut self, name: &LocalName) {
        let at = self.open.iter().rposition(|element| element.name == *name);
        let was_hidden = at.map_or(self.is_hidden(), |at| self.open[at].is_hidden);
        // A stray end tag inside a cell closes nothing around its table.
        let is_in_reach =
            |at: &usize| self.open[at + 1..].iter().all(|inner| &*inner.name != "table");
        if let Some(at) = at.filter(is_in_reach) {
            self.open.truncate(at);
        }
        self.follows_span = matches!(&**name, "span" | "label");
        match &**name {
            _ if was_hidden => {}
            "table" => self.flow.end_table(),
            "sup" | "del" | "s" | "strike" => self.flow.seam(),
            "br" => self.flow.line_break(),
            name => self.edge(name),
        }
    }

    pub(super) fn into_text(mut self) -> String {
        self.flow.take()
    }

    fn is_hidden(&self) -> bool {
        self.open.last().is_some_and(|element| element.is_hidden)
    }

    /// Some elements need no end tag, and end where the next of their kind starts.
    fn close_implied(&mut self, name: &str) {
        let (ended, bounds): (&[&str], &[&str]) = match name {
            "td" | "th" => (&["td", "th"], &["table"]),
            "tr" => (&["tr"], &["table"]),
            "li" => (&["li"], &["ul", "ol", "table"]),
            "dt" | "dd" => (&["dt", "dd"], &["dl", "table"]),
            "option" => (&["option"], &["select"]),
            "p" | "div" | "table" | "ul" | "ol" => (&["p"], &["table", "div"]),
            _ => return,
        };
        let is_among = |element: &Element, names: &[&str]| names.contains(&&*element.name);
        let nearest = self
            .open
            .iter()
            .rposition(|element| is_among(element, ended) || is_among(element, bounds));
        if let Some(at) = nearest.filter(|at| is_among(&self.open[*at], ended)) {
            self.open.truncate(at);
        }
    }

    fn start(&mut self, tag: &Tag) {
        let follows_span = std::mem::take(&mut self.follows_span);
        match &*tag.name {
            "table" => self.flow.start_table(),
            "tr" => self.flow.start_row(),
            "td" | "th" => {
                self.flow.start_cell();
                self.flow.span(number(tag, "colspan"), number(tag, "rowspan"));
            }
            "br" => self.flow.line_break(),
            "li" => self.start_item(),
            "img" => self.apart(attribute(tag, "alt").unwrap_or_default()),
            "input" => self.apart(entered(tag)),
            "sup" | "del" | "s" | "strike" => self.flow.seam(),
            // A style sheet often puts such a pair at the two ends of a line.
            "span"
                if follows_span
                    && (attribute(tag, "class").is_some() || style(tag).contains("float")) =>
            {
                self.flow.seam()
            }
            name => match name.as_bytes() {
                [b'h', level @ b'1'..=b'6'] => self.flow.start_heading(usize::from(level - b'0')),
                _ => self.edge(name),
            },
        }
    }

    fn start_item(&mut self) {
        self.flow.end_line();
        match self.open.last_mut().and_then(|list| list.next_number.as_mut()) {
            Some(number) => {
                self.flow.text(&format!("{number}. "));
                *number = number.saturating_add(1);
            }
            // A hyphen before a number would be read as its sign.
            None => self.flow.text("• "),
        }
    }

    fn apart(&mut self, text: &str) {
        if !text.is_empty() {
            self.flow.words(&format!(" {text} "));
        }
    }

    /// The start or the end of an element.
    fn edge(&mut self, name: &str) {
        let is_in_item = self.open.last().is_some_and(|parent| &*parent.name == "li");
        match name {
            // It goes on after the item's bullet.
            "p" if is_in_item => self.flow.words(" "),
            "ul" | "ol" if is_in_item => self.flow.end_line(),
            "p" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "ul" | "ol" | "dl" | "pre" | "hr"
            | "blockquote" | "section" | "article" | "header" | "footer" | "figure" => {
                self.flow.end_paragraph()
            }
            "div" | "li" | "dt" | "dd" | "address" | "aside" | "caption" | "center" | "details"
            | "fieldset" | "figcaption" | "form" | "legend" | "main" | "nav" | "summary" => {
                self.flow.end_line()
            }
            "button" | "select" | "option" | "textarea" | "text" => self.flow.words(" "),
            _ => {}
        }
    }
}

fn hides(tag: &Tag) -> bool {
    match &*tag.name {
        "script" | "style" | "title" | "template" | "iframe" | "noframes" | "rt" | "rp" | "xml" => {
            true
        }
        "option" => attribute(tag, "selected").is_none(),
        // Some pages hide all of themselves until a script has run.
        "html" | "body" => false,
        _ => attribute(tag, "hidden").is_some() || style(tag).contains("display:none"),
    }
}

fn is_void(name: &str) -> bool {
    const VOID: [&str; 13] = [
        "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source",
        "track", "wbr",
    ];
    VOID.contains(&name)
}

/// What a field of a form shows.
fn entered(tag: &Tag) -> &str {
    match attribute(tag, "type").unwrap_or_default().to_ascii_lowercase().as_str() {
        "hidden" | "password" | "image" => "",
        "checkbox" | "radio" if attribute(tag, "checked").is_some() => "☒",
        "checkbox" | "radio" => "☐",
        _ => attribute(tag, "value").unwrap_or_default(),
    }
}

fn attribute<'a>(tag: &'a Tag, name: &str) -> Option<&'a str> {
    tag.attrs
        .iter()
        .find(|attribute| &*attribute.name.local == name)
        .map(|attribute| &*attribute.value)
}

fn number(tag: &Tag, name: &str) -> usize {
    attribute(tag, name).and_then(|value| value.trim().parse().ok()).unwrap_or(1)
}

fn style(tag: &Tag) -> String {
    attribute(tag, "style").unwrap_or_default().replace(' ', "").to_ascii_lowercase()
}

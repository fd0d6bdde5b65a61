//! What each element does to the text.

use html5ever::LocalName;
use html5ever::tokenizer::Tag;

use super::Shown;
use super::image::{self, Image};
use super::tag::{
    Display, Style, attribute, entered, hides, is_block, is_paragraph, is_void, number, strikes,
};
use crate::flow::{Flow, Seam};

/// Deeper elements are still read, but their styles do not count.
const DEEPEST: usize = 256;

#[derive(Default)]
pub(super) struct Page {
    flow: Flow,
    open: Vec<Element>,
    /// The element that has just ended, with no text after it.
    closed: Option<LocalName>,
    shown: Shown,
}

struct Element {
    name: LocalName,
    display: Display,
    display_of_children: Option<Display>,
    last_child: Child,
    is_hidden: bool,
    is_struck: bool,
    keeps_space: bool,
    /// In a numbered list, the number of its next item.
    next_number: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Child {
    /// There is none on this line.
    None,
    Inline,
    Item,
}

impl Page {
    pub(super) fn text(&mut self, text: &str) {
        if self.is_hidden() {
            return;
        }
        if !text.trim().is_empty() {
            self.closed = None;
            self.place_child(Child::Inline);
        }
        self.flow.strike(self.open.last().is_some_and(|parent| parent.is_struck));
        if self.open.last().is_some_and(|parent| parent.keeps_space) {
            self.flow.text(text);
        } else {
            self.flow.words(text);
        }
    }

    pub(super) fn open(&mut self, tag: &Tag) {
        let (name, style) = (&*tag.name, Style::of(tag));
        self.close_implied(name);
        let element = self.element(tag, &style);
        // A frame's own text is hidden, but what it holds is not.
        if !element.is_hidden || (name == "iframe" && !self.is_hidden()) {
            self.shown.unread.extend(image::not_read(tag, &style));
        }
        if !element.is_hidden {
            if let Some(id) = image::content_id(tag) {
                self.shown.images.insert(id.to_owned(), Image::of(tag, &style));
            }
            self.start(tag, element.display);
        }
        let is_closed = tag.self_closing && (element.is_hidden || name == "textarea");
        if !is_void(name) && !is_closed && self.open.len() < DEEPEST {
            self.open.push(element);
        }
    }

    pub(super) fn close(&mut self, name: &LocalName) {
        let at = self.open.iter().rposition(|element| element.name == *name);
        let was_hidden = at.map_or(self.is_hidden(), |at| self.open[at].is_hidden);
        let display = at.map_or(Display::Usual, |at| self.open[at].display);
        // A stray end tag inside a cell closes nothing around its table.
        let is_in_reach =
            |at: &usize| self.open[at + 1..].iter().all(|inner| &*inner.name != "table");
        if let Some(at) = at.filter(is_in_reach) {
            self.open.truncate(at);
        }
        if was_hidden {
            return;
        }
        self.closed = Some(name.clone());
        match &**name {
            "table" => self.flow.end_table(),
            "br" => self.flow.line_break(),
            name => self.edge(name, display),
        }
    }

    pub(super) fn into_shown(mut self) -> Shown {
        self.shown.unread.dedup();
        Shown { text: self.flow.take(), ..self.shown }
    }

    fn is_hidden(&self) -> bool {
        self.open.last().is_some_and(|element| element.is_hidden)
    }

    fn element(&self, tag: &Tag, style: &Style) -> Element {
        let (name, parent) = (&*tag.name, self.open.last());
        let is_in_table =
            matches!(name, "table" | "thead" | "tbody" | "tfoot" | "tr" | "td" | "th");
        let display = match parent.and_then(|parent| parent.display_of_children) {
            // Mails restyle their tables for phones, and the cells still belong together.
            _ if is_in_table => Display::Usual,
            // A box may have several lines, which one row could not hold.
            Some(Display::Item) if is_block(name) || is_paragraph(name) => Display::Block,
            Some(forced) => forced,
            None => style.display(name),
        };
        Element {
            name: tag.name.clone(),
            display,
            display_of_children: style.display_of_children(),
            last_child: Child::None,
            is_hidden: self.is_hidden() || hides(tag, style),
            is_struck: strikes(tag, style) || parent.is_some_and(|parent| parent.is_struck),
            keeps_space: matches!(name, "pre" | "textarea")
                || style.get("white-space").starts_with("pre")
                || parent.is_some_and(|parent| parent.keeps_space),
            next_number: (name == "ol").then(|| number(tag, "start")),
        }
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

    fn start(&mut self, tag: &Tag, display: Display) {
        let name = &*tag.name;
        if let Some(sibling) = self.closed.take() {
            // A style sheet often puts such a pair at the two ends of a line.
            let is_pair = matches!(&*sibling, "span" | "label")
                && name == "span"
                && attribute(tag, "class").is_some();
            self.flow.seam(if is_pair { Seam::Word } else { Seam::Digits });
        }
        self.place_child(match display {
            Display::Item => Child::Item,
            Display::Inline => Child::Inline,
            Display::Usual | Display::Apart
                if name != "br" && !is_block(name) && !is_paragraph(name) =>
            {
                Child::Inline
            }
            _ => Child::None,
        });
        self.flow.strike(false);
        match name {
            "table" => self.flow.start_table(),
            "tr" => self.flow.start_row(),
            "td" | "th" => {
                self.flow.start_cell();
                self.flow.span(number(tag, "colspan"), number(tag, "rowspan"));
            }
            "br" => self.flow.line_break(),
            "li" => self.start_item(tag),
            "img" => self.apart(attribute(tag, "alt").unwrap_or_default()),
            "input" => self.apart(entered(tag)),
            name => match name.as_bytes() {
                [b'h', level @ b'1'..=b'6'] => self.flow.start_heading(usize::from(level - b'0')),
                _ => self.edge(name, display),
            },
        }
    }

    /// Parts an item from what stands beside it.
    fn place_child(&mut self, child: Child) {
        let Some(parent) = self.open.last_mut() else { return };
        let pair = [std::mem::replace(&mut parent.last_child, child), child];
        if pair.contains(&Child::Item) && !pair.contains(&Child::None) {
            self.flow.gap();
            self.flow.seam(Seam::Digits);
        }
    }

    fn start_item(&mut self, tag: &Tag) {
        self.flow.end_line();
        match self.open.last_mut().and_then(|list| list.next_number.as_mut()) {
            Some(next) => {
                let own = attribute(tag, "value").map_or(*next, |_| number(tag, "value"));
                self.flow.text(&format!("{own}. "));
                *next = own.saturating_add(1);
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
    fn edge(&mut self, name: &str, display: Display) {
        let is_in_item = self.open.last().is_some_and(|parent| &*parent.name == "li");
        match name {
            "sup" => self.flow.seam(Seam::Word),
            _ if display == Display::Inline => {}
            _ if display == Display::Item => self.flow.seam(Seam::Word),
            // It goes on after the item's bullet.
            "p" if is_in_item => self.flow.words(" "),
            "ul" | "ol" if is_in_item => self.flow.end_line(),
            _ if is_paragraph(name) => self.flow.end_paragraph(),
            _ if is_block(name) || display == Display::Block => self.flow.end_line(),
            "button" | "select" | "option" | "textarea" | "text" => self.flow.words(" "),
            _ if name == "sub" || display == Display::Apart => self.flow.seam(Seam::Digits),
            _ => {}
        }
    }
}

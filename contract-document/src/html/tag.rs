//! What a start tag says about its element. Style sheets are not applied, but its own style is.

use html5ever::tokenizer::Tag;

/// How an element stands among its siblings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Display {
    /// As is usual for its name.
    Usual,
    Inline,
    /// In the line, but with a box or a height of its own.
    Apart,
    Block,
    /// Beside the others, as a cell or a floated box is.
    Item,
}

/// The declarations of a `style` attribute, in lower case.
pub(super) struct Style(String);

impl Style {
    pub(super) fn of(tag: &Tag) -> Self {
        Self(attribute(tag, "style").unwrap_or_default().to_ascii_lowercase())
    }

    /// The value of the last such property, or else nothing.
    pub(super) fn get(&self, property: &str) -> &str {
        let mut declarations = self.0.rsplit(';').filter_map(|own| own.split_once(':'));
        let value = declarations.find(|(name, _)| name.trim() == property).map_or("", |own| own.1);
        value.split('!').next().unwrap_or_default().trim()
    }

    pub(super) fn display(&self, name: &str) -> Display {
        let floats = matches!(self.get("float"), "left" | "right");
        match self.get("display") {
            _ if floats && (is_block(name) || is_paragraph(name)) => Display::Block,
            _ if floats => Display::Item,
            _ if matches!(self.get("position"), "absolute" | "fixed") => Display::Block,
            "table-cell" => Display::Item,
            "inline" => Display::Inline,
            "block" | "flex" | "grid" | "flow-root" | "list-item" | "table" | "table-row" => {
                Display::Block
            }
            "inline-block" | "inline-flex" | "inline-grid" | "inline-table" => Display::Apart,
            _ if matches!(self.get("vertical-align"), "super" | "sub" | "top" | "text-top") => {
                Display::Apart
            }
            _ => Display::Usual,
        }
    }

    /// The display that the element forces on its children.
    pub(super) fn display_of_children(&self) -> Option<Display> {
        let is_column =
            ["flex-direction", "flex-flow"].iter().any(|own| self.get(own).contains("column"));
        match self.get("display") {
            "flex" | "inline-flex" if !is_column => Some(Display::Item),
            "flex" | "inline-flex" | "grid" | "inline-grid" => Some(Display::Block),
            _ => None,
        }
    }
}

pub(super) fn hides(tag: &Tag, style: &Style) -> bool {
    match &*tag.name {
        "script" | "style" | "title" | "template" | "iframe" | "noframes" | "rt" | "rp" | "xml" => {
            true
        }
        "option" => attribute(tag, "selected").is_none(),
        // Some pages hide all of themselves until a script has run.
        "html" | "body" => false,
        _ => attribute(tag, "hidden").is_some() || style.get("display") == "none",
    }
}

pub(super) fn strikes(tag: &Tag, style: &Style) -> bool {
    matches!(&*tag.name, "del" | "s" | "strike")
        || ["text-decoration", "text-decoration-line"]
            .iter()
            .any(|own| style.get(own).contains("line-through"))
}

/// Whether the element has an empty line before and after it.
pub(super) fn is_paragraph(name: &str) -> bool {
    const PARAGRAPHS: [&str; 18] = [
        "p",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "ul",
        "ol",
        "dl",
        "pre",
        "hr",
        "blockquote",
        "section",
        "article",
        "header",
        "footer",
        "figure",
    ];
    PARAGRAPHS.contains(&name)
}

/// Whether the element has lines of its own, and is no paragraph.
pub(super) fn is_block(name: &str) -> bool {
    const BLOCKS: [&str; 16] = [
        "div",
        "li",
        "dt",
        "dd",
        "address",
        "aside",
        "caption",
        "center",
        "details",
        "fieldset",
        "figcaption",
        "form",
        "legend",
        "main",
        "nav",
        "summary",
    ];
    BLOCKS.contains(&name)
}

pub(crate) fn is_void(name: &str) -> bool {
    const VOID: [&str; 13] = [
        "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source",
        "track", "wbr",
    ];
    VOID.contains(&name)
}

/// What a field of a form shows.
pub(super) fn entered(tag: &Tag) -> &str {
    match attribute(tag, "type").unwrap_or_default().to_ascii_lowercase().as_str() {
        "hidden" | "password" | "image" => "",
        "checkbox" | "radio" if attribute(tag, "checked").is_some() => "☒",
        "checkbox" | "radio" => "☐",
        _ => attribute(tag, "value").unwrap_or_default(),
    }
}

pub(super) fn attribute<'a>(tag: &'a Tag, name: &str) -> Option<&'a str> {
    tag.attrs
        .iter()
        .find(|attribute| &*attribute.name.local == name)
        .map(|attribute| &*attribute.value)
}

pub(super) fn number(tag: &Tag, name: &str) -> usize {
    attribute(tag, name).and_then(|value| value.trim().parse().ok()).unwrap_or(1)
}

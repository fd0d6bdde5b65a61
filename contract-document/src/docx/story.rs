//! The text of the body, of a header or footer, or of the notes.

use std::collections::{BTreeSet, HashMap};

use super::numbering::Numbering;
use super::styles::{Letters, Style};
use super::xml::{self, Attributes, Step};
use crate::cause::Cause;
use crate::flow::{Flow, Seam};
use crate::logo::Size;

/// What the stories of one file share, and what they refer to.
#[derive(Default)]
pub(super) struct Stories {
    styles: HashMap<String, Style>,
    numbering: Numbering,
    /// The number that each note is shown with, by its kind and its id.
    notes: HashMap<(String, String), usize>,
    pub(super) margins: Vec<Margin>,
    pub(super) has_title_page: bool,
    pub(super) pictures: Vec<Placed>,
    /// The kinds of things whose text is kept in another format.
    pub(super) embedded: BTreeSet<&'static str>,
}

/// A picture in the text.
pub(super) struct Placed {
    pub(super) id: String,
    pub(super) shown: Option<Size>,
}

/// A header or a footer.
pub(super) struct Margin {
    pub(super) id: String,
    pub(super) is_header: bool,
    /// `default`, `first` or `even`.
    pub(super) pages: String,
}

#[derive(Default)]
struct Story {
    flow: Flow,
    pages: Vec<String>,
    paragraph: Style,
    /// Those of the paragraph's style, which its runs start with.
    paragraph_letters: Letters,
    letters: Letters,
    is_in_text: bool,
    /// The size of the drawing that is open.
    extent: Option<Size>,
    /// Whether the box of a form that is open is ticked.
    is_ticked: bool,
    /// Whether this is a note that the body does not refer to, such as the line above the notes.
    is_unused: bool,
}

impl Stories {
    pub(super) fn new(styles: HashMap<String, Style>, numbering: Numbering) -> Self {
        Self { styles, numbering, ..Self::default() }
    }

    /// The text between the page breaks.
    pub(super) fn read(&mut self, xml: &str) -> Result<Vec<String>, Cause> {
        let mut new_pages = section_starts(xml)?.into_iter().skip(1);
        let (mut story, mut ends_section) = (Story::default(), false);
        xml::walk(xml, |step| match step {
            Step::Open(kind @ ("footnote" | "endnote"), note) => {
                self.start_note(&mut story, kind, note)
            }
            _ if story.is_unused => {}
            Step::Open(name, attributes) => self.open(&mut story, name, attributes),
            Step::Text(text) if story.is_in_text => story.write(text),
            Step::Close("t") => story.is_in_text = false,
            Step::Close("r") => story.mark_run_edge(),
            Step::Close("drawing") => story.extent = None,
            Step::Close("checkBox") => story.write(if story.is_ticked { "☒" } else { "☐" }),
            // The parts of a formula, such as a power and its base.
            Step::Close("e" | "sub" | "sup" | "deg" | "den") => story.flow.seam(Seam::Digits),
            Step::Close("pPr") => self.start_paragraph(&mut story),
            Step::Close("sectPr") => ends_section = true,
            Step::Close("p") => {
                story.flow.end_paragraph();
                if std::mem::take(&mut ends_section) && new_pages.next() == Some(true) {
                    story.end_page();
                }
            }
            Step::Close("tbl") => story.flow.end_table(),
            Step::Text(_) | Step::Close(_) => {}
        })?;
        story.pages.push(story.flow.take());
        story.pages.retain(|page| !page.is_empty());
        Ok(story.pages)
    }

    fn open(&mut self, story: &mut Story, name: &str, attributes: Attributes<'_>) {
        let flow = &mut story.flow;
        match name {
            "p" => (story.paragraph, story.paragraph_letters) = Default::default(),
            "pStyle" => {
                story.paragraph = self.style(attributes);
                story.paragraph_letters = story.paragraph.letters;
            }
            "r" => story.letters = story.paragraph_letters,
            "rStyle" => story.letters = self.style(attributes).letters.over(story.letters),
            "t" => {
                story.is_in_text = true;
                story.mark_run_edge();
            }
            "tab" | "ptab" => story.write("\t"),
            "noBreakHyphen" => story.write("-"),
            "sym" => story.write(symbol(attributes)),
            "checkBox" => story.is_ticked = false,
            "default" | "checked" => story.is_ticked = attributes.is_on(),
            "f" => flow.seam(Seam::Digits),
            "den" => flow.text("/"),
            "br" if attributes.get("type").is_some_and(|kind| kind == "page") => story.end_page(),
            "pageBreakBefore" if attributes.is_on() => story.end_page(),
            "br" | "cr" => flow.line_break(),
            "txbxContent" => flow.end_line(),
            "tbl" => flow.start_table(),
            "tr" => flow.start_row(),
            "tc" => flow.start_cell(),
            "gridSpan" => flow.span(attributes.number().unwrap_or(1), 1),
            "gridBefore" if attributes.is_on() => {
                flow.start_cell();
                flow.span(attributes.number().unwrap_or(1), 1);
            }
            "footnoteReference" | "endnoteReference" => {
                let key = (name.replace("Reference", ""), attributes.get("id").unwrap_or_default());
                let next = self.notes.len() + 1;
                flow.text(&format!(" [{}]", self.notes.entry(key).or_insert(next)));
            }
            "headerReference" | "footerReference" => self.margins.push(Margin {
                id: attributes.get("id").unwrap_or_default(),
                is_header: name == "headerReference",
                pages: attributes.get("type").unwrap_or_default(),
            }),
            "titlePg" => self.has_title_page |= attributes.is_on(),
            "extent" => story.extent = extent(attributes),
            "blip" | "imagedata" => {
                let id = attributes.get("embed").or_else(|| attributes.get("id"));
                self.pictures.extend(id.map(|id| Placed { id, shown: story.extent }));
            }
            "OLEObject" | "altChunk" => _ = self.embedded.insert("an embedded file"),
            "chart" | "relIds" => _ = self.embedded.insert("a chart or a diagram"),
            property => {
                story.paragraph.set(property, attributes);
                story.letters.set(property, attributes);
            }
        }
    }

    fn style(&self, reference: Attributes<'_>) -> Style {
        self.styles.get(&reference.value()).cloned().unwrap_or_default()
    }

    fn start_paragraph(&mut self, story: &mut Story) {
        let Style { heading, list, list_level, .. } = std::mem::take(&mut story.paragraph);
        if let Some(level) = heading {
            story.flow.start_heading(level);
        }
        if let Some(label) = list.and_then(|list| self.numbering.next(list, list_level)) {
            story.flow.text(&format!("{label} "));
        }
    }

    fn start_note(&self, story: &mut Story, kind: &str, note: Attributes<'_>) {
        let number = self.notes.get(&(kind.to_owned(), note.get("id").unwrap_or_default()));
        story.is_unused = number.is_none();
        if let Some(number) = number {
            story.flow.text(&format!("[{number}] "));
        }
    }
}

impl Story {
    fn write(&mut self, text: &str) {
        if self.letters.hidden != Some(true) {
            self.flow.strike(self.letters.struck == Some(true));
            self.flow.text(text);
            self.flow.strike(false);
        }
    }

    /// Word cuts runs anywhere, even inside a number, so only those at another height stand apart.
    fn mark_run_edge(&mut self) {
        if self.letters.raised == Some(true) {
            self.flow.seam(Seam::Word);
        } else if self.letters.lowered == Some(true) {
            self.flow.seam(Seam::Digits);
        }
    }

    /// A table stays on one page, so that its rows stay under their headings.
    fn end_page(&mut self) {
        if self.flow.is_in_table() {
            self.flow.end_line();
        } else {
            self.pages.push(self.flow.take());
        }
    }
}

/// For each section, whether it starts on a new page. It says so only at its end.
fn section_starts(xml: &str) -> Result<Vec<bool>, Cause> {
    let (mut starts, mut is_inside, mut is_new_page) = (Vec::new(), false, true);
    xml::walk(xml, |step| match step {
        Step::Open("sectPr", _) => (is_inside, is_new_page) = (true, true),
        Step::Open("type", kind) if is_inside => is_new_page = kind.value().ends_with("Page"),
        Step::Close("sectPr") => {
            is_inside = false;
            starts.push(is_new_page);
        }
        _ => {}
    })?;
    Ok(starts)
}

fn extent(attributes: Attributes<'_>) -> Option<Size> {
    const UNITS_IN_A_POINT: f64 = 12_700.0;
    let side = |name| Some(attributes.get(name)?.parse::<f64>().ok()? / UNITS_IN_A_POINT);
    Some(Size::of_points(side("cx")?, side("cy")?))
}

/// Of the signs in symbol fonts, only the boxes of a form mean something.
fn symbol(attributes: Attributes<'_>) -> &'static str {
    let (font, code) =
        (attributes.get("font").unwrap_or_default(), attributes.get("char").unwrap_or_default());
    match (font.as_str(), code.to_uppercase().get(2..)) {
        ("Wingdings", Some("FD" | "FE" | "78")) | ("Wingdings 2", Some("52" | "53" | "54")) => "☒",
        ("Wingdings", Some("A8" | "6F")) | ("Wingdings 2", Some("A3")) => "☐",
        _ => " ",
    }
}

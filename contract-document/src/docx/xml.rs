//! A part's XML as a series of steps, so that nesting costs no stack.

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::cause::Cause;

pub(super) enum Step<'a> {
    Open(&'a str, Attributes<'a>),
    Close(&'a str),
    Text(&'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Attributes<'a>(&'a BytesStart<'a>);

impl Attributes<'_> {
    pub(super) fn get(self, name: &str) -> Option<String> {
        let mut attributes = self.0.attributes();
        // The check for duplicates is quadratic.
        let mut attributes = attributes.with_checks(false).map_while(Result::ok);
        let attribute = attributes.find(|attribute| attribute.key.local_name().as_ref() == name)?;
        Some(attribute.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
    }

    pub(super) fn value(self) -> String {
        self.get("val").unwrap_or_default()
    }

    pub(super) fn number(self) -> Option<usize> {
        self.value().parse().ok()
    }

    /// A switch is on unless it says otherwise.
    pub(super) fn is_on(self) -> bool {
        !matches!(self.value().as_str(), "0" | "false" | "off")
    }
}

/// Names come without their prefixes. Elements that a reader of the page never sees are passed over.
pub(super) fn walk(xml: &str, mut visit: impl FnMut(Step<'_>)) -> Result<(), Cause> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut depth = 0_usize;
    loop {
        match reader.read_event().map_err(Cause::damaged)? {
            Event::Start(start) if is_unseen(start.local_name().as_ref()) => {
                reader.read_to_end(start.name()).map_err(Cause::damaged)?;
            }
            Event::Start(start) => {
                depth += 1;
                visit(Step::Open(start.local_name().as_ref(), Attributes(&start)));
            }
            Event::End(end) => {
                depth = depth.saturating_sub(1);
                visit(Step::Close(end.local_name().as_ref()));
            }
            Event::Text(text) => visit(Step::Text(&text.xml10_content())),
            Event::CData(text) => visit(Step::Text(&text.xml10_content())),
            Event::GeneralRef(entity) => match entity.resolve_char_ref().map_err(Cause::damaged)? {
                Some(character) => visit(Step::Text(character.encode_utf8(&mut [0; 4]))),
                None => visit(Step::Text(resolve_xml_entity(&entity).unwrap_or("\u{fffd}"))),
            },
            Event::Eof if depth > 0 => return Err(Cause::damaged("its text is cut off")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// Deleted text, former formatting, the second copy of a text box, tab stops and phonetic guides.
fn is_unseen(name: &str) -> bool {
    matches!(name, "del" | "moveFrom" | "Fallback" | "tabs" | "rt") || name.ends_with("PrChange")
}

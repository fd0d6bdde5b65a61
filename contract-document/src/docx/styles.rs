//! What a paragraph's style says about headings and lists.

use std::collections::HashMap;

use super::xml::{self, Attributes, Step};
use crate::error::Fault;

/// The properties that a paragraph has itself, or takes from its style.
#[derive(Default, Clone)]
pub(super) struct Style {
    /// From 1.
    pub(super) heading: Option<usize>,
    pub(super) list: Option<usize>,
    pub(super) list_level: usize,
}

impl Style {
    pub(super) fn set(&mut self, property: &str, attributes: Attributes<'_>) {
        // Word gives the level 9 to running text.
        const OUTLINE_LEVELS: usize = 9;
        match property {
            "outlineLvl" => {
                self.heading = attributes
                    .number()
                    .filter(|level| *level < OUTLINE_LEVELS)
                    .map(|level| level + 1)
            }
            "numId" => self.list = attributes.number(),
            "ilvl" => self.list_level = attributes.number().unwrap_or(0),
            _ => {}
        }
    }
}

/// The styles by their ids.
pub(super) fn read(xml: &str) -> Result<HashMap<String, Style>, Fault> {
    let (mut styles, mut style, mut id) = (HashMap::<String, Style>::new(), Style::default(), None);
    xml::walk(xml, |step| match step {
        Step::Open("style", attributes) => {
            (style, id) = (Style::default(), attributes.get("styleId"))
        }
        Step::Open("basedOn", base) => {
            style = styles.get(&base.value()).cloned().unwrap_or_default()
        }
        Step::Open(property, attributes) => style.set(property, attributes),
        Step::Close("style") => styles.extend(id.take().map(|id| (id, style.clone()))),
        _ => {}
    })?;
    Ok(styles)
}

//! What a style says about headings, lists and letters.

use std::collections::HashMap;

use super::xml::{self, Attributes, Step};
use crate::cause::Cause;

/// The properties that a paragraph has itself, or takes from its style.
#[derive(Default, Clone)]
pub(super) struct Style {
    /// From 1.
    pub(super) heading: Option<usize>,
    pub(super) list: Option<usize>,
    pub(super) list_level: usize,
    pub(super) letters: Letters,
}

/// How the text of a run is shown. What is not set comes from the style beneath.
#[derive(Default, Clone, Copy)]
pub(super) struct Letters {
    pub(super) hidden: Option<bool>,
    pub(super) struck: Option<bool>,
    pub(super) raised: Option<bool>,
    pub(super) lowered: Option<bool>,
}

impl Letters {
    pub(super) fn set(&mut self, property: &str, attributes: Attributes<'_>) {
        match property {
            "vanish" => self.hidden = Some(attributes.is_on()),
            "strike" => self.struck = Some(attributes.is_on()),
            // Without the double line, there may still be a single one.
            "dstrike" if attributes.is_on() => self.struck = Some(true),
            "vertAlign" => {
                self.raised = Some(attributes.value() == "superscript");
                self.lowered = Some(attributes.value() == "subscript");
            }
            _ => {}
        }
    }

    pub(super) fn over(self, beneath: Self) -> Self {
        Self {
            hidden: self.hidden.or(beneath.hidden),
            struck: self.struck.or(beneath.struck),
            raised: self.raised.or(beneath.raised),
            lowered: self.lowered.or(beneath.lowered),
        }
    }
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
            _ => self.letters.set(property, attributes),
        }
    }
}

/// The styles by their ids.
pub(super) fn read(xml: &str) -> Result<HashMap<String, Style>, Cause> {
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

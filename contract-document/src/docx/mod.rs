//! Word documents.

mod numbering;
mod package;
mod story;
mod styles;
mod xml;

use std::collections::HashSet;

use numbering::Numbering;
use package::Package;
use story::{Placed, Stories};
use xml::Step;

use crate::cause::Cause;
use crate::content::{Content, Leaf};
use crate::error::ErrorKind;
use crate::limits::Budget;
use crate::logo::{self, Size};
use crate::quote::quoted;
use crate::{picture, plain, sniff};

/// With fewer bytes of text, a file is only a wrapper around its pictures, such as pasted scans.
const LEAST_TEXT: usize = 80;

/// In pixels. A picture with a shorter side is no scan of a page.
const LEAST_SIDE: f64 = 400.0;

pub(crate) fn read(bytes: &[u8], budget: &mut Budget) -> Result<Content, Cause> {
    let mut package = Package::new(bytes, budget)?;
    let styles = styles::read(&package.of_kind("styles")?)?;
    let mut stories = Stories::new(styles, Numbering::read(&package.of_kind("numbering")?)?);
    let mut pages = stories.read(&package.main()?)?;
    let body_length = pages.iter().map(String::len).sum();
    // Other parts have ids of their own.
    let pictures = std::mem::take(&mut stories.pictures);

    let Margins { headers, footers } = margins(&mut package, &mut stories)?;
    let mut ending = stories.read(&package.of_kind("footnotes")?)?;
    ending.extend(stories.read(&package.of_kind("endnotes")?)?);
    ending.extend(footers);
    surround(&mut pages, headers, ending);

    let leaves = pages.into_iter().filter(|page| !page.is_empty()).map(Leaf::Written).collect();
    let unread =
        stories.embedded.iter().map(|thing| not_read(thing, "save the file as PDF")).collect();
    let mut content = Content { leaves, unread, ..Content::default() };
    add_pictures(&mut package, &pictures, body_length, &mut content)?;
    package.budget.limits.check_pages(content.leaves.len())?;
    Ok(content)
}

/// Puts texts before the first page's own, and after the last page's.
fn surround(pages: &mut Vec<String>, mut before: Vec<String>, after: Vec<String>) {
    before.extend(pages.drain(..pages.len().min(1)));
    pages.insert(0, before.join("\n\n"));
    let last = pages.pop().filter(|page| !page.is_empty());
    let texts: Vec<_> = last.into_iter().chain(after).collect();
    pages.push(texts.join("\n\n"));
}

#[derive(Default)]
struct Margins {
    headers: Vec<String>,
    footers: Vec<String>,
}

/// Each header and footer that is shown, once. Word also keeps those that are switched off.
fn margins(package: &mut Package<'_>, stories: &mut Stories) -> Result<Margins, Cause> {
    let mut has_even_pages = false;
    xml::walk(&package.of_kind("settings")?, |step| {
        if let Step::Open("evenAndOddHeaders", switch) = step {
            has_even_pages = switch.is_on();
        }
    })?;
    let (mut margins, mut seen) = (Margins::default(), HashSet::new());
    for margin in std::mem::take(&mut stories.margins) {
        let is_shown = match margin.pages.as_str() {
            "first" => stories.has_title_page,
            "even" => has_even_pages,
            _ => true,
        };
        if is_shown && let Some((_, bytes)) = package.linked(&margin.id)? {
            let texts = stories.read(&plain::decoded(&bytes)?)?;
            let kept = if margin.is_header { &mut margins.headers } else { &mut margins.footers };
            kept.extend(texts.into_iter().filter(|text| seen.insert(text.clone())));
        }
    }
    Ok(margins)
}

fn add_pictures(
    package: &mut Package<'_>,
    pictures: &[Placed],
    body_length: usize,
    content: &mut Content,
) -> Result<(), Cause> {
    let mut seen = HashSet::new();
    for Placed { id, shown } in pictures.iter().filter(|picture| seen.insert(&picture.id)) {
        let Some((name, bytes)) = package.linked(id)? else { continue };
        let size = Size::of(&bytes);
        let is_logo = logo::is_logo(size, *shown);
        let is_scan = !is_logo && size.is_some_and(|size| size.shorter_side() >= LEAST_SIDE);
        let part = format!("the picture {}", quoted(name.rsplit('/').next().unwrap_or_default()));
        if body_length == 0 || (is_scan && body_length < LEAST_TEXT) {
            match sniff::format(&name, &bytes).and_then(|_| picture::read(&bytes)) {
                Ok(picture) => content.leaves.extend(picture.leaves),
                Err(cause) => content.unread.push(cause.within(&part)),
            }
        } else if !is_logo {
            content.unread.push(not_read(&part, "save it as a file of its own"));
        }
    }
    Ok(())
}

fn not_read(part: &str, remedy: &str) -> Cause {
    Cause::new(
        ErrorKind::Unsupported,
        format!("{part} in it is not read; if it holds values, {remedy}"),
    )
}

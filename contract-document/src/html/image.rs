//! The pictures that a page shows, and the files that it carries.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use html5ever::tokenizer::Tag;

use super::tag::{Style, attribute};
use crate::cause::Cause;
use crate::error::ErrorKind;
use crate::logo::{self, Size};

/// What an `img` says about its picture.
#[derive(Default)]
pub(crate) struct Image {
    width: Option<f64>,
    height: Option<f64>,
    is_called_logo: bool,
}

impl Image {
    pub(super) fn of(tag: &Tag, style: &Style) -> Self {
        let pixels = |length: &str| length.trim().trim_end_matches("px").parse().ok();
        let side = |name| pixels(style.get(name)).or_else(|| pixels(attribute(tag, name)?));
        let mut names = ["alt", "class", "id"].into_iter().filter_map(|name| attribute(tag, name));
        let is_called_logo = names.any(|name| name.to_ascii_lowercase().contains("logo"));
        Self { width: side("width"), height: side("height"), is_called_logo }
    }

    /// `own` is the size that the picture's bytes give.
    pub(crate) fn is_logo(&self, own: Option<Size>) -> bool {
        let shape = own.map(|own| own.width / own.height);
        let width = self.width.or_else(|| Some(self.height? * shape?));
        let height = self.height.or_else(|| Some(self.width? / shape?));
        let shown = width.zip(height).map(|(width, height)| Size { width, height });
        (self.is_called_logo && !own.is_some_and(Size::is_photo)) || logo::is_logo(own, shown)
    }
}

/// The picture or the file that the tag holds in itself, unless that is a logo.
pub(super) fn not_read(tag: &Tag, style: &Style) -> Option<Cause> {
    let address = attribute(tag, "src").or(attribute(tag, "data")).unwrap_or_default();
    let data = after_scheme(address, "data:");
    match &*tag.name {
        "img" => {
            let size = decoded(data?).and_then(|bytes| Size::of(&bytes));
            (!Image::of(tag, style).is_logo(size)).then(logo::picture_not_read)
        }
        "embed" | "iframe" | "object" if data.or(attribute(tag, "srcdoc")).is_some() => {
            let reason =
                "a file inside the page is not read; if it holds values, save it on its own";
            Some(Cause::new(ErrorKind::Unsupported, reason))
        }
        _ => None,
    }
}

/// The part of a mail that the tag shows.
pub(super) fn content_id(tag: &Tag) -> Option<&str> {
    after_scheme(attribute(tag, "src")?, "cid:")
}

fn after_scheme<'a>(address: &'a str, scheme: &str) -> Option<&'a str> {
    let (start, rest) = address.trim().split_at_checked(scheme.len())?;
    start.eq_ignore_ascii_case(scheme).then_some(rest)
}

/// Only the size is wanted, so line breaks and the last few bytes do not matter.
fn decoded(data: &str) -> Option<Vec<u8>> {
    let mut digits = data.split_once(";base64,")?.1.as_bytes().to_vec();
    digits.retain(|digit| digit.is_ascii_alphanumeric() || matches!(digit, b'+' | b'/'));
    STANDARD_NO_PAD.decode(digits.as_chunks::<4>().0.as_flattened()).ok()
}

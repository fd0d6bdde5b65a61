//! Tells logos, icons and tracking pixels from the pictures that may hold values.

use crate::cause::Cause;
use crate::error::ErrorKind;

/// The area of a large logo, such as one of 600 by 130.
const LARGEST: f64 = 80_000.0;

/// A thinner picture is a line or a spacer, however long it is.
const THINNEST_TEXT: f64 = 24.0;

/// A picture with no shorter side may be a photo or a scan.
const PHOTO: f64 = 1000.0;

/// In pixels. Those of a page are 96 to the inch.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub(crate) width: f64,
    pub(crate) height: f64,
}

impl Size {
    /// `None` unless the bytes are a picture that says its size.
    #[cfg(any(feature = "docx", feature = "html", feature = "xlsx"))]
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        let size = imagesize::blob_size(bytes).ok()?;
        let length = |pixels| u32::try_from(pixels).map_or(f64::MAX, f64::from);
        Some(Self { width: length(size.width), height: length(size.height) })
    }

    pub(crate) fn of_points(width: f64, height: f64) -> Self {
        Self { width: width * 96.0 / 72.0, height: height * 96.0 / 72.0 }
    }

    pub(crate) fn shorter_side(self) -> f64 {
        self.width.min(self.height)
    }

    pub(crate) fn is_photo(self) -> bool {
        self.shorter_side() >= PHOTO
    }

    pub(crate) fn fits_logo(self) -> bool {
        self.width * self.height < LARGEST || self.shorter_side() < THINNEST_TEXT
    }
}

/// Logos have more pixels than they are shown with, so the size on the page counts if it is known.
pub(crate) fn is_logo(own: Option<Size>, shown: Option<Size>) -> bool {
    match (own, shown) {
        // A receipt may be shown as a thumbnail.
        (Some(own), Some(shown)) if own.is_photo() => shown.width * shown.height < LARGEST / 2.0,
        _ => [own, shown].into_iter().flatten().any(Size::fits_logo) || own.or(shown).is_none(),
    }
}

/// For a picture that is no logo, and does not become a page.
pub(crate) fn picture_not_read() -> Cause {
    let reason =
        "a picture inside the text is not read; if it holds values, save it as a file of its own";
    Cause::new(ErrorKind::Unsupported, reason)
}

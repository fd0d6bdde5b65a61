//! A page as a JPEG, which every model with vision takes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use contract_core::Picture;
use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning};
use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::object::{Array, Name, Stream};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::Affine;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;

use crate::cause::Cause;

/// About 170 dots to the inch on A4, which keeps small print legible.
const PIXELS: f32 = 2_800_000.0;

/// So many pixels for a point are 216 dots to the inch. A small page needs no more.
const FINEST: f32 = 3.0;

/// Providers refuse a longer side.
const LONGEST_SIDE: f32 = 7000.0;

/// A larger JPEG is drawn again, since providers refuse pictures of over 5 MB in Base64.
const LARGEST_PHOTO: usize = 3 << 20;

const QUALITY: u8 = 85;

/// The image's own bytes, if it is an upright JPEG in grey or RGB.
pub(super) fn as_jpeg(image: &Stream<'_>, transform: Affine) -> Option<Vec<u8>> {
    let [right, skew, slant, down, ..] = transform.as_coeffs();
    let is_upright =
        right > 0.0 && (right / down - 1.0).abs() < 0.1 && skew.abs() + slant.abs() < right / 100.0;
    let space = image.dict().get::<Name<'_>>("ColorSpace");
    let profile =
        || image.dict().get::<Array<'_>>("ColorSpace")?.filter_iter::<Stream<'_>>().next();
    let is_plain = matches!(space.as_deref(), Some(b"DeviceGray" | b"DeviceRGB"))
        || profile().is_some_and(|profile| matches!(profile.dict().get::<u8>("N"), Some(1 | 3)));
    let is_jpeg =
        matches!(image.filters()[..], [Filter::DctDecode]) && !image.dict().contains_key("Decode");
    let bytes = (is_upright && is_plain && is_jpeg).then(|| image.raw_data())?;
    (bytes.len() <= LARGEST_PHOTO).then(|| bytes.into_owned())
}

/// Draws the page as a viewer would.
pub(super) fn drawn<'a>(page: &'a Page<'a>, cache: &RenderCache<'a>) -> Result<Picture, Cause> {
    let (width, height) = page.render_dimensions();
    let scale =
        (PIXELS / (width * height)).sqrt().min(FINEST).min(LONGEST_SIDE / width.max(height));
    let has_failed = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&has_failed);
    let warning_sink = Arc::new(move |warning| {
        flag.fetch_or(matches!(warning, InterpreterWarning::ImageDecodeFailure), Ordering::Relaxed);
    });
    let settings = InterpreterSettings { warning_sink, ..InterpreterSettings::default() };
    let canvas = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let pixmap = hayro::render(page, cache, &settings, &RenderSettings::default(), &canvas);
    if has_failed.load(Ordering::Relaxed) {
        return Err(Cause::damaged("its image cannot be decoded"));
    }
    let pixels = pixmap.data();
    let (samples, colours): (Vec<u8>, _) =
        if pixels.iter().all(|pixel| pixel.r == pixel.g && pixel.g == pixel.b) {
            (pixels.iter().map(|pixel| pixel.r).collect(), ExtendedColorType::L8)
        } else {
            (
                pixels.iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b]).collect(),
                ExtendedColorType::Rgb8,
            )
        };
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, QUALITY)
        .encode(&samples, pixmap.width().into(), pixmap.height().into(), colours)
        .map_err(Cause::damaged)?;
    Picture::new(jpeg).map_err(Cause::damaged)
}

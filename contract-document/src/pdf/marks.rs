//! Records what a page draws: its glyphs, its straight lines and its images.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use contract_core::Picture;
use hayro::hayro_interpret::font::{self, GlyphRun};
use hayro::hayro_interpret::hayro_cmap::{BfString, WritingMode};
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, InterpreterWarning, Paint, RenderContent, SoftMask,
    TransformExt, interpret_page,
};
use hayro::hayro_syntax::object::{self, Dict};
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::{Affine, BezPath, Line, PathSeg, Point, Rect, Shape, Vec2};

use super::glyph::{self, Glyph, UNKNOWN};
use super::{fields, render, streams};
use crate::cause::Cause;
use crate::limits::Budget;
use crate::worker;

/// Drawings can use one another, so a small file can draw without end.
const MOST_STEPS: usize = 1_000_000;

/// A step is a glyph or a piece of a path. A nested drawing costs about as much time as this many glyphs.
const STEPS_OF_A_CLIP: usize = 10;

/// The units of a glyph in one of its font's size.
const EM: f64 = 1000.0;

#[derive(Default)]
pub(super) struct Marks {
    pub(super) page: Rect,
    /// In the order of drawing.
    pub(super) seen: Vec<Glyph>,
    /// The glyphs that are invisible, or under an image of the whole page.
    pub(super) unseen: Vec<Glyph>,
    pub(super) rules: Vec<Line>,
    /// How many pieces of its paths are no rules, as in text that is drawn as outlines.
    pub(super) curves: usize,
    pub(super) images: Vec<Rect>,
    /// The first image, if it is a JPEG that looks on its own as it does on the page.
    photo: Option<Vec<u8>>,
    pub(super) lacks_font: bool,
}

impl Marks {
    pub(super) fn of<'a>(
        page: &Page<'a>,
        cache: &InterpreterCache<'a>,
        budget: &Budget,
    ) -> Result<Self, Cause> {
        let (width, height) = page.render_dimensions();
        let area = Rect::new(0.0, 0.0, width.into(), height.into());
        let transform = page.initial_transform(true).to_kurbo();
        let lacks_font = Arc::new(AtomicBool::new(false));
        let marks = Self { page: area, ..Self::default() };
        let mut recorder = Recorder { marks, spans: Vec::new(), steps: 0, budget };
        let mut draw = |render_content| {
            let lacks_font = Arc::clone(&lacks_font);
            let warning_sink = Arc::new(move |warning| {
                lacks_font.fetch_or(
                    matches!(warning, InterpreterWarning::UnsupportedFont),
                    Ordering::Relaxed,
                );
            });
            let settings = InterpreterSettings {
                warning_sink,
                render_content,
                ..InterpreterSettings::default()
            };
            let mut context = Context::new(transform, area, cache, page.xref(), settings);
            worker::caught(|| {
                interpret_page(page, &mut context, &mut recorder);
                Ok(std::mem::take(&mut recorder.marks.seen))
            })
        };
        let (mut seen, annotations) =
            (draw(RenderContent::PAGE)?, draw(RenderContent::ANNOTATIONS)?);
        seen.extend(fields::filled_in(page, transform, annotations));
        Ok(Self { seen, lacks_font: lacks_font.load(Ordering::Relaxed), ..recorder.marks })
    }

    /// The page's JPEG as it is, if the page shows nothing else.
    pub(super) fn into_photo(self) -> Option<Picture> {
        let is_alone = self.images.len() == 1
            && self.seen.is_empty()
            && self.curves == 0
            && self.rules.len() <= 4;
        let is_uncropped =
            self.images.iter().all(|image| self.page.inflate(2.0, 2.0).contains_rect(*image));
        Picture::new(self.photo.filter(|_| is_alone && is_uncropped)?).ok()
    }

    /// The part of the page that this rectangle covers, from 0 to 1.
    pub(super) fn share(&self, area: Rect) -> f64 {
        area.intersect(self.page).area() / self.page.area()
    }
}

struct Recorder<'b> {
    marks: Marks,
    /// The marked spans that are open.
    spans: Vec<Span>,
    steps: usize,
    budget: &'b Budget,
}

struct Span {
    first_glyph: usize,
    /// What its glyphs stand for, if the file says so.
    text: Option<String>,
    /// Its own, or that of the span around it.
    tag: Option<u32>,
}

impl Recorder<'_> {
    fn tag(&self) -> Option<u32> {
        self.spans.last()?.tag
    }

    fn step(&mut self, count: usize) {
        self.steps = self.steps.saturating_add(count);
        if self.steps > MOST_STEPS {
            worker::give_up(streams::too_intricate());
        } else if let Err(cause) = self.budget.check_time() {
            worker::give_up(cause);
        }
    }
}

impl<'a> Device<'a> for Recorder<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        let is_clear =
            matches!(&props.paint, Paint::Color(color) if color.to_rgba().to_rgba8()[3] == 0);
        let is_unseen = is_clear || matches!(mode, DrawMode::Invisible);
        for (drawn, place) in run.glyphs().iter().zip(places(run, props.transform)) {
            let text = match drawn.as_unicode() {
                Some(BfString::Char(character)) => character.to_string(),
                Some(BfString::String(text)) => text,
                None if is_space(drawn) => " ".to_owned(),
                None => UNKNOWN.to_string(),
            };
            self.step(text.len().max(1));
            let is_on_page = self.marks.page.inflate(place.size, place.size).contains(place.origin);
            if is_on_page && place.size.is_normal() && place.width.is_finite() {
                let place = Glyph { tag: self.tag(), ..place };
                let glyphs = if is_unseen { &mut self.marks.unseen } else { &mut self.marks.seen };
                glyphs.extend(place.spelling(&text));
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        /// In points. Shorter lines are the ends of a thin bar, or belong to a drawing.
        const SHORTEST_RULE: f64 = 4.0;
        /// With its start and its end.
        const CORNERS_OF_A_BAR: usize = 6;
        self.step(path.elements().len());
        self.step(dashes(path, mode));
        // A pattern may hold anything, even the scan of a page.
        if matches!(props.paint, Paint::Pattern(_)) {
            self.marks.images.push(props.transform.transform_rect_bbox(path.control_box()));
        }
        let is_bar = path.elements().len() <= CORNERS_OF_A_BAR;
        let is_slanted =
            |line: Line| (line.p1.x - line.p0.x).abs().min((line.p1.y - line.p0.y).abs()) > 1.0;
        for segment in path.segments().map(|segment| props.transform * segment) {
            match segment {
                PathSeg::Line(line) if line.length() >= SHORTEST_RULE && !is_slanted(line) => {
                    self.marks.rules.push(line)
                }
                PathSeg::Line(line) if is_bar && !is_slanted(line) => {}
                _ => self.marks.curves += 1,
            }
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        const WHOLE_PAGE: f64 = 0.9;
        self.step(1);
        let (width, height) = (image.width(), image.height());
        if u64::from(width) * u64::from(height) > self.budget.limits.unpacked as u64 {
            worker::give_up(self.budget.limits.past_unpacked());
        }
        let stream = match &image {
            Image::Stencil(stencil) => stencil.stream(),
            Image::Raster(raster) => raster.stream(),
        };
        if let Err(cause) = streams::check_inline(stream, &self.budget.limits) {
            worker::give_up(cause);
        }
        let area =
            props.transform.transform_rect_bbox(Rect::new(0.0, 0.0, width.into(), height.into()));
        if let Image::Raster(raster) = &image
            && props.soft_mask.is_none()
            && props.blend_mode == BlendMode::Normal
            && !["SMask", "Mask"].iter().any(|key| raster.stream().dict().contains_key(key))
        {
            if self.marks.images.is_empty() {
                self.marks.photo = render::as_jpeg(raster.stream(), props.transform);
            }
            // Some scanners hide their transcript under the scan.
            if self.marks.share(area) > WHOLE_PAGE {
                self.marks.unseen.append(&mut self.marks.seen);
            }
        }
        self.marks.images.push(area);
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let text =
            properties.and_then(|properties| properties.get::<object::String<'_>>("ActualText"));
        let text = text.map(|text| glyph::text_string(text.as_bytes()));
        self.step(1 + text.as_ref().map_or(0, String::len));
        let tag = properties.and_then(|properties| properties.get("MCID")).or(self.tag());
        self.spans.push(Span { first_glyph: self.marks.seen.len(), text, tag });
    }

    fn end_marked_content(&mut self) {
        let Some(Span { first_glyph, text: Some(text), .. }) = self.spans.pop() else { return };
        let seen = &mut self.marks.seen;
        let Some((&first, &last)) = seen.get(first_glyph).zip(seen.last()) else { return };
        let reach = last.upright() - first.upright();
        if reach.y.abs() < first.size / 2.0 && reach.x >= 0.0 {
            seen.truncate(first_glyph);
            seen.extend(Glyph { width: reach.x + last.width, ..first }.spelling(&text));
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.step(STEPS_OF_A_CLIP + clip.path.elements().len());
        // Some programs draw an outline by filling a rectangle through it.
        self.marks.curves +=
            clip.path.segments().filter(|segment| !matches!(segment, PathSeg::Line(_))).count();
    }

    fn push_transparency_group(
        &mut self,
        _: f32,
        _: Option<SoftMask<'a>>,
        _: BlendMode,
        _: bool,
        _: bool,
    ) {
    }

    fn pop_clip(&mut self) {}

    fn pop_transparency_group(&mut self) {}
}

/// How many dashes a dashed line falls into when it is drawn.
#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "the cast saturates")]
fn dashes(path: &BezPath, mode: &DrawMode) -> usize {
    let (DrawMode::Stroke(stroke) | DrawMode::FillAndStroke(_, stroke)) = mode else { return 0 };
    let period: f32 = stroke.dash_array.iter().sum();
    if period > 0.0 { (path.perimeter(1.0) / f64::from(period)) as usize } else { 0 }
}

/// Where each glyph of the run stands. Their characters are still unknown.
fn places(run: &GlyphRun<'_, '_>, page: Affine) -> impl Iterator<Item = Glyph> {
    let advance = |drawn: &font::Glyph<'_>| match drawn {
        font::Glyph::Outline(own) => own.advance_width().map_or(EM / 2.0, f64::from),
        font::Glyph::Type3(own) => own.advance_width().map_or(EM / 2.0, f64::from),
    };
    // A font of bitmaps has units of its own, so only its widths tell how large it is.
    let widest = run.glyphs().iter().map(|drawn| advance(drawn)).fold(0.0, f64::max);
    let has_own_units =
        run.glyphs().first().is_some_and(|first| matches!(&**first, font::Glyph::Type3(_)))
            && widest > 0.0
            && !(EM / 8.0..EM * 3.0).contains(&widest);
    let em = if has_own_units { widest * 1.6 } else { EM };
    let is_vertical = run.writing_mode() == WritingMode::Vertical;
    run.glyphs().iter().map(move |drawn| {
        let transform = page * drawn.transform();
        let origin = transform * Point::ZERO;
        let (along, up): (Vec2, Vec2) =
            (transform * Point::new(1.0, 0.0) - origin, transform * Point::new(0.0, 1.0) - origin);
        let size = up.length() * em;
        let (direction, width) =
            if is_vertical { (-up, size) } else { (along, along.length() * advance(drawn)) };
        Glyph { character: UNKNOWN, origin, turn: glyph::turn(direction), width, size, tag: None }
    })
}

/// Fonts often leave their space out of the table of characters. It has the code 32, or else the
/// glyph 3. An empty outline alone says nothing, since a font that is not embedded has only those.
fn is_space(drawn: &font::Glyph<'_>) -> bool {
    matches!(drawn, font::Glyph::Outline(own) if matches!(own.char_code(), 3 | 32) && own.outline().is_empty())
}

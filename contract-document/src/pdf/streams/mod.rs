//! Measures a PDF's streams before the library unpacks them, since it has no limit of its own.

mod filter;

use std::collections::HashMap;

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{
    Array, Dict, FromBytes, MaybeRef, Name, Object, ObjectIdentifier, Stream,
};
use hayro::hayro_syntax::page::Page;
use memchr::memmem;

use filter::{Filter, Unpacked};

use crate::cause::Cause;
use crate::error::ErrorKind;
use crate::limits::{Budget, Limits};

/// Images are unpacked one at a time, so together they may be this many times the limit.
const IMAGE_ALLOWANCE: usize = 16;

/// An encrypted table of objects cannot be measured in time, so it is taken to grow this much.
const ASSUMED_GROWTH: usize = 256;

/// The most bytes of one page's instructions. The library takes many times as much to follow them.
const LARGEST_DRAWING: usize = 16 << 20;

pub(super) fn too_intricate() -> Cause {
    Cause::new(ErrorKind::TooLarge, "a page draws too many things; save it as a picture")
}

pub(super) struct Streams(HashMap<ObjectIdentifier, Unpacked>);

/// Measures the streams that list or hold objects. The library unpacks those as it opens the file.
pub(super) fn check_tables(bytes: &[u8], budget: &Budget) -> Result<(), Cause> {
    let (mut previous, mut room) = (0, budget.room());
    for keyword in memmem::find_iter(bytes, b"stream").filter(|at| !bytes[..*at].ends_with(b"end"))
    {
        let before = &bytes[std::mem::replace(&mut previous, keyword)..keyword];
        let dictionary = memmem::rfind(before, b"obj")
            .and_then(|at| Dict::from_bytes(before[at + 3..].trim_ascii_start()));
        let Some(table) =
            dictionary.filter(|own| own.contains_key("First") || own.contains_key("W"))
        else {
            continue;
        };
        let data = bytes[keyword + "stream".len()..].trim_ascii_start();
        let data =
            table.get::<usize>("Length").and_then(|length| data.get(..length)).unwrap_or(data);
        let filters = Filter::all_of(&table);
        let Unpacked { size, is_broken } = filter::unpack(data, &filters, room);
        let packed =
            if is_broken { memmem::find(data, b"endstream").unwrap_or(data.len()) } else { 0 };
        if size > room || packed.saturating_mul(ASSUMED_GROWTH) > budget.limits.unpacked {
            return Err(budget.limits.past_unpacked());
        }
        room -= size;
        budget.check_time()?;
    }
    Ok(())
}

/// An image inside a page's own stream is no object, so it is found only as the page is drawn.
pub(super) fn check_inline(image: &Stream<'_>, limits: &Limits) -> Result<(), Cause> {
    let size =
        || filter::unpack(&image.raw_data(), &Filter::all_of(image.dict()), limits.unpacked).size;
    if image.dict().obj_id().is_none() && size() > limits.unpacked {
        Err(limits.past_unpacked())
    } else {
        Ok(())
    }
}

impl Streams {
    pub(super) fn measure(pdf: &Pdf, budget: &mut Budget) -> Result<Self, Cause> {
        let limits = budget.limits;
        let (mut streams, mut image_room) =
            (HashMap::new(), limits.unpacked.saturating_mul(IMAGE_ALLOWANCE));
        for stream in pdf.objects().into_iter().filter_map(Object::into_stream) {
            let is_image = stream.dict().get::<Name<'_>>("Subtype").as_deref() == Some(b"Image");
            let room = if is_image { limits.unpacked.min(image_room) } else { budget.room() };
            let unpacked = filter::unpack(&stream.raw_data(), &Filter::all_of(stream.dict()), room);
            let side = |key| stream.dict().get::<usize>(key).unwrap_or(0);
            // A JPEG or a fax unpacks to at least a byte for each pixel.
            if unpacked.size > room
                || side("Width").saturating_mul(side("Height")) > limits.unpacked
            {
                return Err(limits.past_unpacked());
            }
            // Forms and patterns have a bounding box.
            if stream.dict().contains_key("BBox") && unpacked.size > LARGEST_DRAWING {
                return Err(too_intricate());
            }
            image_room -= if is_image { unpacked.size } else { 0 };
            budget.spend(if is_image { 0 } else { unpacked.size })?;
            streams.insert(stream.obj_id(), unpacked);
        }
        Ok(Self(streams))
    }

    /// Pages may share a stream, and the library keeps a copy for each.
    pub(super) fn check_contents(&self, pdf: &Pdf, limits: &Limits) -> Result<(), Cause> {
        let mut total = 0_usize;
        for (page, number) in pdf.pages().iter().zip(1..) {
            let mut size = 0_usize;
            for id in contents(page) {
                let stream = self.0.get(&id).filter(|stream| !stream.is_broken);
                let stream = stream
                    .ok_or_else(|| Cause::damaged(format!("page {number} cannot be read")))?;
                size = size.saturating_add(stream.size);
            }
            if size > LARGEST_DRAWING {
                return Err(too_intricate());
            }
            total += size;
        }
        if total > limits.unpacked { Err(limits.past_unpacked()) } else { Ok(()) }
    }

    /// A broken font or picture, which may not matter.
    pub(super) fn damage(&self) -> Option<Cause> {
        let reason =
            "some of its fonts or drawings are damaged; if values are missing, get another copy";
        self.0
            .values()
            .any(|stream| stream.is_broken)
            .then(|| Cause::new(ErrorKind::Damaged, reason))
    }
}

fn contents(page: &Page<'_>) -> Vec<ObjectIdentifier> {
    let id = |item: MaybeRef<Object<'_>>| item.as_obj_ref().map(ObjectIdentifier::from);
    match page.raw().get::<Array<'_>>("Contents") {
        Some(list) => list.raw_iter().filter_map(id).collect(),
        None => page.raw().get_raw("Contents").and_then(id).into_iter().collect(),
    }
}

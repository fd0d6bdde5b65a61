//! Photos and scans that are files of their own.

use contract_core::Picture;
use memchr::memmem;

use crate::cause::Cause;
use crate::content::{Content, Leaf};

pub(crate) fn read(bytes: &[u8]) -> Result<Content, Cause> {
    let picture = Picture::new(bytes).map_err(Cause::damaged)?;
    // A model would describe the half of a receipt that it is given. Phones put more after the end.
    let is_whole = match picture.media_type() {
        "image/png" => memmem::rfind(bytes, b"IEND").is_some(),
        "image/jpeg" => has_jpeg_end(bytes),
        _ => true,
    };
    if !is_whole {
        return Err(Cause::damaged("the picture is cut off"));
    }
    Ok(Content::of_leaf(Leaf::Picture(picture)))
}

/// Passes over the segments at the start, since a thumbnail in one of them has an end of its own.
fn has_jpeg_end(bytes: &[u8]) -> bool {
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xff, 0xe0..=0xef, high, low, ..] = rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default();
    }
    memmem::rfind(rest, b"\xff\xd9").is_some()
}

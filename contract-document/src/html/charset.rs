//! A page's bytes as text, in the encoding that it declares.

use encoding_rs::{Encoding, UTF_8};

use crate::cause::Cause;
use crate::error::ErrorKind;
use crate::plain;

/// Pages that Word saves declare it later than the standard's 1,024 bytes allow.
const HEAD: usize = 16 << 10;

pub(crate) fn decoded(bytes: &[u8]) -> Result<String, Cause> {
    let declared = declared(&bytes[..bytes.len().min(HEAD)]).filter(|encoding| *encoding != UTF_8);
    let Some(encoding) = declared.filter(|_| Encoding::for_bom(bytes).is_none()) else {
        return plain::decoded(bytes);
    };
    match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => Ok(text.into_owned()),
        None => Err(Cause::new(
            ErrorKind::Encoding,
            format!("not {}, which it declares; save the file as UTF-8", encoding.name()),
        )),
    }
}

fn declared(head: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(head).to_ascii_lowercase();
    head.split('<').find_map(|tag| {
        let tag = tag.split('>').next()?;
        let key = match tag.split([' ', '\t', '\r', '\n']).next()? {
            "meta" => "charset",
            "?xml" => "encoding",
            _ => return None,
        };
        let value = tag.split_once(key)?.1.trim_start().strip_prefix('=')?;
        let label = value.split(['"', '\'', ' ', ';', '/']).find(|word| !word.is_empty())?;
        // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        Some(Encoding::for_label_no_replacement(label.as_bytes())?.output_encoding())
    })
}

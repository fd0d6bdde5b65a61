//! An image or a PDF, as it is sent to a model.

use std::fmt;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

const PDF: &str = "application/pdf";

/// An image or a PDF for a model to look at. Clones share the bytes.
///
/// ```
/// use contract_core::Picture;
///
/// assert_eq!(Picture::new(*b"GIF89a..")?.media_type(), "image/gif");
/// assert!(Picture::new(*b"Total: 12").is_err());
/// # Ok::<(), contract_core::PictureError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    media_type: &'static str,
    bytes: Arc<[u8]>,
}

/// The error for bytes that are not a PNG, JPEG, GIF, WebP or PDF file.
#[derive(Debug, Clone, thiserror::Error)]
#[error("this is no PNG, JPEG, GIF, WebP or PDF; save the picture as one of those")]
#[non_exhaustive]
pub struct PictureError;

impl Picture {
    /// Takes the content of a PNG, JPEG, GIF, WebP or PDF file.
    ///
    /// # Errors
    /// The bytes do not start as such a file does.
    pub fn new(bytes: impl Into<Arc<[u8]>>) -> Result<Self, PictureError> {
        let bytes = bytes.into();
        Ok(Self { media_type: media_type(&bytes).ok_or(PictureError)?, bytes })
    }

    /// The media type, such as `image/png` or `application/pdf`.
    pub fn media_type(&self) -> &'static str {
        self.media_type
    }

    /// Whether it is a PDF. Fewer providers accept a PDF than an image.
    pub fn is_pdf(&self) -> bool {
        self.media_type == PDF
    }

    /// The content of the file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The content in Base64, as providers take it.
    pub fn base64(&self) -> String {
        BASE64_STANDARD.encode(&self.bytes)
    }

    /// The content as a `data:` URL, as OpenAI's APIs take it.
    pub fn data_url(&self) -> String {
        format!("data:{};base64,{}", self.media_type, self.base64())
    }
}

fn media_type(bytes: &[u8]) -> Option<&'static str> {
    /// Readers accept a PDF whose header stands anywhere in so many bytes.
    const PDF_HEAD: usize = 1024;
    Some(match bytes {
        [0x89, b'P', b'N', b'G', ..] => "image/png",
        [0xff, 0xd8, 0xff, ..] => "image/jpeg",
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => "image/gif",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
        _ => memchr::memmem::find(&bytes[..bytes.len().min(PDF_HEAD)], b"%PDF-").map(|_| PDF)?,
    })
}

/// Leaves the content out.
impl fmt::Debug for Picture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Picture");
        fields.field("media_type", &self.media_type).field("bytes", &self.bytes.len()).finish()
    }
}

//! Sorts the parts of a mail into its body and its attachments.

use std::borrow::Cow;
use std::collections::HashMap;

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::charsets::map::charset_decoder;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{ContentType, Encoding, Message, MessagePart, MimeHeaders, PartType};

use super::plain_part::{self, Says, Terms};
use crate::cause::Cause;
use crate::error::ErrorKind;
use crate::html::Image;
use crate::limits::Budget;
use crate::{html, plain};

/// Parts that nest deeper are refused.
const DEEPEST: usize = 32;

#[derive(Default)]
pub(super) struct Body<'a> {
    pub(super) texts: Vec<String>,
    pub(super) attachments: Vec<&'a MessagePart<'a>>,
    /// The pictures that the HTML shows, by their content ids.
    pub(super) shown: HashMap<String, Image>,
    pub(super) unread: Vec<Cause>,
    has_html: bool,
}

impl<'a> Body<'a> {
    pub(super) fn of(message: &'a Message<'a>, budget: &Budget) -> Result<Self, Cause> {
        Self::of_part(message, 0, 0, budget)
    }

    fn of_part(
        message: &'a Message<'a>,
        id: u32,
        depth: usize,
        budget: &Budget,
    ) -> Result<Self, Cause> {
        let Some(part) = message.part(id) else { return Ok(Self::default()) };
        if depth > DEEPEST {
            return Err(Cause::damaged("its parts nest too deeply"));
        } else if is_encrypted(part) {
            let reason =
                "encrypted with S/MIME or PGP; decrypt it in a mail program, and save it again";
            return Err(Cause::new(ErrorKind::Encrypted, reason));
        }
        let mut body = Self::default();
        match &part.body {
            PartType::Multipart(ids) => {
                let parts = ids.iter().map(|id| Self::of_part(message, *id, depth + 1, budget));
                let mut parts = parts.collect::<Result<Vec<_>, _>>()?;
                if part.is_content_type("multipart", "alternative") {
                    drop_copies(&mut parts);
                }
                for part in parts {
                    body.add(part);
                }
            }
            PartType::Text(text) | PartType::Html(text) if is_running_text(part) => {
                body.add_text(message, part, text, budget)?
            }
            _ if is_signature(part) => {}
            _ => body.attachments.push(part),
        }
        Ok(body)
    }

    fn add(&mut self, other: Self) {
        self.texts.extend(other.texts);
        self.attachments.extend(other.attachments);
        self.shown.extend(other.shown);
        self.unread.extend(other.unread);
        self.has_html |= other.has_html;
    }

    fn add_text(
        &mut self,
        message: &Message<'_>,
        part: &MessagePart<'_>,
        lossy: &str,
        budget: &Budget,
    ) -> Result<(), Cause> {
        self.has_html = part.is_text_html();
        let bytes = bytes(message, part);
        let text = if self.has_html && !has_charset(part) {
            html::decoded(&bytes)
        } else {
            plain::decoded(&bytes)
        };
        let text = text.unwrap_or_else(|_| lossy.to_owned());
        if text.contains('\u{fffd}') {
            let reason = "some characters of its text are in no encoding that it declares; save the mail again";
            self.unread.push(Cause::new(ErrorKind::Encoding, reason));
        }
        if self.has_html {
            let ids = text
                .split("cid:")
                .skip(1)
                .filter_map(|rest| rest.split(['"', '\'', ')', '>', ' ']).next());
            // Backgrounds are shown too, and have no tag of their own.
            self.shown.extend(ids.map(|id| (id.to_owned(), Image::default())));
            let page = html::shown(&text, budget)?;
            self.shown.extend(page.images);
            self.unread.extend(page.unread);
            self.texts.push(page.text);
        } else {
            self.texts.push(unfolded(part, &text));
        }
        self.texts.retain(|text| !text.is_empty());
        Ok(())
    }

    pub(super) fn length(&self) -> usize {
        self.texts.iter().map(String::len).sum()
    }
}

/// HTML keeps the tables, so another form of the text stays only if it says something else.
fn drop_copies(alternatives: &mut [Body<'_>]) {
    let is_html = |body: &Body<'_>| body.has_html && body.length() > 0;
    let best = alternatives.iter().rposition(is_html);
    let Some(best) = best.or(alternatives.iter().position(|body| body.length() > 0)) else {
        return;
    };
    let kept = Terms::of(&alternatives[best].texts.join("\n"));
    for (_, body) in alternatives.iter_mut().enumerate().filter(|(at, _)| *at != best) {
        let says = plain_part::says(&body.texts.join("\n"), &kept);
        // HTML with no text is no copy, and may hold a picture.
        if says != Says::SomethingElse && body.length() > 0 {
            body.texts.clear();
            body.unread.clear();
        }
        if says == Says::OtherNumbers {
            let reason = "its plain text has numbers that its HTML lacks, and only the HTML is read; compare the two";
            body.unread.push(Cause::new(ErrorKind::Unsupported, reason));
        }
    }
}

/// The bytes of a part. Text is UTF-8 if the mail declares its charset, and otherwise as it was sent.
pub(super) fn bytes<'a>(message: &'a Message<'_>, part: &'a MessagePart<'_>) -> Cow<'a, [u8]> {
    // Mail programs give a charset to whatever they take for text, also to a PDF.
    let is_as_sent =
        part.is_text() && (!has_charset(part) || part.contents().starts_with(b"%PDF-"));
    let sent = message.raw_message.get(part.offset_body as usize..part.offset_end as usize);
    let decoded = sent.filter(|_| is_as_sent).and_then(|sent| match part.encoding {
        Encoding::None => Some(Cow::Borrowed(sent)),
        Encoding::Base64 => base64_decode(sent).map(Cow::Owned),
        Encoding::QuotedPrintable => quoted_printable_decode(sent).map(Cow::Owned),
    });
    decoded.unwrap_or(Cow::Borrowed(part.contents()))
}

/// ASCII does not count, since programs declare it for any text that they did not look at.
pub(super) fn has_charset(part: &MessagePart<'_>) -> bool {
    let is_ascii = |name: &str| name.to_ascii_lowercase().ends_with("ascii");
    parameter(part, "charset").is_some_and(|name| {
        !is_ascii(name)
            && (name.eq_ignore_ascii_case("utf-8") || charset_decoder(name.as_bytes()).is_some())
    })
}

/// In `format=flowed`, a line that ends in a space goes on in the next.
fn unfolded(part: &MessagePart<'_>, text: &str) -> String {
    let says = |name, value: &str| {
        parameter(part, name).is_some_and(|own| own.eq_ignore_ascii_case(value))
    };
    let mut text = text.replace("\r\n", "\n");
    if says("format", "flowed") {
        let space = if says("delsp", "yes") { "" } else { " " };
        text = text.replace("\n-- \n", "\n--\n").replace(" \n>", "\n>").replace(" \n", space);
    }
    text.trim_end().trim_start_matches('\n').to_owned()
}

fn is_running_text(part: &MessagePart<'_>) -> bool {
    let is_attached = part.content_disposition().is_some_and(ContentType::is_attachment);
    // A part without a type is plain text, and the parser gives a broken multipart as text too.
    let has_own_type = part.content_type().is_some_and(|kind| {
        kind.ctype() != "multipart" && !matches!(kind.subtype(), None | Some("plain" | "html"))
    });
    !is_attached && !has_own_type && part.attachment_name().is_none()
}

fn is_encrypted(part: &MessagePart<'_>) -> bool {
    let is_only_signed =
        parameter(part, "smime-type").is_some_and(|kind| kind.eq_ignore_ascii_case("signed-data"));
    let is_armoured =
        part.contents().trim_ascii_start().starts_with(b"-----BEGIN PGP MESSAGE-----");
    part.is_content_type("multipart", "encrypted")
        || (subtype(part).ends_with("pkcs7-mime") && !is_only_signed)
        || (is_armoured && is_running_text(part))
}

fn is_signature(part: &MessagePart<'_>) -> bool {
    matches!(subtype(part), "pkcs7-signature" | "x-pkcs7-signature" | "pgp-signature")
}

pub(super) fn subtype<'a>(part: &'a MessagePart<'_>) -> &'a str {
    part.content_type().and_then(ContentType::subtype).unwrap_or_default()
}

fn parameter<'a>(part: &'a MessagePart<'_>, name: &str) -> Option<&'a str> {
    part.content_type()?.attribute(name)
}

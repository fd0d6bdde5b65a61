//! A mail: its headers, its body, and then each attachment as further pages.

mod body;
mod headers;
pub(crate) mod mailbox;
mod plain_part;

use mail_parser::{ContentType, Message, MessageParser, MessagePart, MimeHeaders, PartType};
use memchr::memchr_iter;

use body::Body;

use crate::cause::Cause;
use crate::content::{Content, Leaf};
use crate::error::ErrorKind;
use crate::format::Format;
use crate::limits::Budget;
use crate::logo::{self, Size};
use crate::quote::quoted;
use crate::{html, plain, sniff, worker};

/// How deep mails may stand inside mails.
const DEEPEST: usize = 8;

/// The parser nests forwarded mails without a limit, and frees them by recursion.
const MOST_FORWARDS: usize = 1000;

/// Reads an attachment that is no mail.
pub(crate) type Convert = fn(Format, &[u8], &mut Budget) -> Result<Content, Cause>;

pub(crate) fn read(bytes: &[u8], budget: &mut Budget, convert: Convert) -> Result<Content, Cause> {
    Reading { budget, convert, depth: 0 }.mail(bytes)
}

struct Reading<'a> {
    budget: &'a mut Budget,
    convert: Convert,
    depth: usize,
}

impl Reading<'_> {
    fn mail(&mut self, bytes: &[u8]) -> Result<Content, Cause> {
        let says = |slash: &usize, word: &[u8]| {
            bytes
                .get(slash + 1..slash + 1 + word.len())
                .is_some_and(|own| own.eq_ignore_ascii_case(word))
        };
        let nests = |slash: &usize| {
            [&b"rfc822"[..], b"global", b"digest"].iter().any(|word| says(slash, word))
        };
        if memchr_iter(b'/', bytes).filter(nests).count() > MOST_FORWARDS {
            return Err(Cause::new(
                ErrorKind::TooLarge,
                format!("holds more than {MOST_FORWARDS} mails; split it"),
            ));
        }
        let bytes = plain::without_mark(bytes).trim_ascii_start();
        let message = MessageParser::default().parse(bytes);
        let is_mail =
            |message: &Message<'_>| message.headers().iter().any(|header| !header.name.is_other());
        self.message(
            &message
                .filter(is_mail)
                .ok_or_else(|| Cause::damaged("it has no headers of a mail"))?,
        )
    }

    fn message(&mut self, message: &Message<'_>) -> Result<Content, Cause> {
        let mut body = Body::of(message, self.budget)?;
        let text = [&[headers::lines(message)], &body.texts[..]].concat().join("\n\n");
        let mut content = Content::of_text(text.trim_start_matches('\n').to_owned());
        content.day = headers::day(message);
        content.unread = std::mem::take(&mut body.unread);
        if message.parts.iter().any(|part| part.is_encoding_problem) {
            content
                .unread
                .push(Cause::damaged("the mail is cut off, or a part of it is badly encoded"));
        }
        for (part, number) in body.attachments.iter().zip(1..) {
            let name = name(part, number);
            let read = match role(part, &body) {
                Role::Decoration => continue,
                Role::Illustration => Err(logo::picture_not_read()),
                Role::Attachment => worker::caught(|| self.attachment(message, part, &name)),
            };
            append(&mut content, &name, read);
            self.budget.limits.check_pages(content.leaves.len())?;
            self.budget.check_time()?;
        }
        Ok(content)
    }

    fn attachment(
        &mut self,
        message: &Message<'_>,
        part: &MessagePart<'_>,
        name: &str,
    ) -> Result<Content, Cause> {
        if let PartType::Message(forwarded) = &part.body {
            return self.deeper()?.message(forwarded);
        } else if part.is_encoding_problem {
            return Err(Cause::damaged("it is cut off, or badly encoded"));
        }
        let bytes = body::bytes(message, part);
        match sniff::format(name, &bytes)? {
            Format::Mail => self.deeper()?.mail(&bytes),
            // The mail's charset was applied, so the page's own no longer holds.
            Format::Html if part.is_text() && body::has_charset(part) => {
                html::read(&String::from_utf8_lossy(&bytes), self.budget)
            }
            format => (self.convert)(format, &bytes, self.budget),
        }
    }

    fn deeper(&mut self) -> Result<Reading<'_>, Cause> {
        if self.depth == DEEPEST {
            let reason =
                format!("forwarded more than {DEEPEST} times; save it as a file of its own");
            return Err(Cause::new(ErrorKind::TooLarge, reason));
        }
        Ok(Reading { budget: self.budget, convert: self.convert, depth: self.depth + 1 })
    }
}

/// An attachment without a name gets one whose extension tells its format.
fn name(part: &MessagePart<'_>, number: usize) -> String {
    match (part.attachment_name(), body::subtype(part)) {
        (Some(name), _) => plain::on_one_line(name),
        (None, _) if part.is_message() => format!("part-{number}.eml"),
        (None, extension @ ("csv" | "html" | "markdown" | "pdf")) => {
            format!("part-{number}.{extension}")
        }
        (None, _) => format!("part-{number}"),
    }
}

fn append(mail: &mut Content, name: &str, read: Result<Content, Cause>) {
    let part = format!("attachment {}", quoted(name));
    let mut attachment =
        read.unwrap_or_else(|cause| Content { unread: vec![cause], ..Content::default() });
    if attachment.is_blank() {
        attachment.unread.extend(attachment.unread.is_empty().then(Cause::empty));
    } else {
        let heading = format!("Attachment: {name}");
        match (attachment.leaves.first_mut(), mail.leaves.last_mut()) {
            (Some(Leaf::Written(text) | Leaf::Transcript(text)), _) => {
                *text = format!("{heading}\n\n{text}")
            }
            // A picture has no text that the line could stand in.
            (_, Some(Leaf::Written(before))) => before.extend(["\n\n", &heading]),
            _ => mail.leaves.push(Leaf::Written(heading)),
        }
        mail.leaves.extend(attachment.leaves);
    }
    mail.unread.extend(attachment.unread.into_iter().map(|cause| cause.within(&part)));
}

enum Role {
    /// A logo, an icon or a tracking pixel.
    Decoration,
    /// A banner, or perhaps a screenshot, among a body's text.
    Illustration,
    Attachment,
}

/// Phones send photos inline too, so the size must tell them from logos.
fn role(part: &MessagePart<'_>, body: &Body<'_>) -> Role {
    /// The longer side of an icon, in pixels.
    const ICON: f64 = 100.0;
    /// The shorter side of a banner, which must not make a mail need a model with vision.
    const BANNER: f64 = 300.0;
    /// The bytes of a body that only says "see below".
    const SHORT_BODY: usize = 200;
    let Some(size) = Size::of(part.contents()) else { return Role::Attachment };
    let image = part.content_id().and_then(|id| body.shown.get(id));
    let is_shown = image.is_some() || part.content_location().is_some();
    let is_attached =
        !is_shown && part.content_disposition().is_some_and(ContentType::is_attachment);
    if size.width.max(size.height) < ICON {
        Role::Decoration
    } else if is_attached || size.is_photo() {
        Role::Attachment
    } else if image.map_or(size.fits_logo(), |image| image.is_logo(Some(size))) {
        Role::Decoration
    } else if size.shorter_side() < BANNER || (is_shown && body.length() > SHORT_BODY) {
        Role::Illustration
    } else {
        Role::Attachment
    }
}

//! Token counts before a provider has given one.

use contract_core::{Message, Picture, Request, ToolCall};

/// On the high side for the tokenizers of small models: three letters make a token, a digit or a
/// sign is one, and a Chinese character is two.
pub(crate) fn tokens(text: &str) -> u64 {
    let thirds = |byte: u8| match byte {
        b' ' | b'a'..=b'z' | b'A'..=b'Z' => 1,
        0x80.. => 2,
        _ => 3,
    };
    text.bytes().map(thirds).sum::<u64>().div_ceil(3)
}

pub(crate) fn reply_tokens(text: &str, calls: &[ToolCall]) -> u64 {
    tokens(text)
        + calls.iter().map(|call| tokens(call.name()) + tokens(call.arguments())).sum::<u64>()
}

pub(crate) fn input_tokens(request: &Request) -> u64 {
    const TEMPLATE_TOKENS: u64 = 8;
    let message = |it: &Message| reply_tokens(it.content(), it.calls()) + TEMPLATE_TOKENS;
    let tools = request.tools().iter().map(|tool| tokens(&serde_json::json!(tool).to_string()));
    let pictures = crate::picture::of(request).map(picture_tokens);
    request.messages().iter().map(message).chain(tools).chain(pictures).sum()
}

/// Providers scale an image down to about this many tokens. A PDF is read as the text and an image of
/// each page, and its size is the only sign of how many it has.
fn picture_tokens(picture: &Picture) -> u64 {
    const IMAGE: u64 = 2000;
    const BYTES_A_PAGE: u64 = 50_000;
    let pages = (picture.bytes().len() as u64).div_ceil(BYTES_A_PAGE);
    if picture.is_pdf() { pages * 3 * IMAGE / 2 } else { IMAGE }
}

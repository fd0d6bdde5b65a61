//! Which providers take which pictures.

use contract_core::{Picture, Request};

use crate::error::{Error, Reach};
use crate::provider::{ModelName, Provider};

pub(crate) fn of(request: &Request) -> impl Iterator<Item = &Picture> {
    request.messages().iter().flat_map(contract_core::Message::pictures)
}

/// Where only the server knows whether its model sees, the picture is sent.
pub(crate) fn check(name: &ModelName, picture: &Picture) -> Result<(), Error> {
    use Provider::{
        Anthropic, Azure, Bailian, Compatible, DeepSeek, Gemini, LlamaCpp, Ollama, OpenAi, Vllm,
    };
    let (takes_images, takes_pdf) = match name.provider {
        OpenAi | Azure | Anthropic | Gemini | Compatible => (true, true),
        Bailian => (true, name.has_any(&["qwen3.8-max"])),
        Ollama | LlamaCpp | Vllm => (true, false),
        DeepSeek => (name.has_any(&["flash", "vl"]), false),
    };
    match (picture.is_pdf(), takes_images, takes_pdf) {
        (true, _, true) | (false, true, _) => Ok(()),
        (true, _, false) => Err(refusal(&format!("{name} takes no PDF"))),
        (false, false, _) => Err(blind(name)),
    }
}

pub(crate) fn blind(name: &ModelName) -> Error {
    refusal(&format!("{name} takes no pictures"))
}

/// It says nothing about the other texts of a batch.
pub(crate) fn refusal(what: &str) -> Error {
    let advice = "use a model that does, name one as the transcriber, or give a transcript";
    Error::setup(format!("{what}; {advice}")).reaching(Reach::Source)
}

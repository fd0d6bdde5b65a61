//! Where a model is, and which wire format is spoken there.

use url::Url;

use crate::error::Error;
use crate::provider::{ModelName, Provider, bailian};
use crate::settings::Settings;
use crate::wire::{Delivery, Wire};

/// Reads a variable of the environment. A blank one counts as not set.
pub(crate) type Environment<'a> = &'a dyn Fn(&str) -> Option<String>;

pub(crate) fn process_variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

pub(crate) struct Address {
    pub(crate) base: Url,
    pub(crate) wire: Wire,
    /// Whether only the model's name chose the Responses API, at a server that may lack it.
    pub(crate) is_wire_guessed: bool,
}

impl Address {
    pub(crate) fn new(settings: &Settings, environment: Environment<'_>) -> Result<Self, Error> {
        let provider = settings.name.provider;
        let has_place = settings.region.is_some() || settings.workspace.is_some();
        if has_place && (provider != Provider::Bailian || settings.base_url.is_some()) {
            return Err(Error::setup(
                "a region or a workspace is only for bailian, in place of a base URL",
            ));
        }
        let text = settings.base_url.clone().map_or_else(|| usual(settings, environment), Ok)?;
        let url = Url::parse(&text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut base = url.ok_or_else(|| {
            Error::setup(
                "the base URL must start with http:// or https://, as in http://localhost:8080/v1",
            )
        })?;
        // Azure's dated API has no `/v1`.
        let is_dated = provider == Provider::Azure && has_api_version(&base);
        match base.path().trim_end_matches('/') {
            "" if is_dated => base.set_path("/openai"),
            "" => base.set_path(provider.usual_path()),
            "/openai" if provider == Provider::Azure && !is_dated => base.set_path("/openai/v1"),
            _ => {}
        }
        let chosen = wire(&settings.name, &base);
        let is_guessed = chosen == Wire::Chat && settings.name.needs_responses_api();
        let wire = if is_guessed { Wire::Responses } else { chosen };
        if settings.context_tokens.is_some() && wire != Wire::Ollama {
            return Err(Error::setup(
                "only Ollama's own API takes a context size; use ollama/ with no /v1 in its base URL",
            ));
        }
        Ok(Self { base, wire, is_wire_guessed: is_guessed && settings.base_url.is_some() })
    }

    pub(crate) fn url(&self, name: &ModelName, delivery: Delivery) -> Url {
        let mut url = self.base.clone();
        let mut path = self.wire.path(&name.model, delivery);
        if self.wire == Wire::Responses {
            // The address of a chat, or of one of Azure's deployments, is none of this API.
            let root = self.base.path().split("/deployments/").next().unwrap_or_default();
            url.set_path(root.trim_end_matches('/').trim_end_matches("/chat/completions"));
        }
        // Consoles show the whole address, and people paste it.
        if ends_with(&url, &format!("/{}", path.join("/"))) {
            return url;
        }
        if name.provider == Provider::Azure && self.wire == Wire::Chat && ends_with(&url, "/openai")
        {
            path.splice(..0, ["deployments".to_owned(), name.model.clone()]);
        }
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path);
        }
        if (self.wire, delivery) == (Wire::Gemini, Delivery::Stream) {
            url.query_pairs_mut().append_pair("alt", "sse");
        }
        url
    }

    /// Where Ollama tells of a model, whichever of its APIs is spoken.
    pub(crate) fn of_ollama_model(&self) -> Url {
        let path = self.base.path();
        let root = &path[..path.rfind("/api").max(path.rfind("/v1")).unwrap_or(0)];
        let mut url = self.base.clone();
        url.set_path(&format!("{root}/api/show"));
        url
    }

    /// All of the address that may be shown.
    pub(crate) fn origin(&self) -> String {
        self.base.origin().ascii_serialization()
    }
}

fn usual(settings: &Settings, environment: Environment<'_>) -> Result<String, Error> {
    match settings.name.provider {
        Provider::Bailian => {
            let region = settings.region.clone().or_else(|| environment("DASHSCOPE_REGION"));
            let workspace =
                settings.workspace.clone().or_else(|| environment("DASHSCOPE_WORKSPACE"));
            bailian::origin(region.as_deref(), workspace.as_deref())
        }
        Provider::Azure => environment("AZURE_OPENAI_ENDPOINT").ok_or_else(|| {
            Error::setup(
                "azure needs its endpoint, such as https://NAME.openai.azure.com; \
                 set AZURE_OPENAI_ENDPOINT, or give a base URL",
            )
        }),
        provider => (provider.origin().map(str::to_owned))
            .ok_or_else(|| Error::setup("a compatible server needs a base URL")),
    }
}

fn wire(name: &ModelName, base: &Url) -> Wire {
    let wants_responses = name.asks_for_responses || ends_with(base, "/responses");
    match name.provider {
        Provider::Anthropic => Wire::Anthropic,
        Provider::Gemini => Wire::Gemini,
        Provider::Ollama if ends_with(base, "/api") || ends_with(base, "/api/chat") => Wire::Ollama,
        provider if provider.has_responses_api() && wants_responses => Wire::Responses,
        _ => Wire::Chat,
    }
}

fn ends_with(url: &Url, path: &str) -> bool {
    url.path().trim_end_matches('/').ends_with(path)
}

fn has_api_version(url: &Url) -> bool {
    url.query_pairs().any(|(name, _)| name == "api-version")
}

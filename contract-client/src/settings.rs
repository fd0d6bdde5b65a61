//! Which model is asked, where, and how.

use std::time::Duration;

use contract_core::Redactor;
use percent_encoding::percent_decode_str;
use reqwest::Url;
use serde_json::{Value, json};

use crate::error::Error;
use crate::provider::{Mode, Provider};

#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) provider: Provider,
    pub(crate) model: String,
    pub(crate) base_url: Option<String>,
    pub(crate) key: Option<String>,
    pub(crate) mode: Mode,
    pub(crate) timeout: Duration,
    pub(crate) retries: u32,
    pub(crate) concurrency: usize,
    pub(crate) extra: Value,
}

impl Settings {
    pub(crate) fn new(name: &str) -> Result<Self, Error> {
        let (provider, model) = Provider::split(name)?;
        Ok(Self {
            provider,
            model: model.to_owned(),
            base_url: None,
            key: None,
            mode: provider.default_mode(),
            timeout: Duration::from_mins(5),
            retries: 2,
            concurrency: 4,
            extra: json!({}),
        })
    }

    pub(crate) fn url(&self) -> Result<Url, Error> {
        let usual = self.provider.base_url();
        let text = self
            .base_url
            .as_deref()
            .or(usual)
            .ok_or_else(|| Error::setup("a compatible server needs a base URL"))?;
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.ok_or_else(|| {
            Error::setup(
                "the base URL must start with http:// or https://, as in http://localhost:8080/v1",
            )
        })?;
        if url.path() == "/" {
            url.set_path(
                usual.and_then(|usual| Url::parse(usual).ok()).as_ref().map_or("/v1", Url::path),
            );
        }
        Ok(url)
    }

    pub(crate) fn key(
        &self,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<Option<String>, Error> {
        let variables = if self.base_url.is_some() { &[] } else { self.provider.key_variables() };
        let mut keys =
            self.key.clone().into_iter().chain(variables.iter().filter_map(|name| variable(name)));
        match (keys.find(|key| !key.trim().is_empty()), variables.first()) {
            (Some(key), _) if key.trim().bytes().all(|byte| byte.is_ascii_graphic()) => {
                Ok(Some(key.trim().to_owned()))
            }
            (Some(_), _) => Err(Error::setup(
                "the API key holds a space or a character that no key has; copy it again",
            )),
            (None, Some(name)) => {
                Err(Error::setup(format!("{} needs an API key; set {name}", self.provider.name())))
            }
            (None, None) => Ok(None),
        }
    }
}

/// For all that a server could repeat: the key, and what a URL holds of one.
pub(crate) fn redactor(url: &Url, key: Option<&str>) -> Redactor {
    let mut secrets = Vec::from_iter(key.map(Into::into));
    secrets.extend(url.password().map(|password| percent_decode_str(password).decode_utf8_lossy()));
    let query = url.query_pairs().filter(|(name, value)| may_be_secret(name, value));
    secrets.extend(query.map(|(_, value)| value));
    Redactor::new(secrets)
}

/// A short value is a setting such as `stream=true`, unless its name says otherwise. So is Azure's
/// `api-version`, which its errors name.
fn may_be_secret(name: &str, value: &str) -> bool {
    const SIGNS: [&str; 7] = ["key", "token", "secret", "pass", "sig", "auth", "code"];
    let name = name.to_ascii_lowercase();
    SIGNS.iter().any(|sign| name.contains(sign)) || (value.len() >= 8 && !name.ends_with("version"))
}

#[cfg(test)]
mod tests {
    use super::Settings;

    #[test]
    fn a_key_from_the_environment_goes_only_to_its_own_provider() {
        let environment = |name: &str| (name == "OPENAI_API_KEY").then(|| "sk-one\n".to_owned());
        let key = |name, base_url: Option<&str>| {
            let settings =
                Settings { base_url: base_url.map(Into::into), ..Settings::new(name).unwrap() };
            settings.key(environment).map_err(|error| error.to_string())
        };
        assert_eq!(key("openai/m", None), Ok(Some("sk-one".into())));
        assert_eq!(key("openai/m", Some("http://127.0.0.1:1")), Ok(None));
        assert_eq!(key("ollama/m", None), Ok(None));
        assert_eq!(
            key("deepseek/m", None),
            Err("deepseek needs an API key; set DEEPSEEK_API_KEY".into())
        );
    }
}

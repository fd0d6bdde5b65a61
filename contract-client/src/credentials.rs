//! The headers of a request, and the secrets in them.

use http::header::{AUTHORIZATION, CONTENT_TYPE, USER_AGENT};
use http::{HeaderMap, HeaderName, HeaderValue};

use crate::address::{Address, Environment};
use crate::error::Error;
use crate::provider::Provider;
use crate::secrets::{Secrets, login};
use crate::settings::Settings;

const AGENT: &str = concat!("contract/", env!("CARGO_PKG_VERSION"));

pub(crate) struct Credentials {
    pub(crate) headers: HeaderMap,
    pub(crate) secrets: Secrets,
    /// Where the key came from, for someone who is told that it is wrong.
    pub(crate) key_source: String,
}

struct Key {
    text: String,
    variable: Option<&'static str>,
}

impl Credentials {
    pub(crate) fn new(
        settings: &Settings,
        address: &Address,
        environment: Environment<'_>,
    ) -> Result<Self, Error> {
        let provider = settings.name.provider;
        let (key_header, scheme) = provider.key_header();
        let (mut headers, mut secrets) = (HeaderMap::new(), Secrets::default());
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        headers.insert(USER_AGENT, HeaderValue::from_static(AGENT));
        for (name, value) in address.wire.headers() {
            headers.insert(*name, HeaderValue::from_static(value));
        }
        let own = own_headers(settings, &mut secrets)?;
        let has_own_key = own.contains_key(key_header) || own.contains_key(AUTHORIZATION);
        let key = key(settings, has_own_key, environment)?;
        if let Some(key) = &key {
            secrets.add_key(&key.text);
            headers.extend(
                secret_value(&format!("{scheme}{}", key.text))
                    .map(|value| (HeaderName::from_static(key_header), value)),
            );
        }
        secrets.add_url(&address.base);
        if let Some(value) =
            login(&address.base).and_then(|it| secret_value(&format!("Basic {it}")))
        {
            headers.append(AUTHORIZATION, value);
        }
        // Each of the caller's headers takes the place of ours.
        headers.extend(own);
        Ok(Self { headers, secrets, key_source: key_source(provider, key.as_ref(), has_own_key) })
    }
}

/// It is left out of `Debug`, and out of HTTP/2's table of headers.
fn secret_value(text: &str) -> Option<HeaderValue> {
    let mut value = HeaderValue::from_str(text).ok()?;
    value.set_sensitive(true);
    Some(value)
}

fn own_headers(settings: &Settings, secrets: &mut Secrets) -> Result<HeaderMap, Error> {
    let mut headers = HeaderMap::new();
    for (name, value) in &settings.headers {
        // A mistyped name may hold the value, so it is not repeated.
        let name = HeaderName::try_from(name.trim()).map_err(|_| {
            Error::setup("a header's name is empty, or holds a character that no name may have")
        })?;
        if matches!(name.as_str(), "content-length" | "transfer-encoding" | "accept-encoding") {
            return Err(Error::setup(format!("the header {name} is the client's own to set")));
        }
        secrets.add_header(name.as_str(), value.trim());
        let value = secret_value(value.trim()).ok_or_else(|| {
            Error::setup(format!("the header {name} holds a line break or a control character"))
        })?;
        headers.insert(name, value);
    }
    Ok(headers)
}

fn key(
    settings: &Settings,
    has_own_key: bool,
    environment: Environment<'_>,
) -> Result<Option<Key>, Error> {
    let provider = settings.name.provider;
    let reads_environment = settings.base_url.is_none() && !has_own_key;
    let variables = if reads_environment { provider.key_variables() } else { &[] };
    let found = match &settings.key {
        Some(key) => Some((key.clone(), None)),
        None => variables.iter().find_map(|name| Some((environment(name)?, Some(*name)))),
    };
    match found.as_ref().map(|(key, variable)| (key.trim(), *variable)) {
        None | Some(("", _)) if variables.is_empty() => Ok(None),
        None => Err(Error::setup(format!(
            "{} needs an API key; set {}",
            provider.name(),
            variables.join(" or ")
        ))),
        // The environment's key may be another account's, which would then get the bill.
        Some(("", _)) => Err(Error::setup("the API key that was passed is blank")),
        Some((key, variable)) if key.bytes().all(|byte| byte.is_ascii_graphic()) => {
            Ok(Some(Key { text: key.to_owned(), variable }))
        }
        Some(_) => Err(Error::setup(
            "the API key holds a space or a character that no key has; copy it again",
        )),
    }
}

fn key_source(provider: Provider, key: Option<&Key>, has_own_key: bool) -> String {
    match (key, provider.key_variables().join(" or ").as_str()) {
        (Some(Key { variable: Some(variable), .. }), _) => format!("it came from {variable}"),
        (Some(_), "") => "it is the one that you passed".to_owned(),
        (Some(_), usual) => format!("it is the one that you passed, in place of {usual}"),
        (None, _) if has_own_key => "it is in a header that you passed".to_owned(),
        (None, _) => "none was sent: a custom base URL only gets a key that you pass".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::{Address, Credentials, Settings};

    fn sent(name: &str, change: fn(&mut Settings)) -> String {
        let environment = |name: &str| {
            let value = match name {
                "OPENAI_API_KEY" => "sk-one\n",
                "GOOGLE_API_KEY" => "google",
                "GEMINI_API_KEY" => "gemini",
                "AZURE_OPENAI_API_KEY" => "azure",
                "AZURE_OPENAI_ENDPOINT" => "https://shop.openai.azure.com/",
                "DASHSCOPE_API_KEY" => "bailian",
                "DASHSCOPE_REGION" => "cn-hongkong",
                _ => return None,
            };
            Some(value.to_owned())
        };
        let mut settings = Settings::new(name.parse().unwrap());
        change(&mut settings);
        let address = Address::new(&settings, &environment).unwrap();
        match Credentials::new(&settings, &address, &environment) {
            Ok(Credentials { headers, .. }) => {
                let key = headers.get(settings.name.provider.key_header().0);
                format!("{} {}", address.base, key.map_or("none", |key| key.to_str().unwrap()))
            }
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn a_key_from_the_environment_goes_only_to_its_own_provider() {
        assert_eq!(sent("openai/m", |_| {}), "https://api.openai.com/v1 Bearer sk-one");
        assert_eq!(
            sent("openai/m", |it| it.base_url = Some("http://127.0.0.1:1".into())),
            "http://127.0.0.1:1/v1 none"
        );
        assert_eq!(sent("ollama/m", |_| {}), "http://localhost:11434/api none");
        assert_eq!(sent("deepseek/m", |_| {}), "deepseek needs an API key; set DEEPSEEK_API_KEY");
    }

    #[test]
    fn the_environment_is_read_as_each_providers_sdk_reads_it() {
        assert!(sent("gemini/m", |_| {}).ends_with("/v1beta google"));
        assert_eq!(sent("azure/m", |_| {}), "https://shop.openai.azure.com/openai/v1 azure");
        assert_eq!(
            sent("bailian/m", |_| {}),
            "https://cn-hongkong.dashscope.aliyuncs.com/compatible-mode/v1 Bearer bailian"
        );
    }

    #[test]
    fn the_environment_never_stands_in_for_a_key_that_was_passed() {
        assert_eq!(
            sent("openai/m", |it| it.key = Some(" ".into())),
            "the API key that was passed is blank"
        );
        let token =
            |it: &mut Settings| it.headers.push(("Authorization".into(), "Bearer t".into()));
        assert!(sent("azure/m", token).ends_with(" none"));
    }
}

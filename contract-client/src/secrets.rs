//! Keeps keys out of whatever a server or a library says.

use base64::Engine;
use contract_core::Redactor;
use percent_encoding::percent_decode_str;
use url::Url;

const LONGEST_QUOTE: usize = 300;
pub(crate) const MASK: &str = "***";
/// A shorter one may be an ordinary word, such as the `ollama` or `EMPTY` of a local server.
const SHORTEST_KEY: usize = 12;

/// All that a request holds and a server could repeat.
#[derive(Default)]
pub(crate) struct Secrets {
    all: Vec<String>,
    /// Those that are surely credentials, and too long to occur by chance.
    keys: Vec<String>,
}

impl Secrets {
    pub(crate) fn add_key(&mut self, key: &str) {
        self.all.push(key.to_owned());
        self.keys.extend((key.len() >= SHORTEST_KEY).then(|| key.to_owned()));
    }

    /// Any header may be a credential. One whose name says so is also kept out of recordings.
    pub(crate) fn add_header(&mut self, name: &str, value: &str) {
        // As in `Bearer KEY`, or a cookie's `a=KEY; b=KEY`.
        let pieces = value.split([' ', ';', '=']).filter(|piece| piece.len() >= 8);
        for secret in pieces.chain([value]) {
            if names_a_secret(name) {
                self.add_key(secret);
            } else if !name.ends_with("version") {
                self.all.push(secret.to_owned());
            }
        }
    }

    pub(crate) fn add_url(&mut self, url: &Url) {
        const SHORTEST_TOKEN_IN_PATH: usize = 20;
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        self.add_key(&decoded(url.password().unwrap_or_default()));
        self.add_key(&login(url).unwrap_or_default());
        // Some gateways take their token as the user's name, or in the path.
        let segments = url.path().split('/').filter(|it| it.len() >= SHORTEST_TOKEN_IN_PATH);
        self.all.extend(segments.chain([url.username()]).map(decoded));
        for (name, value) in url.query_pairs() {
            let name = name.to_ascii_lowercase();
            // A short value is a setting such as `stream=true`. So is Azure's `api-version`,
            // which its errors name. Azure Functions call their key `code`.
            if names_a_secret(&name) || name.contains("code") {
                self.add_key(&value);
            } else if value.len() >= 8 && !name.ends_with("version") {
                self.all.push(value.into_owned());
            }
        }
    }

    /// Someone else's words as one short line in quotes, with no secret and no control character.
    pub(crate) fn quote(&self, words: &str) -> String {
        format!("{:?}", self.line(words))
    }

    /// As [`quote`](Self::quote), for a field of a log, which its writer escapes.
    pub(crate) fn line(&self, words: &str) -> String {
        let words = self.without_fragments(&Redactor::new(&self.all).redact(words));
        let spaced = words.split_whitespace().flat_map(|word| word.chars().chain([' ']));
        spaced.take(LONGEST_QUOTE).collect::<String>().trim_end().to_owned()
    }

    /// For a text that must otherwise stay as it is.
    pub(crate) fn without_keys(&self, text: &str) -> String {
        Redactor::new(&self.keys).redact(text)
    }

    /// Providers repeat the ends of a wrong key, as in `sk-proj-Ab***wxyz`.
    fn without_fragments(&self, words: &str) -> String {
        let ends_run = |next: char| !next.is_ascii_alphanumeric() && !matches!(next, '-' | '_');
        let is_fragment = |run: &str| {
            self.keys.iter().any(|key| match run.len() {
                0..4 => false,
                4..8 => key.starts_with(run) || key.ends_with(run),
                _ => key.contains(run),
            })
        };
        let pieces = words.split_inclusive(ends_run).flat_map(|piece| {
            let (run, end) = piece.split_at(piece.trim_end_matches(ends_run).len());
            [if is_fragment(run) { MASK } else { run }, end]
        });
        pieces.collect()
    }
}

fn names_a_secret(name: &str) -> bool {
    const SIGNS: [&str; 8] =
        ["key", "token", "secret", "pass", "sig", "auth", "cookie", "credential"];
    SIGNS.iter().any(|sign| name.contains(sign))
}

/// The user and password of a URL, encoded for basic authentication.
pub(crate) fn login(url: &Url) -> Option<String> {
    let has_login = !url.username().is_empty() || url.password().is_some();
    let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    let decoded: Vec<u8> = percent_decode_str(&login).collect();
    has_login.then(|| base64::engine::general_purpose::STANDARD.encode(decoded))
}

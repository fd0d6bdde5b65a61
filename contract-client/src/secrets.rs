//! Keeps keys out of whatever a server or a library says.

use contract_core::Redactor;
use percent_encoding::percent_decode_str;
use url::Url;

const LONGEST_QUOTE: usize = 300;
const MASK: &str = "***";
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

    /// A short value is a setting such as `stream=true`, unless its name says otherwise. So is
    /// Azure's `api-version`, which its errors name.
    pub(crate) fn add_named(&mut self, name: &str, value: &str) {
        const SIGNS: [&str; 8] =
            ["key", "token", "secret", "pass", "sig", "auth", "code", "cookie"];
        let name = name.to_ascii_lowercase();
        if SIGNS.iter().any(|sign| name.contains(sign)) {
            // As in `Bearer KEY`, or a cookie's `a=KEY; b=KEY`.
            self.add_key(value.split_once(' ').map_or(value, |(_, rest)| rest));
            let pieces = value.split([' ', ';', '=']).filter(|piece| piece.len() >= SHORTEST_KEY);
            pieces.for_each(|piece| self.add_key(piece));
        } else if value.len() >= 8 && !name.ends_with("version") {
            self.all.push(value.to_owned());
        }
    }

    pub(crate) fn add_url(&mut self, url: &Url) {
        // A user name without a password is a token.
        let credential = url.password().unwrap_or(url.username());
        self.add_key(&percent_decode_str(credential).decode_utf8_lossy());
        url.query_pairs().for_each(|(name, value)| self.add_named(&name, &value));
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

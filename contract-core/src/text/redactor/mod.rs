//! Keeps secrets out of text that someone else wrote.

mod boundary;
mod numbers;
mod skeleton;
mod spellings;
mod texts;

use std::collections::BTreeSet;
use std::fmt;

use numbers::Numbers;
use texts::Texts;

use super::quote::MASK;
use super::stretch::merged;

/// Puts `***` in place of each secret in a text. Guards, clients and gates use it on the words of
/// your rules, of providers and of executors.
///
/// It finds a secret through the escapes of JSON, `{:?}` and URLs, and a number in its other forms.
/// A short secret counts only where it is a whole word, so ordinary words stay whole. It cannot find
/// what was computed from a secret, such as its last four digits.
///
/// ```
/// use contract_core::Redactor;
///
/// let redactor = Redactor::new(["x", "Ana \"A\" Li", "4111.50"]);
/// let message = format!("{:?} sent x, and at most 4,111.5", "Ana \"A\" Li");
/// assert_eq!(redactor.redact(&message), "\"***\" sent ***, and at most ***");
/// assert_eq!(redactor.redact("maximum context"), "maximum context");
/// ```
#[derive(Clone, Default)]
pub struct Redactor {
    texts: Texts,
    numbers: Numbers,
}

impl Redactor {
    /// A redactor for these secrets. Give a number as its digits. A blank secret hides nothing.
    pub fn new(secrets: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let mut all = BTreeSet::new();
        for secret in secrets {
            let secret = secret.as_ref().trim();
            all.extend(spellings::others(secret));
            all.insert(secret.to_owned());
        }
        Self { texts: Texts::new(&all), numbers: Numbers::new(&all) }
    }

    /// Returns `text` with `***` in place of each secret. It takes time in proportion to the text.
    pub fn redact(&self, text: &str) -> String {
        // Everything is found before anything is written, so a mask is never searched again.
        let mut spans = self.texts.find(text);
        spans.extend(self.numbers.find(text));

        let (mut redacted, mut copied) = (String::with_capacity(text.len()), 0);
        for span in merged(spans) {
            redacted.push_str(&text[copied..span.start]);
            redacted.push_str(MASK);
            copied = span.end;
        }
        redacted + &text[copied..]
    }
}

/// Leaves the secrets out.
impl fmt::Debug for Redactor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Redactor").finish_non_exhaustive()
    }
}

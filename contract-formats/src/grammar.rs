//! The values of `format` that only an imported schema asks for. No Rust type has one, and nothing
//! reads a value from their text.

use crate::{address, calendar};

/// A format of JSON Schema, draft 2020-12, that is no [`Format`](crate::Format).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grammar {
    /// ISO 8601's duration.
    Duration,
    /// RFC 1123's host name.
    Hostname,
    /// RFC 3986's `URI-reference`.
    UriReference,
    /// RFC 6901's pointer.
    JsonPointer,
}

impl Grammar {
    /// Its name in a schema.
    pub fn name(self) -> &'static str {
        match self {
            Self::Duration => "duration",
            Self::Hostname => "hostname",
            Self::UriReference => "uri-reference",
            Self::JsonPointer => "json-pointer",
        }
    }

    /// The grammar that a schema calls `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        let all = [Self::Duration, Self::Hostname, Self::UriReference, Self::JsonPointer];
        all.into_iter().find(|grammar| grammar.name() == name)
    }

    /// Whether `text` follows it.
    pub fn accepts(self, text: &str) -> bool {
        match self {
            Self::Duration => calendar::is_duration(text),
            Self::Hostname => address::is_hostname(text),
            Self::UriReference => address::is_uri_reference(text),
            Self::JsonPointer => is_json_pointer(text),
        }
    }
}

fn is_json_pointer(text: &str) -> bool {
    (text.is_empty() || text.starts_with('/'))
        && text.split('~').skip(1).all(|escaped| escaped.starts_with(['0', '1']))
}

//! The pattern and a sample of each [`Notation`]. A pattern is of no use to a model, so a part that
//! has one of these is described in words.

use contract_formats::Format;

use super::Part;
use crate::text::Notation;

impl Notation {
    /// Fingerprints hold these, so they never change.
    pub(crate) fn pattern(self) -> &'static str {
        match self {
            Self::Time => r"^\d{2}:\d{2}:\d{2}(\.\d{1,9})?$",
            Self::DateTime => r"^\d{4}-\d{2}-\d{2}T\d{2}:\d{2}:\d{2}(\.\d{1,9})?$",
            Self::ZonedDateTime => r"^\d{4}-\d{2}-\d{2}T[^\[]+\[.+\]$",
            Self::Span => r"^-?P[\dYMWDTHS.]+$",
            Self::Duration => r"^-?PT[\dHMS.]+$",
            Self::FractionalTime => r"^\d{2}:\d{2}:\d{2}\.\d{1,9}$",
            Self::SpacedDateTime => r"^\d{4}-\d{2}-\d{2} \d{2}:\d{2}:\d{2}\.\d{1,9}$",
            Self::SpacedOffsetDateTime => {
                r"^\d{4}-\d{2}-\d{2} \d{2}:\d{2}:\d{2}\.\d{1,9} [+-]\d{2}:\d{2}:\d{2}$"
            }
            Self::IpAddress => r"^(\d{1,3}(\.\d{1,3}){3}|[\dA-Fa-f]*:[\dA-Fa-f:.]+)$",
            Self::Socket => r"^(\d{1,3}(\.\d{1,3}){3}|\[[\dA-Fa-f:.%]+\]):\d{1,5}$",
            Self::SocketV4 => r"^(\d{1,3}(\.\d{1,3}){3}):\d{1,5}$",
            Self::SocketV6 => r"^(\[[\dA-Fa-f:.%]+\]):\d{1,5}$",
        }
    }

    pub(crate) fn sample(self) -> &'static str {
        match self {
            Self::Time => "09:30:00",
            Self::DateTime => "2030-01-15T09:30:00",
            Self::ZonedDateTime => "2030-01-15T09:30:00+00:00[UTC]",
            Self::Span => "P1DT2H",
            Self::Duration => "PT2H30M",
            Self::FractionalTime => "09:30:00.0",
            Self::SpacedDateTime => "2030-01-15 09:30:00.0",
            Self::SpacedOffsetDateTime => "2030-01-15 09:30:00.0 +00:00:00",
            Self::IpAddress => "192.0.2.1",
            Self::Socket | Self::SocketV4 => "192.0.2.1:8080",
            Self::SocketV6 => "[2001:db8::1]:8080",
        }
    }

    pub(crate) fn has_date(self) -> bool {
        matches!(
            self,
            Self::DateTime
                | Self::ZonedDateTime
                | Self::SpacedDateTime
                | Self::SpacedOffsetDateTime
        )
    }

    /// Going by the pattern, a schema that was written out and imported again keeps its words.
    pub(super) fn of_pattern(pattern: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|notation| notation.pattern() == pattern)
    }
}

impl Part {
    /// Whether its text is a date, with or without a time of day.
    pub(crate) fn is_date(&self) -> bool {
        matches!(self.format(), Some(Format::Date | Format::DateTime))
            || self.notation().is_some_and(Notation::has_date)
    }

    pub(crate) fn notation(&self) -> Option<Notation> {
        self.patterns().find_map(|pattern| Notation::of_pattern(pattern.as_str()))
    }
}

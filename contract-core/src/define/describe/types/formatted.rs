//! Dates, identifiers and addresses. Each type's own parser may refuse more than its format does.

use contract_formats::{Format, Pattern};

use crate::define::describe::{Contract, Kind, Types};
use crate::shape::{Part, Rule};

macro_rules! formatted {
    ($($(#[$feature:meta])* $type:ty: $format:ident;)*) => {$(
        $(#[$feature])*
        impl Contract for $type {
            const KIND: Kind = Kind::formatted(Format::$format);

            fn describe(types: &mut Types) -> Part {
                types.written_as::<Self, String>().with_rule(Rule::Format(Format::$format))
            }
        }
    )*};
}

formatted! {
    jiff::civil::Date: Date;
    jiff::Timestamp: DateTime;
    std::net::Ipv4Addr: Ipv4;
    std::net::Ipv6Addr: Ipv6;
    #[cfg(feature = "chrono")] chrono::NaiveDate: Date;
    #[cfg(feature = "chrono")] chrono::DateTime<chrono::Utc>: DateTime;
    #[cfg(feature = "chrono")] chrono::DateTime<chrono::FixedOffset>: DateTime;
    #[cfg(feature = "time")] time::Date: Date;
    #[cfg(feature = "uuid")] uuid::Uuid: Uuid;
    #[cfg(feature = "url")] url::Url: Uri;
}

/// For spellings that JSON Schema has no format for.
macro_rules! spelled {
    ($($(#[$feature:meta])* $type:ty: $pattern:expr, $example:literal;)*) => {$(
        $(#[$feature])*
        impl Contract for $type {
            const KIND: Kind = Kind::TEXT;

            fn describe(types: &mut Types) -> Part {
                let part = types.written_as::<Self, String>().example($example);
                Pattern::new($pattern).into_iter().map(Rule::Pattern).fold(part, Part::with_rule)
            }
        }
    )*};
}

const LOCAL_TIME: &str = r"^\d{2}:\d{2}:\d{2}(\.\d{1,9})?$";
const LOCAL_DATE_TIME: &str = r"^\d{4}-\d{2}-\d{2}T\d{2}:\d{2}:\d{2}(\.\d{1,9})?$";

spelled! {
    jiff::civil::Time: LOCAL_TIME, "09:30:00";
    jiff::civil::DateTime: LOCAL_DATE_TIME, "2030-01-15T09:30:00";
    jiff::ZonedDateTime: r"^\d{4}-\d{2}-\d{2}T[^\[]+\[.+\]$", "2030-01-15T09:30:00+00:00[UTC]";
    jiff::Span: r"^-?P[\dYMWDTHS.]+$", "P1DT2H";
    jiff::SignedDuration: r"^-?PT[\dHMS.]+$", "PT2H30M";
    #[cfg(feature = "chrono")] chrono::NaiveTime: LOCAL_TIME, "09:30:00";
    #[cfg(feature = "chrono")] chrono::NaiveDateTime: LOCAL_DATE_TIME, "2030-01-15T09:30:00";
    #[cfg(feature = "time")] time::Time: r"^\d{2}:\d{2}:\d{2}\.\d{1,9}$", "09:30:00.0";
    #[cfg(feature = "time")] time::PrimitiveDateTime:
        r"^\d{4}-\d{2}-\d{2} \d{2}:\d{2}:\d{2}\.\d{1,9}$",
        "2030-01-15 09:30:00.0";
    #[cfg(feature = "time")] time::OffsetDateTime:
        r"^\d{4}-\d{2}-\d{2} \d{2}:\d{2}:\d{2}\.\d{1,9} [+-]\d{2}:\d{2}:\d{2}$",
        "2030-01-15 09:30:00.0 +00:00:00";
}

//! Dates, identifiers and addresses. Each type's own parser may refuse more than its format does.

use contract_formats::{Format, Pattern};

use crate::define::describe::{Contract, Kind, Types};
use crate::shape::{Part, Rule};
use crate::text::Notation;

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

/// For what JSON Schema has no format for.
macro_rules! notated {
    ($($(#[$feature:meta])* $type:ty: $notation:ident;)*) => {$(
        $(#[$feature])*
        impl Contract for $type {
            const KIND: Kind = Kind::TEXT;

            fn describe(types: &mut Types) -> Part {
                in_notation(types.written_as::<Self, String>(), Notation::$notation)
            }
        }
    )*};
}

fn in_notation(mut part: Part, notation: Notation) -> Part {
    part.rules.extend(Pattern::new(notation.pattern()).map(Rule::Pattern));
    part.example(notation.sample())
}

notated! {
    jiff::civil::Time: Time;
    jiff::civil::DateTime: DateTime;
    jiff::ZonedDateTime: ZonedDateTime;
    jiff::Span: Span;
    jiff::SignedDuration: Duration;
    std::net::IpAddr: IpAddress;
    std::net::SocketAddr: Socket;
    std::net::SocketAddrV4: SocketV4;
    std::net::SocketAddrV6: SocketV6;
    #[cfg(feature = "chrono")] chrono::NaiveTime: Time;
    #[cfg(feature = "chrono")] chrono::NaiveDateTime: DateTime;
    #[cfg(feature = "time")] time::Time: FractionalTime;
    #[cfg(feature = "time")] time::PrimitiveDateTime: SpacedDateTime;
    #[cfg(feature = "time")] time::OffsetDateTime: SpacedOffsetDateTime;
}

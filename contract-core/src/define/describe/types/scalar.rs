//! Numbers, text and other single values.
#![expect(
    clippy::cast_lossless,
    clippy::cast_possible_wrap,
    reason = "one macro widens every integer type"
)]

use std::borrow::Cow;
use std::num::NonZero;

use crate::define::describe::{Contract, Kind, Types};
use crate::shape::{Form, Part, Precision, Rule};

macro_rules! plain {
    ($($type:ty: $kind:expr => $part:expr;)*) => {$(
        impl Contract for $type {
            const KIND: Kind = $kind;

            fn describe(_: &mut Types) -> Part {
                $part
            }
        }
    )*};
}

plain! {
    (): Kind::NULL => Part::new(Form::Null);
    bool: Kind::BOOLEAN => Part::new(Form::Boolean);
    f32: Kind::float(f32::MAX as f64) => Part::new(Form::Number(Precision::Single));
    f64: Kind::float(f64::MAX) => Part::new(Form::Number(Precision::Double));
    char: Kind::CHARACTER => Part::new(Form::Text).with_rule(Rule::Length { min: Some(1), max: Some(1) });
    String: Kind::TEXT => Part::new(Form::Text);
    Box<str>: Kind::TEXT => Part::new(Form::Text);
    Cow<'static, str>: Kind::TEXT => Part::new(Form::Text);
    std::path::PathBuf: Kind::TEXT => Part::new(Form::Text);
    std::rc::Rc<str>: Kind::TEXT => Part::new(Form::Text);
    std::sync::Arc<str>: Kind::TEXT => Part::new(Form::Text);
    serde_json::Value: Kind::UNKNOWN => Part::new(Form::Any);
    serde_json::Number: Kind::float(f64::MAX) => Part::new(Form::Number(Precision::Double));
}

impl<T: ?Sized + 'static> Contract for std::marker::PhantomData<T> {
    const KIND: Kind = Kind::NULL;

    fn describe(_: &mut Types) -> Part {
        Part::new(Form::Null)
    }
}

macro_rules! integers {
    ($($type:ty as $wide:ty),*) => {$(
        plain! {
            $type: Kind::integer(<$wide>::MIN as i128, <$wide>::MAX as u128, true)
                => integer(<$wide>::MIN as i128, <$wide>::MAX as u128);
            NonZero<$type>: Kind::integer(<$wide>::MIN as i128, <$wide>::MAX as u128, false)
                => non_zero(<$wide>::MIN as i128, <$wide>::MAX as u128);
        }
    )*};
}

// `usize` has 64 bits on every platform, so that schema and fingerprint are the same on all.
integers!(u8 as u8, u16 as u16, u32 as u32, u64 as u64, u128 as u128, usize as u64);
integers!(i8 as i8, i16 as i16, i32 as i32, i64 as i64, i128 as i128, isize as i64);

fn integer(min: i128, max: u128) -> Part {
    Part::new(Form::Integer { min: Some(min), max: Some(max) })
}

fn non_zero(min: i128, max: u128) -> Part {
    if min == 0 {
        integer(1, max)
    } else {
        integer(min, max).with_rule(Rule::Except(vec![0.into()]))
    }
}

#[cfg(feature = "rust_decimal")]
impl Contract for rust_decimal::Decimal {
    const KIND: Kind = Kind::float(7.922_816_251_426_434e28);

    fn describe(_: &mut Types) -> Part {
        use crate::outcome::{Code, Violation};
        let mut part = Part::new(Form::Number(Precision::Exact));
        // The type's own parser would round.
        part.checks.push(crate::define::describe::function::judge(|builder| {
            let is_exact = Self::from_str_exact(&builder.node().decimal().to_string()).is_ok();
            Ok((!is_exact)
                .then(|| Violation::of(Code::Range, crate::text::Expected::DecimalDigits))
                .into_iter()
                .collect())
        }));
        part
    }
}

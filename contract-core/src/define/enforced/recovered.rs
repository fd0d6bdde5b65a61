//! Gets JSON text out of any deserializer. A `Value` would round long numbers, and would let the
//! last of two equal keys win.

use std::any::type_name;

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::guard::Digits;
use crate::read::Limits;

/// The name and the key under which `serde_json` hands over its input unparsed.
const RAW_VALUE: &str = "$serde_json::private::RawValue";
/// The key under which it hands over a number when `arbitrary_precision` is on.
const NUMBER: &str = "$serde_json::private::Number";

pub(super) struct Recovered {
    pub(super) json: String,
    pub(super) digits: Digits,
    /// Set while the unparsed input is asked for: what can be said of its digits.
    awaited_raw: Option<Digits>,
}

impl Recovered {
    fn new() -> Self {
        Self { json: String::new(), digits: Digits::MaybeRounded, awaited_raw: None }
    }

    pub(super) fn of<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Another format may take the name of a newtype seriously, so it is not asked for this one.
        if type_name::<D::Error>() != type_name::<serde_json::Error>() {
            return Self::of_parsed(deserializer);
        }
        // A `Value` answers too, with text that it prints from its floats.
        let is_parser = type_name::<D>().contains("serde_json::de::Deserializer<");
        let digits = if is_parser { Digits::AsWritten } else { Digits::MaybeRounded };
        let mut recovered = Self { awaited_raw: Some(digits), ..Self::new() };
        deserializer.deserialize_newtype_struct(RAW_VALUE, &mut recovered)?;
        if recovered.json.len() <= Limits::new().reply_bytes {
            return Ok(recovered);
        }
        // It may be within the limit without its white space.
        let mut parser = serde_json::Deserializer::from_str(&recovered.json);
        Self::of_parsed(&mut parser).map_err(de::Error::custom)
    }

    fn of_parsed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut recovered = Self::new();
        deserializer.deserialize_any(&mut recovered)?;
        Ok(recovered)
    }

    fn close(&mut self, closer: char) {
        if self.json.ends_with(',') {
            self.json.pop();
        }
        self.json.push(closer);
    }
}

impl<'de> DeserializeSeed<'de> for &mut Recovered {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.awaited_raw = None;
        deserializer.deserialize_any(self)
    }
}

macro_rules! displayed {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E>(self, value: $type) -> Result<(), E> {
            self.json += &value.to_string();
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for &mut Recovered {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    displayed!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128);

    fn visit_f64<E: de::Error>(self, float: f64) -> Result<(), E> {
        let number = serde_json::Number::from_f64(float);
        self.json +=
            &number.ok_or_else(|| E::custom(format!("{float} is no JSON number")))?.to_string();
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.json += &Value::from(text).to_string();
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.json += "null";
        Ok(())
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        self.visit_unit()
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.deserialize(deserializer)
    }

    /// This is how serde answers from its buffer, as under `flatten` or in an enum.
    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.json.push('[');
        while items.next_element_seed(&mut *self)?.is_some() {
            self.json.push(',');
        }
        self.close(']');
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        let mut next = members.next_key::<String>()?;
        match next.as_deref() {
            Some(RAW_VALUE) if let Some(digits) = self.awaited_raw => {
                (self.json, self.digits) = (members.next_value()?, digits);
                return Ok(());
            }
            Some(NUMBER) => {
                let digits: String = members.next_value()?;
                let number: serde_json::Number = digits.parse().map_err(de::Error::custom)?;
                self.json += &number.to_string();
                return Ok(());
            }
            _ => self.json.push('{'),
        }
        while let Some(key) = next {
            self.json += &Value::from(key).to_string();
            self.json.push(':');
            members.next_value_seed(&mut *self)?;
            self.json.push(',');
            next = members.next_key()?;
        }
        self.close('}');
        Ok(())
    }
}

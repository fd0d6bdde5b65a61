//! Writes nodes out as strict, compact JSON.

use serde_json::Value;

use super::{Kind, Node, Note};

pub(crate) fn number(digits: &str) -> Value {
    match (digits.parse::<u64>(), digits.parse::<i64>()) {
        (Ok(unsigned), _) => unsigned.into(),
        (_, Ok(signed @ ..0)) => signed.into(),
        _ => digits.parse::<f64>().map_or(Value::Null, Value::from),
    }
}

/// An object of keys and values, which may come from several documents.
pub(crate) fn object_text<'a>(members: impl IntoIterator<Item = (Node<'a>, Node<'a>)>) -> String {
    let mut json = String::new();
    write_object(members, &mut json);
    json
}

fn write_object<'a>(members: impl IntoIterator<Item = (Node<'a>, Node<'a>)>, json: &mut String) {
    json.push('{');
    for (position, (key, value)) in members.into_iter().enumerate() {
        json.push_str(if position == 0 { "" } else { "," });
        key.write_json(json);
        json.push(':');
        value.write_json(json);
    }
    json.push('}');
}

impl Node<'_> {
    /// Numbers keep their own digits, so nothing is rounded.
    pub(crate) fn to_json(self) -> String {
        let mut json = String::with_capacity(self.span().len());
        self.write_json(&mut json);
        json
    }

    /// A number becomes a 64-bit integer or the nearest float, whichever features serde_json has.
    pub(crate) fn to_value(self) -> Value {
        match self.kind() {
            Kind::Null => Value::Null,
            Kind::False => Value::Bool(false),
            Kind::True => Value::Bool(true),
            Kind::Number if self.note() == Note::Integer => number(&self.decimal().to_string()),
            Kind::Number => number(self.text()),
            Kind::Text => self.text().into(),
            Kind::List => self.items().map(Self::to_value).collect(),
            Kind::Object => {
                self.kept_members().map(|(key, value)| (key.text(), value.to_value())).collect()
            }
        }
    }

    fn write_json(self, json: &mut String) {
        match self.kind() {
            Kind::Null => json.push_str("null"),
            Kind::False => json.push_str("false"),
            Kind::True => json.push_str("true"),
            Kind::Number if self.note() == Note::Integer => {
                json.push_str(&self.decimal().to_string());
            }
            Kind::Number => json.push_str(self.text()),
            Kind::Text => json.push_str(&Value::from(self.text()).to_string()),
            Kind::List => {
                json.push('[');
                for (position, item) in self.items().enumerate() {
                    json.push_str(if position == 0 { "" } else { "," });
                    item.write_json(json);
                }
                json.push(']');
            }
            Kind::Object => write_object(self.kept_members(), json),
        }
    }
}

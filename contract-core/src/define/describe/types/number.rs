//! Types that take a number of any length, and would round one that they cannot hold.

use serde_json::Value;

use crate::define::describe::function::judge;
use crate::define::describe::{Contract, Kind, Types};
use crate::json::{self, Builder, Node};
use crate::outcome::{Code, Violation};
use crate::shape::{Form, Part, Precision, Shape};
use crate::text::{Expected, Trail};

impl Contract for Value {
    fn describe(_: &mut Types) -> Part {
        refusing_long_integers(Form::Any)
    }

    /// The answer is then the JSON itself, whose text keeps every digit.
    fn shape() -> Shape {
        Shape::of_any_json()
    }
}

impl Contract for serde_json::Number {
    const KIND: Kind = Kind::float(f64::MAX);

    fn describe(_: &mut Types) -> Part {
        refusing_long_integers(Form::Number(Precision::Double))
    }
}

fn refusing_long_integers(form: Form) -> Part {
    let check = judge(|builder| {
        let mut violations = Vec::new();
        find_long_integers(builder, &Trail::Root, &mut violations);
        Ok(violations)
    });
    Part::new(form).with_check(check.unlisted())
}

fn find_long_integers(builder: Builder<'_>, trail: &Trail<'_>, violations: &mut Vec<Violation>) {
    let node: Node<'_> = builder.node();
    if node.kind() == json::Kind::List {
        for (index, item) in node.items().enumerate() {
            find_long_integers(Builder::new(item), &Trail::Index(trail, index), violations);
        }
    } else if node.kind() == json::Kind::Object {
        for (key, value) in builder.members() {
            find_long_integers(Builder::new(value), &Trail::Key(trail, key.text()), violations);
        }
    } else if node.kind() == json::Kind::Number && node.is_integer() && node.exceeds_value() {
        violations
            .push(Violation::of(Code::Range, Expected::ShorterInteger).with_path(trail.path()));
    }
}

#[cfg(feature = "rust_decimal")]
impl Contract for rust_decimal::Decimal {
    const KIND: Kind = Kind::float(7.922_816_251_426_434e28);

    fn describe(_: &mut Types) -> Part {
        Part::new(Form::Number(Precision::Exact)).with_check(judge(|builder| {
            Ok(match Self::from_str_exact(&builder.node().decimal().to_string()) {
                Ok(_) => Vec::new(),
                Err(_) => vec![Violation::of(Code::Range, Expected::DecimalDigits)],
            })
        }))
    }
}

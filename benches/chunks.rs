//! Lists of any length, and a model that answers at once, so that only cutting and merging take time.

use contract_core::{Extractor, Guard, Request, Shape, Value, json};

pub struct Kind {
    pub name: &'static str,
    row: fn(usize) -> String,
    is_grounded: bool,
}

pub const KINDS: [Kind; 4] = [
    Kind {
        name: "different rows",
        row: |at| format!("Part P{at} | {}\n", at % 90 + 3),
        is_grounded: true,
    },
    Kind { name: "equal rows", row: |_| "Bolt | 7\n".to_owned(), is_grounded: true },
    Kind {
        name: "nothing grounded",
        row: |at| format!("Part P{at} | {}\n", at % 90 + 3),
        is_grounded: false,
    },
    // The bound is 500, so each of these is asked about again, and then left out.
    Kind {
        name: "one bad row in ten",
        row: |at| format!("Part P{at} | {}\n", if at % 10 == 0 { 900 } else { 7 }),
        is_grounded: true,
    },
];

impl Kind {
    pub fn source(&self, items: usize) -> String {
        (0..items).map(self.row).collect()
    }

    pub fn extractor(&self) -> Extractor<Value> {
        let fields =
            json!({"name": {"type": "string"}, "count": {"type": "integer", "maximum": 500}});
        let item = json!({"type": "object", "properties": fields, "required": ["name", "count"]});
        let guard = Guard::from_shape(
            Shape::from_schema(&json!({"type": "array", "items": item})).unwrap(),
        );
        Extractor::new(if self.is_grounded { guard.ground("/*") } else { guard })
    }
}

/// How many items the answer has or lists, or else its draft has.
pub fn extract(extractor: &Extractor<Value>, source: &str) -> usize {
    let model = |request: Request| {
        let rows =
            request.messages()[1].content().lines().filter_map(|line| line.split_once(" | "));
        let items = rows.map(|(name, count)| format!(r#"{{"name":"{name}","count":{count}}}"#));
        format!("[{}]", items.collect::<Vec<_>>().join(","))
    };
    match extractor.extract(model, source) {
        Ok(list) => list.as_array().unwrap().len() + list.left_out().len(),
        Err(failure) => failure.draft().unwrap().json().as_array().unwrap().len(),
    }
}

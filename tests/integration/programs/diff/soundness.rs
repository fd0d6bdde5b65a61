//! Whenever `diff` says that nothing breaks, what passed the old schema passes the new one.

use contract_core::{Guard, Shape, Value, json};
use fastrand::Rng;

use crate::programs::folder::Folder;
use crate::support::scale;

const NAMES: [&str; 3] = ["a", "b", "ab"];

struct Author(Rng);

impl Author {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.usize(..choices.len())].clone()
    }

    fn several(&mut self, least: usize, mut make: impl FnMut(&mut Self) -> Value) -> Value {
        (0..self.0.usize(least..4)).map(|_| make(self)).collect()
    }

    fn named(&mut self, names: &[&str], mut make: impl FnMut(&mut Self) -> Value) -> Value {
        (0..self.0.usize(..4)).map(|_| (self.pick(names), make(self))).collect()
    }

    fn scalar(&mut self) -> Value {
        let scalars = json!([null, true, false, -1, 0, 1, 2, 2.5, 3, "", "a", "ab", "2027-03-05"]);
        self.pick(scalars.as_array().unwrap())
    }

    fn value(&mut self, depth: usize) -> Value {
        match self.0.usize(..3 + 3 * depth) {
            0 if depth < 3 => self.named(&NAMES, |author| author.value(depth + 1)),
            1 if depth < 3 => self.several(0, |author| author.value(depth + 1)),
            _ => self.scalar(),
        }
    }

    fn schema(&mut self, depth: usize) -> Value {
        if self.0.usize(..16) == 0 {
            return self.0.bool().into();
        }
        (0..self.0.usize(1..5 - depth.min(2))).map(|_| self.keyword(depth + 1)).collect()
    }

    fn keyword(&mut self, depth: usize) -> (&'static str, Value) {
        const TYPES: [&str; 7] =
            ["object", "array", "string", "integer", "number", "boolean", "null"];
        let inner = |author: &mut Self| author.schema(depth);
        match self.0.usize(..if depth > 2 { 9 } else { 18 }) {
            0 | 1 => ("type", self.pick(&TYPES).into()),
            2 => ("type", json!([self.pick(&TYPES[..4]), self.pick(&TYPES[4..])])),
            3 => ("required", json!([self.pick(&NAMES)])),
            4 => ("enum", self.several(1, |author| author.value(2))),
            5 => {
                let bounds =
                    ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];
                (self.pick(&bounds), self.pick(&[json!(0.5), json!(1), json!(2), json!(2.5)]))
            }
            6 => {
                let least = self.pick(&["minLength", "minItems", "minProperties", "minContains"]);
                let most = self.pick(&["maxLength", "maxItems", "maxProperties", "maxContains"]);
                (self.pick(&[least, most]), self.0.usize(..3).into())
            }
            7 => self.pick(&[
                ("uniqueItems", json!(true)),
                ("pattern", json!("b$")),
                ("pattern", json!(r"\S")),
                ("format", json!("date")),
                ("dependentRequired", json!({"a": ["b"]})),
                ("$ref", json!("#")),
            ]),
            8 => ("additionalProperties", false.into()),
            9 | 10 => {
                (self.pick(&["allOf", "anyOf", "oneOf", "prefixItems"]), self.several(1, inner))
            }
            11 => (self.pick(&["not", "not", "if", "if", "then", "else"]), inner(self)),
            12..=14 => ("properties", self.named(&NAMES, inner)),
            15 => ("patternProperties", self.named(&["^a", "b$"], inner)),
            16 => {
                let others = ["additionalProperties", "propertyNames", "unevaluatedProperties"];
                (self.pick(&others), inner(self))
            }
            _ => (self.pick(&["items", "items", "contains", "unevaluatedItems"]), inner(self)),
        }
    }

    /// Adds, removes or replaces something at a random depth. The result may be no schema.
    fn mutate(&mut self, schema: &mut Value) {
        match schema {
            Value::Object(members) if !members.is_empty() && self.0.usize(..5) > 0 => {
                let key = self.pick(&members.keys().cloned().collect::<Vec<_>>());
                if self.0.usize(..4) == 0 {
                    members.shift_remove(&key);
                } else {
                    self.mutate(&mut members[&key]);
                }
            }
            Value::Object(members) => {
                let (keyword, value) = self.keyword(2);
                members.insert(keyword.to_owned(), value);
            }
            Value::Array(items) if !items.is_empty() => {
                let index = self.0.usize(..items.len());
                match self.0.usize(..5) {
                    0 => _ = items.remove(index),
                    1 => items.push(if items[0].is_object() {
                        self.schema(2)
                    } else {
                        self.scalar()
                    }),
                    2 => items.reverse(),
                    _ => self.mutate(&mut items[index]),
                }
            }
            Value::Number(_) => *schema = self.0.usize(..4).into(),
            Value::String(_) => {
                *schema = self.pick(&["a", "b", "number", "integer", "object"]).into()
            }
            other => *other = (*other != true).into(),
        }
    }
}

struct Case {
    schemas: [Value; 2],
    shapes: [Shape; 2],
}

/// Two lock files hold all the cases, so that one run of the command judges them.
fn lock(cases: &[Case], side: usize) -> String {
    let entry = |(number, case): (usize, &Case)| {
        let shape = case.shapes[side].listing();
        (number.to_string(), json!({"version": 1, "fingerprint": "", "shape": shape}))
    };
    json!({"format": 1, "contracts": cases.iter().enumerate().map(entry).collect::<Value>()})
        .to_string()
}

#[test]
fn answers_still_pass_whenever_diff_says_that_nothing_breaks() {
    let mut author = Author(Rng::with_seed(7));
    let (mut held, mut compatible, mut equal) = (0, 0, 0);
    for _ in 0..scale() {
        let mut cases = Vec::new();
        while cases.len() < 1500 {
            let old = author.schema(0);
            let mut new = old.clone();
            (0..author.0.usize(1..3)).for_each(|_| author.mutate(&mut new));
            let schemas = if author.0.bool() { [old, new] } else { [new, old] };
            if let [Ok(old), Ok(new)] = schemas.each_ref().map(Shape::from_schema) {
                cases.push(Case { schemas, shapes: [old, new] });
            }
        }
        let folder = Folder::new().with("old", lock(&cases, 0)).with("new", lock(&cases, 1));
        let outcome = folder.run("diff old new --json", "");
        let report: Value = outcome.data.parse().expect(&outcome.notes);
        // For each case that has changes: whether any may break.
        let mut verdicts = vec![None; cases.len()];
        for change in report["changes"].as_array().unwrap() {
            let number: usize = change["contract"].as_str().unwrap().parse().unwrap();
            verdicts[number] =
                verdicts[number].max(change["effect"].as_str().map(|it| it != "passes"));
        }

        for (Case { schemas: [old, new], shapes }, verdict) in cases.into_iter().zip(verdicts) {
            if verdict == Some(true) {
                continue;
            }
            *if verdict.is_some() { &mut compatible } else { &mut equal } += 1;
            let [before, after] = shapes.map(Guard::from_shape);
            for _ in 0..60 {
                let value = author.value(0);
                let [was_valid, is_valid] =
                    [&before, &after].map(|it| it.check_value(&value).is_ok());
                assert!(is_valid || !was_valid, "from {old} to {new}, {value} breaks");
                assert!(
                    is_valid == was_valid || verdict.is_some(),
                    "from {old} to {new}, {value} is new"
                );
                held += usize::from(was_valid && verdict.is_some());
            }
        }
    }
    assert!(held > 4000 && compatible > 150 && equal > 150, "{held} {compatible} {equal}");
}

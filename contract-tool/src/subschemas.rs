//! Finds what a JSON Schema says about one place in a value.

use std::collections::{HashMap, HashSet};

use contract_core::Value;

/// The schemas that may describe a place, with references followed and every branch of a union.
#[derive(Clone)]
pub(crate) struct Subschemas<'s> {
    root: &'s Value,
    all: Vec<&'s Value>,
}

impl<'s> Subschemas<'s> {
    pub(crate) fn of_root(root: &'s Value) -> Self {
        Self::starting_at(root, vec![root])
    }

    fn starting_at(root: &'s Value, mut waiting: Vec<&'s Value>) -> Self {
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        waiting.reverse();
        while let Some(schema) = waiting.pop() {
            if !schema.is_object() || !seen.insert(std::ptr::from_ref(schema)) {
                continue;
            }
            all.push(schema);
            for keyword in ["allOf", "anyOf", "oneOf"] {
                waiting.extend(schema[keyword].as_array().into_iter().flatten().rev());
            }
            let target = schema["$ref"].as_str().and_then(|target| target.strip_prefix('#'));
            waiting.extend(target.and_then(|target| root.pointer(target)));
        }
        Self { root, all }
    }

    /// A union comes before its branches.
    pub(crate) fn all(&self) -> &[&'s Value] {
        &self.all
    }

    pub(crate) fn only(&self, is_kept: impl Fn(&Value) -> bool) -> Self {
        let all = self.all.iter().copied().filter(|schema| is_kept(schema)).collect();
        Self { root: self.root, all }
    }

    /// Those of each field. One pass serves them all, where a union has thousands of branches.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (&'s str, Self)> {
        let mut fields: HashMap<_, Vec<_>> = HashMap::new();
        for (name, field) in self.all.iter().filter_map(|it| it["properties"].as_object()).flatten()
        {
            fields.entry(name.as_str()).or_default().push(field);
        }
        fields.into_iter().map(|(name, all)| (name, Self::starting_at(self.root, all)))
    }

    /// Those of a member or an item. `*` finds those of every entry or item.
    pub(crate) fn child(&self, step: &str) -> Self {
        let index = step.parse::<usize>().ok();
        let mut inner = Vec::new();
        for schema in &self.all {
            inner.extend(schema["properties"].get(step).or(schema.get("additionalProperties")));
            if index.is_some() || step == "*" {
                let leading = index.and_then(|index| schema["prefixItems"].get(index));
                inner.extend(leading.or(schema.get("items")));
            }
        }
        Self::starting_at(self.root, inner)
    }
}

/// Those of every object in the schema. Any other key in an answer is data, such as the key of a map.
pub(crate) fn field_names(schema: &Value) -> HashSet<&str> {
    let (mut names, mut waiting) = (HashSet::new(), vec![schema]);
    while let Some(value) = waiting.pop() {
        let fields = value["properties"].as_object().into_iter().flatten();
        names.extend(fields.map(|(name, _)| name.as_str()));
        waiting.extend(value.as_array().into_iter().flatten());
        waiting.extend(value.as_object().into_iter().flatten().map(|(_, inner)| inner));
    }
    names
}

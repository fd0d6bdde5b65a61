//! The text of the examples that an honest reply has no reason to repeat.

use std::collections::{HashMap, HashSet};

use contract_formats::{Format, Grammar, Pattern};
use serde_json::Value;

use super::scalar::is_default_date;
use crate::json::{Document, Kind, Tree};
use crate::shape::{Form, Part, Rule, Shape};
use crate::validate::{Visit, visit};

impl Shape {
    /// A reply that has one of these is rejected, unless the source has it too.
    pub(crate) fn invented_text(&self) -> &HashSet<String> {
        self.cache().invented_text.get_or_init(|| {
            let mut invented = HashSet::new();
            for example in self.full_examples().iter().chain(self.valid_sparse_example()) {
                let tree = Tree::of_value(example);
                let document = Document { reply: "", tree: &tree };
                visit(
                    self,
                    self.root(),
                    document.root(),
                    &mut |Visit { node, part, .. }: &Visit<'_>| {
                        let is_text = node.kind() == Kind::Text && matches!(part.form, Form::Text);
                        if is_text && is_free_text(part, node.text()) {
                            invented.insert(node.text().to_owned());
                        }
                    },
                );
            }
            let named = self.named_answers();
            invented.retain(|text| !named.contains(&text.to_lowercase()));
            invented
        })
    }

    /// The texts, in lower case, that the contract itself names as real answers: those that a pattern
    /// spells out, and constants. An example is not among them, since "ACME Corp" is as likely to be
    /// made up as "Europe/Paris" is to be real.
    fn named_answers(&self) -> HashSet<String> {
        let patterns: HashMap<_, _> =
            self.parts().flat_map(Part::patterns).map(|it| (it.as_str(), it)).collect();
        let mut named: HashSet<_> = patterns.into_values().flat_map(Pattern::words).collect();
        for choice in self.parts().flat_map(Part::choices) {
            add_texts(&choice.value, &mut named);
        }
        named
    }
}

fn add_texts(value: &Value, texts: &mut HashSet<String>) {
    match value {
        Value::String(text) => _ = texts.insert(text.to_lowercase()),
        Value::Array(items) => items.iter().for_each(|item| add_texts(item, texts)),
        Value::Object(members) => {
            for (key, member) in members {
                texts.insert(key.to_lowercase());
                add_texts(member, texts);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

/// A short code such as `EN`, or a date that the user chose, can well be the true answer.
fn is_free_text(part: &Part, text: &str) -> bool {
    match part.format() {
        Some(Format::Date | Format::DateTime) => is_default_date(text),
        Some(Format::Time) => false,
        _ if part.grammar() == Some(Grammar::Duration) => false,
        _ => {
            text.len() > 3
                && text.contains(char::is_alphabetic)
                && !part.rules.iter().any(|rule| matches!(rule, Rule::Except(_)))
        }
    }
}

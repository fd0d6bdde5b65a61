//! Finds the secrets of stored JSON, by the contract's marks or by what a masked copy hides.

use std::collections::HashMap;

use serde_json::Value;

use super::scan::{Input, Scanner, Stop};
use super::settings::Limits;
use crate::json::{Document, Kind, Node, Tree};
use crate::shape::Shape;
use crate::text::{MASK, Redactor};
use crate::validate::{mark_secrets, validate};

impl Shape {
    /// Returns `json` with `"***"` in place of each value that may be `sensitive`. The JSON need not
    /// fit the contract. Text that is not exactly one valid JSON value is masked whole.
    ///
    /// ```
    /// let guard = contract_core::Guard::<(String, f64)>::new().sensitive("/1");
    /// assert_eq!(guard.shape().mask(r#"[7, "much"]"#).to_string(), r#"[7,"***"]"#);
    /// ```
    pub fn mask(&self, json: &str) -> Value {
        let Some(tree) = parse(json) else { return MASK.into() };
        let document = Document { reply: json, tree: &tree };
        if self.has_sensitive_values() && validate(self, document.root(), 1).violations.is_empty() {
            mark_secrets(self, document.root());
        }
        document.root().masked()
    }

    /// A redactor for the values of `json` that `masked` hides. Pass what
    /// [`Accepted::json_text`](crate::Accepted::json_text) and
    /// [`masked_json`](crate::Accepted::masked_json) returned, even for an older version of the contract.
    ///
    /// ```
    /// let guard = contract_core::Guard::<(String, f64)>::new().sensitive("/1");
    /// let pay = guard.check(r#"["Ana", 4111.00]"#)?;
    /// let redactor = guard.shape().redactor(&pay.json_text(), &pay.masked_json());
    /// assert_eq!(redactor.redact(&format!("{:?}", *pay)), r#"("Ana", ***)"#);
    /// # Ok::<(), contract_core::Rejection>(())
    /// ```
    pub fn redactor(&self, json: &str, masked: &Value) -> Redactor {
        let masked_json = &masked.to_string();
        if json == masked_json {
            return Redactor::default();
        }
        let Some(tree) = parse(json) else { return Redactor::new([json]) };
        let whole = Document { reply: json, tree: &tree };
        let masked_tree = parse(masked_json);
        let masked = masked_tree.as_ref().map(|tree| Document { reply: masked_json, tree });
        mark_hidden(whole.root(), masked.as_ref().map(Document::root));
        let mut secrets = Vec::new();
        self.quotable(whole.root(), &mut secrets);
        Redactor::new(secrets)
    }
}

/// The scanner keeps each number's digits, and reads deeper than `serde_json` does.
fn parse(json: &str) -> Option<Tree> {
    let mut scanner = Scanner::new(Limits::DEEPEST);
    let is_json = scanner.run(Input::whole(json)) == Stop::Done
        && scanner.repairs.is_empty()
        && json[scanner.position..].trim_ascii().is_empty();
    is_json.then_some(scanner.tree)
}

/// Marks each node as secret that does not have its like at the same place in `shown`.
fn mark_hidden(node: Node<'_>, shown: Option<Node<'_>>) {
    let Some(shown) = shown.filter(|shown| is_like(node, *shown)) else {
        return node.descendants().for_each(|node| node.set_secret(true));
    };
    if node.kind() == Kind::List {
        let mut shown = shown.items();
        node.items().for_each(|item| mark_hidden(item, shown.next()));
    } else if node.kind() == Kind::Object {
        let shown: HashMap<_, _> =
            shown.members().map(|(key, value)| (key.text(), value)).collect();
        for (key, value) in node.members() {
            key.set_secret(!shown.contains_key(key.text()));
            mark_hidden(value, shown.get(key.text()).or(shown.get(MASK)).copied());
        }
    }
}

fn is_like(node: Node<'_>, shown: Node<'_>) -> bool {
    match (node.kind(), shown.kind()) {
        // The masked copy has a number as the nearest float, or as its digits in quotes.
        (Kind::Number, Kind::Number | Kind::Text) => {
            node.text().parse::<f64>() == shown.text().parse()
        }
        (Kind::Text, Kind::Text) => node.text() == shown.text(),
        (kind, shown) => kind == shown,
    }
}

//! Hands out the schemas of a document in one plain dialect, whatever their draft.
//!
//! A plain schema means the same wherever it is copied to: each `$ref` is absolute, and what is
//! not enforced is gone. Only what a reference reaches is read, so an unused definition harms nobody.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde_json::{Value, json};

use super::draft::Draft;
use super::keyword::{self, ALSO, ANNOTATIONS, DEFINITIONS, Keywords, REFUSED, Takes, below};
use super::resources::{Resources, Scope, Target};
use super::{spelling, upgrade};
use crate::shape::Unenforced;
use crate::text::{LONGEST_NAME, LONGEST_PATH, excerpt};

/// The name of the whole document as a target.
pub(super) const ROOT: &str = "#";

/// Draft 3 has these, and to pass over them would let values through.
const ONLY_IN_DRAFT_THREE: [(&str, &str); 3] =
    [("extends", "allOf"), ("disallow", "not"), ("divisibleBy", "multipleOf")];

/// What becomes of a keyword that the schema's own draft ignores.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Drafts {
    Followed,
    /// It is enforced, as in the first release.
    Merged,
}

pub(super) struct SchemaDocument<'a> {
    resources: Resources<'a>,
    drafts: Drafts,
    targets: HashMap<String, Target<'a>>,
    plain: HashMap<String, Rc<Value>>,
    pub(super) unenforced: Vec<Unenforced>,
    /// The addresses of their values. A schema may be read both in place and as a target.
    listed: HashSet<usize>,
    /// Whether the draft has made any difference that the first release did not make.
    pub(super) has_followed_draft: bool,
}

/// A keyword as it is written.
#[derive(Clone, Copy)]
struct Entry<'e> {
    name: &'e str,
    value: &'e Value,
    schema: &'e Keywords,
    /// The place of the schema.
    at: &'e str,
}

impl<'a> SchemaDocument<'a> {
    pub(super) fn new(document: &'a Value, drafts: Drafts) -> Self {
        let resources = Resources::of(document);
        Self {
            targets: HashMap::from([(ROOT.to_owned(), resources.root.clone())]),
            resources,
            drafts,
            plain: HashMap::new(),
            unenforced: Vec::new(),
            listed: HashSet::new(),
            has_followed_draft: false,
        }
    }

    /// What the `$ref` of a plain schema leads to.
    pub(super) fn target(&mut self, reference: &str) -> Rc<Value> {
        if let Some(plain) = self.plain.get(reference) {
            return plain.clone();
        }
        let target = self.targets.get(reference).cloned();
        let plain = target.map(|Target { schema, scope }| self.schema(schema, &scope, reference));
        self.plain.entry(reference.to_owned()).or_insert(plain.unwrap_or_default().into()).clone()
    }

    fn schema(&mut self, written: &Value, outer: &Scope, at: &str) -> Value {
        let Some(schema) = written.as_object() else { return written.clone() };
        let scope = &self.resources.scope_of(written, outer).clone();
        let mut plain = Keywords::with_capacity(schema.len());
        for (name, value) in schema {
            let entry = Entry { name, value, schema, at };
            if let Some(value) = self.entry(entry, scope, &mut plain) {
                plain.insert(name.clone(), value);
            }
        }
        if scope.draft == Draft::Three && self.drafts == Drafts::Followed {
            self.has_followed_draft |= upgrade::gather_required(schema, &mut plain);
        }
        upgrade::to_latest(&mut plain);
        plain.into()
    }

    /// The value to keep under the entry's own name.
    fn entry(&mut self, entry: Entry<'_>, scope: &Scope, plain: &mut Keywords) -> Option<Value> {
        let Entry { name, value, at, .. } = entry;
        let Some(assertion) = keyword::assertion(name) else {
            return self.annotation(entry, scope.draft, plain);
        };
        if self.drafts == Drafts::Followed
            && let Some(reason) = ignored(entry, assertion.since, scope.draft)
        {
            self.has_followed_draft = true;
            self.list(entry, reason);
            return None;
        }
        if let Some(reason) = idle(entry, scope.draft) {
            self.list(entry, reason);
        }
        match (name, assertion.takes, value) {
            ("$ref" | "$recursiveRef" | "$dynamicRef", _, Value::String(reference)) => {
                self.refer(entry, reference, scope, plain)
            }
            ("required", _, Value::Bool(_)) => None,
            (_, Takes::Schemas, Value::Array(schemas)) => {
                let place = |index| format!("{at}/{name}/{index}");
                let schemas = schemas.iter().zip(0_usize..);
                Some(
                    schemas
                        .map(|(schema, index)| self.schema(schema, scope, &place(index)))
                        .collect(),
                )
            }
            (_, Takes::Schemas, schema) => Some(self.schema(schema, scope, &below(at, name))),
            (_, Takes::NamedSchemas, Value::Object(schemas)) => {
                let (at, mut named) = (below(at, name), Keywords::with_capacity(schemas.len()));
                for (name, schema) in schemas {
                    named.insert(name.clone(), self.schema(schema, scope, &below(&at, name)));
                }
                Some(named.into())
            }
            _ => Some(value.clone()),
        }
    }

    fn annotation(
        &mut self,
        entry: Entry<'_>,
        draft: Draft,
        plain: &mut Keywords,
    ) -> Option<Value> {
        let Entry { name, value, schema, .. } = entry;
        if DEFINITIONS.contains(&name) {
            return None;
        }
        if ANNOTATIONS.contains(&name) {
            return Some(value.clone());
        }
        let shown = excerpt(name, LONGEST_NAME);
        let successor =
            ONLY_IN_DRAFT_THREE.iter().find(|(old, _)| *old == name && draft == Draft::Three);
        if let Some((_, successor)) = successor {
            refuse(
                entry,
                &format!("`{shown}` of draft 3 cannot be enforced; write `{successor}`"),
                plain,
            );
        } else if let Some(meant) = spelling::meant(name, value, schema) {
            let advice = "If it is your own annotation, start its name with `x-`";
            refuse(
                entry,
                &format!("`{shown}` is no keyword; did you mean `{meant}`? {advice}"),
                plain,
            );
        } else if ["contentEncoding", "contentMediaType", "contentSchema"].contains(&name) {
            self.list(entry, format!("`{shown}` is only an annotation"));
        } else {
            self.list(entry, format!("the keyword `{shown}` is unknown"));
        }
        None
    }

    fn refer(
        &mut self,
        entry: Entry<'_>,
        reference: &str,
        scope: &Scope,
        plain: &mut Keywords,
    ) -> Option<Value> {
        let resolved = if entry.name == "$ref" {
            self.resources.resolve(reference, scope)
        } else {
            self.resources.resolve_dynamic(reference, scope)
        };
        let (name, target) = match resolved {
            Ok(resolved) => resolved,
            Err(reason) => {
                refuse(
                    entry,
                    &format!("`{}` to `{}` {reason}", entry.name, excerpt(reference, LONGEST_PATH)),
                    plain,
                );
                return None;
            }
        };
        self.targets.insert(name.clone(), target);
        if entry.schema.contains_key("$ref") && entry.name != "$ref" {
            keyword::append(plain, ALSO, json!({"$ref": name}));
        } else {
            plain.insert("$ref".to_owned(), name.into());
        }
        None
    }

    fn list(&mut self, Entry { name, value, at, .. }: Entry<'_>, reason: String) {
        if self.listed.insert(std::ptr::from_ref(value).addr()) {
            self.unenforced.push(Unenforced::new(below(at, name), name, reason));
        }
    }
}

fn refuse(entry: Entry<'_>, reason: &str, plain: &mut Keywords) {
    plain.entry(REFUSED).or_insert_with(|| json!([below(entry.at, entry.name), reason]));
}

/// Why the schema's draft gives a keyword no effect.
fn ignored(Entry { name, schema, .. }: Entry<'_>, since: Draft, draft: Draft) -> Option<String> {
    let is_beside_reference = name != "$ref" && schema.get("$ref").is_some_and(Value::is_string);
    if is_beside_reference && draft.ignores_siblings_of_references() {
        Some(format!("{} ignores `{name}` beside `$ref`; put both into `allOf`", draft.name()))
    } else {
        (since > draft)
            .then(|| format!("{} has no `{name}`; name a later draft in `$schema`", draft.name()))
    }
}

/// Why a keyword has no effect here in any draft.
fn idle(Entry { name, value, schema, .. }: Entry<'_>, draft: Draft) -> Option<String> {
    let lacking = |partner: &str| {
        (!schema.contains_key(partner))
            .then(|| format!("`{name}` has no effect without `{partner}`"))
    };
    match (name, value) {
        ("format", Value::String(format)) => idle_format(format, schema),
        ("required", Value::Bool(true)) if draft != Draft::Three => {
            Some("`required` is a list of names, in the object that has them".to_owned())
        }
        ("nullable", Value::Bool(true)) => lacking("type"),
        ("exclusiveMinimum", Value::Bool(true)) => lacking("minimum"),
        ("exclusiveMaximum", Value::Bool(true)) => lacking("maximum"),
        ("then" | "else", _) => lacking("if"),
        ("minContains" | "maxContains", _) => lacking("contains"),
        ("nullable", Value::String(_)) => {
            Some("`nullable` is true or false, with no quotes".to_owned())
        }
        _ => {
            let about = keyword::assertion(name)?
                .about
                .filter(|about| !keyword::allows_type(schema, about))?;
            Some(format!("`{name}` is only for the type `{about}`"))
        }
    }
}

fn idle_format(format: &str, schema: &Keywords) -> Option<String> {
    let about = if keyword::is_text_format(format) || format == "password" {
        "string"
    } else if keyword::number_format(format).is_some() {
        "number"
    } else {
        return Some(format!("the format `{}` is unknown", excerpt(format, LONGEST_NAME)));
    };
    (!keyword::allows_type(schema, about))
        .then(|| format!("the format `{format}` is only for a {about}"))
}

//! A contract's listing, read back into a tree.

mod choices;
mod line;
mod node;

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

pub(super) use choices::{Choices, Kinds};
use line::{Line, Step};
pub(super) use node::{
    ANY_TEXT, ANYTHING, Condition, Form, Id, Node, Object, Precision, ROOT, Rest, Union,
};
use node::{NULL, Variant};

pub(super) struct Listing {
    nodes: Vec<Node>,
    definitions: HashMap<usize, Id>,
}

/// What the place of a line leads to.
#[derive(Clone, Copy)]
enum Holder {
    /// With "or null", `outer` is a union of `null` and `inner`. Otherwise they are one node.
    Value {
        outer: Id,
        inner: Id,
    },
    Condition {
        node: Id,
        position: usize,
    },
}

impl Listing {
    pub(super) fn parse(lines: &[String]) -> Result<Self, String> {
        let nodes = [Form::Any, Form::Text, Form::Null].map(Node::new).into();
        let mut listing = Self { nodes, definitions: HashMap::new() };
        let mut places = HashMap::new();
        for (text, number) in lines.iter().zip(1_usize..) {
            let unreadable = || format!("line {number} of its shape cannot be read");
            let line = Line::parse(text).ok_or_else(unreadable)?;
            let parent = places.get(line.parent).copied();
            places.insert(line.place, listing.add(&line, parent).ok_or_else(unreadable)?);
        }
        let leads_nowhere = |node: &Node| matches!(node.form, Form::Reference(number) if !listing.definitions.contains_key(&number));
        if lines.is_empty() || listing.nodes.iter().any(leads_nowhere) {
            return Err("lines of its shape are missing".to_owned());
        }
        for id in (0..listing.nodes.len()).rev() {
            listing.nodes[id].digest = listing.digest(&listing.nodes[id]);
        }
        Ok(listing)
    }

    pub(super) fn node(&self, id: Id) -> &Node {
        &self.nodes[id]
    }

    pub(super) fn definition(&self, number: usize) -> Id {
        self.definitions[&number]
    }

    /// How much there is to compare.
    pub(super) fn size(&self) -> usize {
        let size = |node: &Node| match &node.form {
            Form::Choice(choices) => 1 + choices.len(),
            _ => 1 + node.facts.len(),
        };
        self.nodes.iter().map(size).sum()
    }

    pub(super) fn has_checks(&self) -> bool {
        self.nodes.iter().flat_map(|node| &node.facts).any(|fact| fact == "checked")
    }

    fn add(&mut self, line: &Line<'_>, parent: Option<Holder>) -> Option<Holder> {
        if let Step::Condition { is_outer } = line.step {
            let Holder::Value { outer, inner } = parent? else { return None };
            let node = if is_outer { outer } else { inner };
            let conditions = &mut self.nodes[node].conditions;
            conditions.push(Condition { words: line.said.to_owned(), parts: BTreeMap::new() });
            return Some(Holder::Condition { node, position: conditions.len() - 1 });
        }
        let words = line.words();
        let outer = self.nodes.len();
        if words.is_nullable {
            let variants = [outer + 1, NULL].map(|id| Variant { label: None, id }).into();
            self.nodes.push(Node::new(Form::Union(Union { is_exclusive: false, variants })));
        }
        let inner = self.nodes.len();
        let facts = words.facts.iter().map(|fact| (*fact).to_owned()).collect();
        self.nodes.push(Node { facts, ..Node::new(Form::named(words.form)?) });

        match (&line.step, parent) {
            (Step::Root, _) => (outer == ROOT).then_some(())?,
            (Step::Definition(number), _) if outer != ROOT => {
                self.definitions.insert(*number, outer);
            }
            (Step::Numbered(number), Some(Holder::Condition { node, position })) => {
                self.nodes[node].conditions[position].parts.insert(*number, outer);
            }
            (step, Some(Holder::Value { inner: parent, .. })) => {
                self.nodes[parent].form.adopt(step, &words, outer)?
            }
            _ => return None,
        }
        Some(Holder::Value { outer, inner })
    }

    fn digest(&self, node: &Node) -> u64 {
        let mut hasher = DefaultHasher::new();
        let of = |id: &Id| self.nodes[*id].digest;
        (node.form.noun(), &node.facts).hash(&mut hasher);
        match &node.form {
            Form::Choice(choices) => choices.texts().for_each(|text| text.hash(&mut hasher)),
            Form::List { leading, further } => {
                leading.values().chain(further).for_each(|id| of(id).hash(&mut hasher))
            }
            Form::Object(object) => {
                for (name, field) in &object.fields {
                    (name, field.is_required, of(&field.id)).hash(&mut hasher);
                }
                match &object.rest {
                    Rest::Entries { key, value } => (of(key), of(value)).hash(&mut hasher),
                    rest => (*rest == Rest::Open).hash(&mut hasher),
                }
            }
            Form::Union(union) => {
                union.variants.iter().for_each(|variant| of(&variant.id).hash(&mut hasher))
            }
            _ => {}
        }
        node.conditions.iter().for_each(|condition| self.digest_of(condition).hash(&mut hasher));
        hasher.finish()
    }

    pub(super) fn digest_of(&self, condition: &Condition) -> u64 {
        let mut hasher = DefaultHasher::new();
        condition.words.hash(&mut hasher);
        condition.parts.values().for_each(|id| self.nodes[*id].digest.hash(&mut hasher));
        hasher.finish()
    }
}

//! The one description of a contract. Schema, example, prompt and validator all read it.

mod audit;
mod check;
mod edit;
mod identity;
mod interval;
mod marks;
mod notation;
mod object;
mod part;
mod rule;
mod union;
mod walk;
pub(crate) mod wording;
mod wrapper;

use std::collections::HashSet;
use std::sync::{Arc, LazyLock, OnceLock};

use schemars::Schema;
use serde_json::Value;

pub use check::Check;
pub(crate) use edit::{Change, Effect};
pub(crate) use interval::{End, Interval};
pub(crate) use object::{Absence, Field, Object, Rest};
pub use part::Part;
pub(crate) use part::{Choice, Form, Labels, Marks, Precision};
pub(crate) use rule::{Bound, Comparison, Rule, Subject};
pub(crate) use union::{BuiltAs, Selector, Union, Variant};
pub(crate) use walk::Placed;
use wrapper::Wrapper;

/// Everything that is known about a contract: schema, example, prompt and validator all read it.
/// It comes from [`Contract::shape`](crate::Contract::shape) or [`Shape::from_schema`]. Cloning is
/// cheap.
#[derive(Debug, Clone)]
pub struct Shape(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    outline: Outline,
    marks: Marks,
    cache: Cache,
}

/// A shape's content, which can be edited and made into another shape.
#[derive(Debug, Clone)]
pub(crate) struct Outline {
    pub(crate) name: String,
    pub(crate) version: u32,
    pub(crate) root: Part,
    /// The targets of [`Form::Reference`]. Only recursive types are here; all others are inline.
    pub(crate) definitions: Vec<Definition>,
    /// Set when `root` is an object put around the answer for a provider.
    pub(crate) wrapper: Option<Wrapper>,
    /// Mistakes in the contract that the compiler could not see. A flawed shape accepts nothing.
    pub(crate) flaws: Vec<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Definition {
    /// Unique within the shape.
    pub(crate) name: String,
    pub(crate) part: Part,
}

/// What is made from a shape at most once.
#[derive(Debug, Default)]
pub(crate) struct Cache {
    pub(crate) schema: OnceLock<Schema>,
    pub(crate) example: OnceLock<Value>,
    pub(crate) sparse_example: OnceLock<Value>,
    pub(crate) fingerprint: OnceLock<String>,
    /// In lower case.
    pub(crate) field_names: OnceLock<HashSet<String>>,
    exact_field_names: OnceLock<HashSet<String>>,
    pub(crate) invented_text: OnceLock<HashSet<String>>,
}

impl Outline {
    pub(crate) fn new(name: String, version: u32, root: Part) -> Self {
        Self { name, version, root, definitions: Vec::new(), wrapper: None, flaws: Vec::new() }
    }

    /// The root and each definition.
    pub(crate) fn trees(&self) -> impl Iterator<Item = &Part> {
        [&self.root].into_iter().chain(self.definitions.iter().map(|definition| &definition.part))
    }

    /// Calls `change` on every part, children first.
    pub(crate) fn rewrite(&mut self, change: &mut dyn FnMut(&mut Part)) {
        for definition in &mut self.definitions {
            definition.part.rewrite(change);
        }
        self.root.rewrite(change);
    }
}

impl Shape {
    pub(crate) fn new(outline: Outline) -> Self {
        let marks =
            outline.trees().fold(Marks::default(), |marks, tree| marks.or(&tree.marks_within()));
        Self(Arc::new(Inner { outline, marks, cache: Cache::default() }))
    }

    pub(crate) fn of_any_json() -> Self {
        static ANY: LazyLock<Shape> =
            LazyLock::new(|| Shape::new(Outline::new("Value".to_owned(), 1, Part::new(Form::Any))));
        ANY.clone()
    }

    /// The contract's name: its type's, unless `#[contract(name = "..")]` gives another.
    pub fn name(&self) -> &str {
        &self.outline().name
    }

    /// The contract's version: 1, unless `#[contract(version = ..)]` gives another.
    pub fn version(&self) -> u32 {
        self.outline().version
    }

    pub(crate) fn outline(&self) -> &Outline {
        &self.0.outline
    }

    pub(crate) fn root(&self) -> &Part {
        &self.outline().root
    }

    pub(crate) fn definition(&self, index: usize) -> &Part {
        &self.outline().definitions[index].part
    }

    /// `part`, past any references and `Option`s.
    pub(crate) fn resolve<'a>(&'a self, mut part: &'a Part) -> &'a Part {
        // A reference that only leads to references is a flaw, but must not hang.
        for _ in 0..=self.outline().definitions.len() {
            let Form::Reference(index) = part.value().form else { break };
            part = self.definition(index);
        }
        part.value()
    }

    /// Mistakes in the contract that the compiler could not see, such as a path on a guard that
    /// leads nowhere. A contract that has any rejects every reply.
    pub fn flaws(&self) -> &[String] {
        &self.outline().flaws
    }

    /// Every part of the shape, once.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Part> {
        self.outline().trees().flat_map(Part::descendants)
    }

    /// The marks that occur anywhere in the shape.
    #[inline]
    pub(crate) fn marks(&self) -> &Marks {
        &self.0.marks
    }

    pub(crate) fn cache(&self) -> &Cache {
        &self.0.cache
    }
}

impl Definition {
    /// Adds a definition to be filled in later, under a plain name that no other has.
    pub(crate) fn reserve(definitions: &mut Vec<Self>, wanted: &str) -> usize {
        let plain = plain_name(wanted);
        let is_taken = definitions.iter().any(|definition| definition.name == plain);
        let name = if is_taken { format!("{plain}-{}", definitions.len()) } else { plain };
        definitions.push(Self { name, part: Part::new(Form::Any) });
        definitions.len() - 1
    }
}

/// `name` in the characters that a `$ref` and every provider allow.
pub(crate) fn plain_name(name: &str) -> String {
    let words: Vec<_> = name
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let plain: String = words.join("_").chars().take(56).collect();
    if plain.starts_with(|first: char| first.is_ascii_alphabetic()) {
        plain
    } else {
        format!("answer{plain}")
    }
}

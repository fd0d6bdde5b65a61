//! The one description of a contract. Schema, example, prompt and validator all read it.

mod audit;
mod check;
mod choice;
mod condition;
mod edit;
mod graph;
mod identity;
mod interval;
mod kinds;
mod loosen;
mod marks;
mod notation;
mod object;
mod part;
mod roster;
mod rule;
mod unenforced;
mod union;
mod variation;
mod walk;
pub(crate) mod wording;
mod wrapper;

use std::collections::HashSet;
use std::sync::{Arc, LazyLock, OnceLock};

use schemars::Schema;
use serde_json::Value;

pub use check::Check;
pub(crate) use choice::Choice;
pub(crate) use condition::{Branches, Condition, Cover};
pub(crate) use edit::{Change, Effect};
pub(crate) use identity::{ListedAs, hash};
pub(crate) use interval::{End, Interval};
pub(crate) use kinds::Kinds;
pub(crate) use object::{Absence, Field, Object, Rest};
pub use part::Part;
pub(crate) use part::{Form, Labels, Marks, Precision};
pub(crate) use roster::{FEW, Roster};
pub(crate) use rule::{Bound, Comparison, Rule, Subject};
pub use unenforced::Unenforced;
pub(crate) use union::{BuiltAs, Selector, Union, Variant};
pub(crate) use walk::Placed;
use wrapper::Wrapper;

use crate::json::Kind;

/// Everything that is known about a contract: schema, example, prompt and validator all read it.
/// It comes from [`Contract::shape`](crate::Contract::shape) or [`Shape::from_schema`]. Cloning is
/// cheap.
#[derive(Debug, Clone)]
pub struct Shape(Handle);

#[derive(Debug, Clone)]
enum Handle {
    Counted(Arc<Inner>),
    /// A type's shape lasts as long as the program, so threads need not share a count of its users.
    Lasting(&'static Inner),
}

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
    /// The targets of [`Form::Reference`]. Recursive types are here, and what a large schema shares.
    /// All others are inline.
    pub(crate) definitions: Vec<Definition>,
    /// Set when `root` is an object put around the answer for a provider.
    pub(crate) wrapper: Option<Wrapper>,
    /// Mistakes in the contract that the compiler could not see. A flawed shape accepts nothing.
    pub(crate) flaws: Vec<String>,
    pub(crate) unenforced: Arc<[Unenforced]>,
    pub(crate) listed_as: Option<ListedAs>,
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
    /// `None` if no valid one was found.
    pub(crate) example: OnceLock<Option<Value>>,
    pub(crate) sparse_example: OnceLock<Option<Value>>,
    pub(crate) fingerprint: OnceLock<String>,
    /// In lower case.
    pub(crate) field_names: OnceLock<HashSet<String>>,
    exact_field_names: OnceLock<HashSet<String>>,
    pub(crate) invented_text: OnceLock<HashSet<String>>,
    pub(crate) has_variant_notes: OnceLock<bool>,
    reads_null_as_absent: OnceLock<bool>,
    /// For each definition.
    holds_secret: OnceLock<Vec<bool>>,
}

impl Outline {
    pub(crate) fn new(name: String, version: u32, root: Part) -> Self {
        Self {
            name,
            version,
            root,
            definitions: Vec::new(),
            wrapper: None,
            flaws: Vec::new(),
            unenforced: Arc::default(),
            listed_as: None,
        }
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
        Self(Handle::Counted(Arc::new(Inner { outline, marks, cache: Cache::default() })))
    }

    /// The same shape, never to be freed.
    pub(crate) fn lasting(self) -> Self {
        Self(Handle::Lasting(Box::leak(Box::new(self)).inner()))
    }

    #[inline]
    fn inner(&self) -> &Inner {
        match &self.0 {
            Handle::Counted(inner) => inner,
            Handle::Lasting(inner) => inner,
        }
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
        &self.inner().outline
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

    /// The keywords of an imported schema that are not enforced. These are unknown keywords and
    /// formats, and keywords that the schema's own draft ignores.
    ///
    /// ```
    /// use contract_core::{Shape, json};
    ///
    /// let shape = Shape::from_schema(&json!({"type": "string", "format": "iban"}))?;
    /// assert_eq!(shape.unenforced()[0].path(), "#/format");
    /// # Ok::<(), contract_core::SchemaError>(())
    /// ```
    pub fn unenforced(&self) -> &[Unenforced] {
        &self.outline().unenforced
    }

    /// The kinds of value that the form of `part` takes.
    pub(crate) fn kinds(&self, part: &Part) -> Kinds {
        match &part.form {
            Form::Any => Kinds::ALL,
            Form::Null => Kinds::of(Kind::Null),
            Form::Boolean => Kinds::of(Kind::True),
            Form::Integer { .. } | Form::Number(_) => Kinds::of(Kind::Number),
            Form::Text => Kinds::of(Kind::Text),
            Form::Choice(choices) => choices.index().kinds,
            Form::Nullable(inner) => Kinds::of(Kind::Null).or(self.kinds(inner)),
            Form::List(_) | Form::Tuple(_) => Kinds::of(Kind::List),
            Form::Object(_) => Kinds::of(Kind::Object),
            Form::Union(union) => *union.variants.index().kinds.get_or_init(|| {
                let variants = union.variants.iter().map(|variant| self.kinds(&variant.part));
                variants.fold(Kinds::NONE, Kinds::or)
            }),
            Form::Reference(index) => self.kinds(self.definition(*index)),
        }
    }

    /// Whether any field is left out by writing `null`, as under a dialect that wants every field.
    pub(crate) fn reads_null_as_absent(&self) -> bool {
        *self.cache().reads_null_as_absent.get_or_init(|| {
            self.parts()
                .flat_map(Part::fields)
                .any(|field| field.absence == Absence::DefaultWhenNull)
        })
    }

    /// Every part of the shape, once.
    pub(crate) fn parts(&self) -> impl Iterator<Item = &Part> {
        self.outline().trees().flat_map(Part::descendants)
    }

    /// The marks that occur anywhere in the shape.
    #[inline]
    pub(crate) fn marks(&self) -> &Marks {
        &self.inner().marks
    }

    pub(crate) fn cache(&self) -> &Cache {
        &self.inner().cache
    }
}

impl Definition {
    /// Adds a definition to be filled in later, under a plain name that no other has.
    pub(crate) fn reserve(definitions: &mut Vec<Self>, wanted: &str) -> usize {
        let plain = plain_name(wanted);
        let is_taken = definitions.iter().any(|definition| definition.name == plain);
        Self::reserve_plain(definitions, plain, is_taken)
    }

    /// The same for a caller that has a quicker way to know whether the name `is_taken`.
    pub(crate) fn reserve_plain(
        definitions: &mut Vec<Self>,
        plain: String,
        is_taken: bool,
    ) -> usize {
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

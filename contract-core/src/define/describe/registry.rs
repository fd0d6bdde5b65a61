//! Keeps track of the types that are being described, so that recursive ones end.

use std::any::{TypeId, type_name};

use serde::de::DeserializeOwned;

use super::Contract;
use super::function::{build, builds};
use crate::shape::{Definition, Form, Outline, Part, Shape};

type Body = fn(&mut Types) -> Part;

/// Keeps track of the types in one contract while [`Contract::describe`] runs.
#[derive(Debug)]
pub struct Types {
    /// The types whose descriptions have begun and not ended.
    open: Vec<TypeId>,
    recursive: Vec<Recursive>,
    pub(super) definitions: Vec<Definition>,
    flaws: Vec<String>,
    has_idle_grounding: bool,
}

#[derive(Debug)]
struct Recursive {
    id: TypeId,
    definition: usize,
    body: Body,
    is_expanding: bool,
}

impl Types {
    /// Describes a type `T` whose JSON looks like that of `W`. `T`'s own `Deserialize` may refuse
    /// more values than `W` does.
    pub fn written_as<T: DeserializeOwned + 'static, W: Contract>(&mut self) -> Part {
        W::describe(self).with_check(builds(build::<T>))
    }

    pub(super) fn shape_of<T: Contract>() -> Shape {
        let mut types = Self {
            open: Vec::new(),
            recursive: Vec::new(),
            definitions: Vec::new(),
            flaws: Vec::new(),
            has_idle_grounding: false,
        };
        let root = T::describe(&mut types);
        let root = types.expand(root);
        let name = T::NAME.map_or_else(short_name::<T>, str::to_owned);
        if types.has_idle_grounding {
            tracing::warn!(
                contract = name,
                "a `grounded` attribute has no text, number or date to prove"
            );
        }
        let mut outline = Outline {
            definitions: types.definitions,
            flaws: types.flaws,
            ..Outline::new(name, T::VERSION, root)
        };
        outline.audit();
        Shape::new(outline)
    }

    /// A type is described in place, unless it turns out to hold itself.
    pub(super) fn define<T: 'static>(&mut self, body: Body) -> Part {
        let id = TypeId::of::<T>();
        let definition = |types: &Self| {
            types.recursive.iter().find(|known| known.id == id).map(|known| known.definition)
        };
        if self.open.contains(&id) && definition(self).is_none() {
            let definition = Definition::reserve(&mut self.definitions, &short_name::<T>());
            self.recursive.push(Recursive { id, definition, body, is_expanding: false });
        }
        if let Some(index) = definition(self) {
            return Part::new(Form::Reference(index));
        }
        self.open.push(id);
        let part = body(self);
        self.open.pop();
        let Some(index) = definition(self) else { return part };
        self.definitions[index].part = part;
        Part::new(Form::Reference(index))
    }

    /// `part` with a reference replaced by what it refers to, so that it can be taken apart.
    pub(super) fn expand(&mut self, mut part: Part) -> Part {
        let Form::Reference(index) = part.form else { return part };
        let unfinished = self
            .recursive
            .iter()
            .position(|known| known.definition == index && self.open.contains(&known.id));
        let target = match unfinished {
            None => self.definitions[index].part.clone(),
            Some(position) if self.recursive[position].is_expanding => {
                self.flaw(format!(
                    "`{}` is flattened or tagged into itself",
                    self.definitions[index].name
                ));
                Part::new(Form::Any)
            }
            Some(position) => {
                self.recursive[position].is_expanding = true;
                let target = (self.recursive[position].body)(self);
                self.recursive[position].is_expanding = false;
                target
            }
        };
        part.absorb(target);
        part
    }

    /// It is no flaw, because a released program may have such an attribute, and must go on working.
    pub(super) fn note_idle_grounding(&mut self) {
        self.has_idle_grounding = true;
    }

    pub(super) fn flaw(&mut self, flaw: impl Into<String>) {
        self.flaws.push(flaw.into());
    }
}

/// The type's name without its modules, such as `Vec<Ticket>`.
fn short_name<T>() -> String {
    let is_delimiter = |character: char| "<>,;()[]& ".contains(character);
    type_name::<T>()
        .split_inclusive(is_delimiter)
        .filter_map(|path| path.rsplit("::").next())
        .collect()
}

//! Examples of a contract. One is valid, or there is none.

mod invented;
mod maker;
mod scalar;

use serde_json::Value;

use crate::json::{Document, Tree};
use crate::shape::{Form, Part, Shape};
use crate::text::{LONGEST_PATH, excerpt};
use crate::validate::{fits, validate};
use maker::{BYTES_PER_VALUE, MOST_VALUES, Maker, Rigour, Style};

/// From this variation on, the members of an object vary apart, to suit checks that compare them.
const APART: usize = 8;

/// No valid example of a contract was found.
#[derive(Debug, Clone, thiserror::Error)]
#[error("no valid example was found: {reason}")]
pub struct ExampleError {
    path: String,
    reason: String,
}

impl ExampleError {
    /// The place in the answer for which no value was found, as far as that is known.
    pub fn path(&self) -> &str {
        &self.path
    }
}

impl Shape {
    /// A valid example with every field and an item in every list, as far as the contract allows
    /// that. It is the same each time.
    ///
    /// ```
    /// use contract_core::{Shape, json};
    ///
    /// let shape = Shape::from_schema(&json!({"type": "integer", "minimum": 5, "maximum": 4}))?;
    /// assert!(shape.try_example().is_err());
    /// # Ok::<(), contract_core::SchemaError>(())
    /// ```
    ///
    /// # Errors
    /// The contract accepts no value, or only values that are too large or too hard to find.
    pub fn try_example(&self) -> Result<Value, ExampleError> {
        self.valid_example().cloned().ok_or_else(|| self.why_no_example())
    }

    /// A valid example with `null` and `[]` wherever the contract allows them.
    ///
    /// # Errors
    /// As [`try_example`](Self::try_example).
    pub fn try_sparse_example(&self) -> Result<Value, ExampleError> {
        self.valid_sparse_example().cloned().ok_or_else(|| self.why_no_example())
    }

    /// An example that may be invalid. If [`try_example`](Self::try_example) fails, this returns the
    /// nearest attempt. So call `try_example` for a schema that is not your own.
    pub fn example(&self) -> Value {
        self.valid_example().cloned().unwrap_or_else(|| self.nearest_attempt(Style::Full))
    }

    /// A sparse example that may be invalid. If [`try_sparse_example`](Self::try_sparse_example)
    /// fails, this returns the nearest attempt.
    pub fn sparse_example(&self) -> Value {
        self.valid_sparse_example().cloned().unwrap_or_else(|| self.nearest_attempt(Style::Sparse))
    }

    fn valid_example(&self) -> Option<&Value> {
        let make = || self.made(Style::Full).or_else(|| self.made(Style::Least));
        self.cache().example.get_or_init(make).as_ref()
    }

    pub(crate) fn valid_sparse_example(&self) -> Option<&Value> {
        let make = || self.made(Style::Sparse).or_else(|| self.valid_example().cloned());
        self.cache().sparse_example.get_or_init(make).as_ref()
    }

    fn made(&self, style: Style) -> Option<Value> {
        self.made_from(self.root(), style, |reply| reply)
    }

    /// A valid reply, which `whole` makes from a value of `part`.
    fn made_from(
        &self,
        part: &Part,
        style: Style,
        whole: impl Fn(Value) -> Value,
    ) -> Option<Value> {
        for rigour in [Rigour::Hopeful, Rigour::Strict] {
            let mut maker = Maker::new(self, style, rigour);
            let example = maker.example(part);
            // More rigour would only spend more.
            if maker.is_spent() {
                break;
            }
            if let Some(reply) = example.map(&whole).filter(|reply| fits(self, self.root(), reply))
            {
                return Some(reply);
            }
        }
        None
    }

    fn nearest_attempt(&self, style: Style) -> Value {
        Maker::new(self, style, Rigour::Lenient).example(self.root()).unwrap_or_default()
    }

    fn why_no_example(&self) -> ExampleError {
        let mut maker = Maker::new(self, Style::Least, Rigour::Lenient);
        let attempt = maker.example(self.root());
        let fault = attempt.filter(|_| !maker.is_spent()).and_then(|attempt| {
            let tree = Tree::of_value(&attempt);
            validate(self, Document { reply: "", tree: &tree }.root(), 1).violations.stored.pop()
        });
        let path = fault.as_ref().map(|fault| self.path_in_answer(fault.path()).to_string());
        let path = path.unwrap_or_default();
        let reason = match fault {
            Some(fault) => {
                let place = match path.as_str() {
                    "" => "the answer".to_owned(),
                    path => format!("`{}`", excerpt(path, LONGEST_PATH)),
                };
                format!(
                    "nothing that was tried fits {place} ({fault}); \
                     if a value does, give it as an example"
                )
            }
            None if maker.is_spent() => format!(
                "making one takes too many trials, or over {MOST_VALUES} values \
                 with {BYTES_PER_VALUE} bytes of text counting as one"
            ),
            None => "a required value allows nothing, holds itself or nests too deep, \
                     or a list needs more different items than there are"
                .to_owned(),
        };
        ExampleError { path, reason }
    }

    /// The valid examples that a prompt shows in full: one for each variant, if the answer is a union.
    pub(crate) fn full_examples(&self) -> Vec<Value> {
        const MOST: usize = 6;
        let answer = self.answer();
        let mut examples = Vec::from_iter(self.valid_example().cloned());
        let value = self.resolve(answer);
        if let (Form::Union(union), None, false) = (&value.form, &answer.example, value.is_untyped)
        {
            for variant in union.variants.iter().filter(|variant| !variant.is_fallback).take(MOST) {
                let example =
                    self.made_from(&variant.part, Style::Full, |answer| self.reply_value(answer));
                examples.extend(example.filter(|example| !examples.contains(example)));
            }
        }
        examples
    }
}

#[derive(Clone, Copy)]
struct Hint<'a> {
    /// The nearest field's name.
    name: &'a str,
    /// Another one gives another value, where there is any.
    variation: usize,
    is_future: bool,
}

impl Hint<'_> {
    fn varied(self, more: usize) -> Self {
        Self { variation: self.variation + more, ..self }
    }

    fn for_member(self, index: usize) -> Self {
        let variation = match self.variation {
            ..APART => self.variation,
            APART => index,
            trial => scattered(trial, index),
        };
        Self { variation, ..self }
    }
}

/// A variation for the member at `index`. Over the trials, each two members come in either order.
fn scattered(trial: usize, index: usize) -> usize {
    /// A prime, so that no stride falls into a short cycle.
    const VARIATIONS: usize = 1009;
    const STRIDE: usize = 31;
    // Each member gets a stride of its own, from one to two times the first one's.
    let strode = trial % VARIATIONS * STRIDE * (2 * index + 1) / (index + 1);
    (strode + trial / (index + 1)) % VARIATIONS
}

//! The examples that a guard's prompt shows: the user's own, or else made-up ones.

use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::doubt::Shown;
use super::{Guard, Reading};
use crate::ground::Source;
use crate::json::{Document, Tree};
use crate::outcome::{Rejection, Reply};
use crate::shape::Shape;
use crate::tell::{Dialect, Examples, OwnExample};

#[derive(Clone, Default)]
pub(super) struct Gallery {
    own: Vec<Arc<Example>>,
    /// It depends on the shape and the dialect, so a change to either starts it afresh.
    shown: Arc<OnceLock<Shown>>,
}

struct Example {
    source: Source,
    answer: Reading,
}

impl Gallery {
    pub(super) fn forget_shown(&mut self) {
        self.shown = Arc::default();
    }
}

impl<T: DeserializeOwned> Guard<T> {
    /// Adds a source with its right answer, which the prompt shows in place of its made-up example.
    /// The answer is JSON in the contract's own form. A value that a reply shares with it is doubted.
    ///
    /// ```
    /// let guard = contract_core::Guard::<Vec<u8>>::new().ground("/*");
    /// assert!(guard.clone().example("Seats 4 and 5.", "[4, 6]").is_err());
    /// assert!(guard.example("Seats 4 and 5.", "[4, 5]")?.prompt().system().contains("[4,5]"));
    /// # Ok::<(), contract_core::Rejection>(())
    /// ```
    ///
    /// # Errors
    /// The answer breaks the contract, or a grounded value is not in the source. Business rules are
    /// not asked. A mark that is added later, and that the example breaks, is a [flaw](Shape::flaws).
    pub fn example(mut self, source: impl Into<Source>, answer: &str) -> Result<Self, Rejection> {
        let source = source.into();
        let guard = Guard { gallery: Gallery::default(), ..self.clone().without_dialect() };
        let answer = guard.examine(&Reply::new(answer), Some(&source))?;
        self.gallery.own.push(Arc::new(Example { source, answer: *answer.reading }));
        self.gallery.forget_shown();
        Ok(self)
    }
}

impl<T> Guard<T> {
    /// What the contract, as it is now, has against the first example that breaks it.
    pub(super) fn flaw_of_examples(&self) -> Option<String> {
        let guard = Guard::<Value> { settings: self.settings, ..Guard::of(self.plain.clone()) };
        self.gallery.own.iter().zip(1..).find_map(|(example, number)| {
            let answer = Reply::new(example.answer.json_text());
            let rejection = guard.examine(&answer, Some(&example.source)).err()?;
            Some(format!("example {number} is {rejection}"))
        })
    }

    /// Under a provider's schema the format needs no showing, and an example is only copied.
    fn shows_made_up_examples(&self) -> bool {
        self.dialect.as_ref().is_none_or(|(dialect, _)| *dialect == Dialect::JsonMode)
    }

    pub(super) fn examples(&self) -> Examples {
        if self.gallery.own.is_empty() && self.shows_made_up_examples() {
            return Examples::MadeUp;
        }
        let own = self.gallery.own.iter().map(|example| OwnExample {
            source: example.source.text().to_owned(),
            reply: example.answer.with_answer(|answer| self.shape().reply_text(answer)),
        });
        Examples::Own(own.collect())
    }

    pub(super) fn shown(&self) -> &Shown {
        self.gallery.shown.get_or_init(|| {
            let (shape, mut shown): (&Shape, _) = (&self.plain, Shown::default());
            for example in &self.gallery.own {
                example.answer.with_answer(|answer| shown.add(shape, answer));
            }
            let is_made_up = self.gallery.own.is_empty() && self.shows_made_up_examples();
            for example in is_made_up.then(|| shape.full_examples()).into_iter().flatten() {
                let tree = Tree::of_value(&example);
                shown.add(shape, Document { reply: "", tree: &tree }.root());
            }
            shown
        })
    }
}

//! The guard and the prompt for one model of a lineup.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use jiff::civil::Date;
use serde_json::Value;

use crate::guard::Guard;
use crate::shape::Shape;
use crate::tell::{Dialect, DialectError, Prompt};

pub(super) struct Brief<T> {
    pub(super) guard: Guard<T>,
    pub(super) prompt: Prompt,
    /// A large contract is costly to adapt, and every accepted value keeps its shape.
    adapted: Mutex<HashMap<Adaptation, Arc<Self>>>,
    untyped: OnceLock<Arc<Brief<Value>>>,
    in_another_way: OnceLock<Arc<Brief<Value>>>,
    for_chunk: OnceLock<Arc<Brief<Value>>>,
    for_only_chunk: OnceLock<Arc<Brief<Value>>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Adaptation {
    pub(super) dialect: Option<Dialect>,
    pub(super) today: Option<Date>,
}

impl<T> Brief<T> {
    /// With the guard's own prompt, in the wording that was given to `wording`.
    pub(super) fn new(guard: Guard<T>, wording: Prompt) -> Arc<Self> {
        let prompt = guard.prompt().worded_as(wording);
        Arc::new(Self {
            guard,
            prompt,
            adapted: Mutex::default(),
            untyped: OnceLock::new(),
            in_another_way: OnceLock::new(),
            for_chunk: OnceLock::new(),
            for_only_chunk: OnceLock::new(),
        })
    }

    pub(super) fn asking_for(&self, shape: Shape) -> Arc<Brief<Value>> {
        Brief::new(self.guard.asking_for(shape), self.prompt.clone())
    }

    /// The same question, for another model.
    pub(super) fn untyped(&self) -> Arc<Brief<Value>> {
        Arc::clone(self.untyped.get_or_init(|| self.asking_for(self.guard.plain_shape().clone())))
    }

    /// At temperature 0, a model that is asked in the same way only repeats itself.
    pub(super) fn in_another_way(&self) -> Arc<Brief<Value>> {
        let make = || self.asking_for(self.guard.plain_shape().reversed());
        Arc::clone(self.in_another_way.get_or_init(make))
    }

    pub(super) fn for_chunk(&self) -> Arc<Brief<Value>> {
        let make = || self.asking_for(self.guard.plain_shape().loosened());
        Arc::clone(self.for_chunk.get_or_init(make))
    }

    /// A chunk that is the whole source has every value that any has.
    pub(super) fn for_only_chunk(&self) -> Arc<Brief<Value>> {
        let make = || self.asking_for(self.guard.plain_shape().without_day_rule());
        Arc::clone(self.for_only_chunk.get_or_init(make))
    }

    /// Only a value that a chunk has proved is taken from the reply, and a passage may lack its label.
    pub(super) fn for_conflicts(&self, members: &HashSet<String>) -> Arc<Brief<Value>> {
        let loosened = self.for_chunk().guard.plain_shape().clone();
        let shape = loosened.with_only(members).unwrap_or(loosened);
        Brief::new(self.guard.asking_for(shape).waive_grounding(), self.prompt.clone())
    }

    pub(super) fn adapt(self: &Arc<Self>, to: Adaptation) -> Result<Arc<Self>, DialectError> {
        if to == Adaptation::default() {
            return Ok(Arc::clone(self));
        }
        let mut adapted = self.adapted.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(brief) = adapted.get(&to) {
            return Ok(Arc::clone(brief));
        }
        let mut guard = self.guard.clone();
        guard.settings.today = guard.settings.today.or(to.today);
        if let Some(dialect) = to.dialect {
            guard = guard.dialect(dialect)?;
        }
        let brief = Self::new(guard, self.prompt.clone());
        adapted.insert(to, Arc::clone(&brief));
        Ok(brief)
    }
}

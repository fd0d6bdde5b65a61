//! Functions that judge a typed value.

use std::fmt;
use std::sync::Arc;

use crate::json::{BuildError, Builder};
use crate::outcome::Violation;

type Judge = dyn Fn(Builder<'_>) -> Result<Vec<Violation>, BuildError> + Send + Sync;

/// Builds the value of a part that is otherwise sound, and judges it. Besides `check` functions,
/// this is how a type whose `Deserialize` can refuse (`try_from`, say) is blamed at its own path.
#[derive(Clone)]
pub struct Check {
    /// Paths in its violations start at the part.
    pub(crate) judge: Arc<Judge>,
    /// When the checked type shares its object with others, through `flatten` or a tag: the names
    /// of their members, which it must not see.
    pub(crate) hidden: Vec<String>,
    /// Whether the fingerprint says that there is a check.
    pub(crate) is_listed: bool,
}

impl Check {
    /// For a check that only keeps a type from losing data. It is not the user's to change, and
    /// contracts that were stored before it was added must keep their fingerprint.
    pub(crate) fn unlisted(self) -> Self {
        Self { is_listed: false, ..self }
    }
}

impl fmt::Debug for Check {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Check")
    }
}

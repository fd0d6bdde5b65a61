//! A reply, and what came of it: repairs, violations, a rejection with its feedback, an attempt.

mod attempt;
pub(crate) mod feedback;
mod rejection;
mod repair;
mod reply;
mod violation;

pub use attempt::{Attempt, Layer, Usage};
pub(crate) use rejection::Grounds;
pub use rejection::{Partial, Rejection, RejectionKind};
pub use repair::{Repair, RepairKind};
pub(crate) use reply::Raw;
pub use reply::{Finish, Reply};
pub(crate) use violation::{Advice, Violations};
pub use violation::{Code, IntoViolations, Violation};

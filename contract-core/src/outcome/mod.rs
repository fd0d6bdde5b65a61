//! A reply, and what came of it: repairs, violations, doubts, a rejection with its feedback, an
//! attempt.

mod attempt;
mod doubt;
pub(crate) mod feedback;
mod left_out;
mod rejection;
mod repair;
mod reply;
mod usage;
mod violation;

pub use attempt::{Attempt, Layer, Purpose};
pub use doubt::{Doubt, DoubtReason};
pub use left_out::LeftOut;
pub(crate) use rejection::Grounds;
pub use rejection::{Partial, Rejection, RejectionKind};
pub use repair::{Repair, RepairKind};
pub(crate) use reply::Raw;
pub use reply::{Finish, Reply, Token};
pub use usage::Usage;
pub(crate) use violation::{Advice, Force, Violations};
pub use violation::{Code, IntoViolations, Violation};

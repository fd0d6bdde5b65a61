//! How much a guard forgives, and how much it reads.

/// How much a guard may change a reply in order to read it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Policy {
    /// No cleanup or repair: the reply is valid JSON and nothing else.
    Strict,
    /// Cleanup, and repair where there is one sensible reading. `"7"` is still not an integer.
    #[default]
    Repair,
    /// As `Repair`, and lossless conversions such as `"7"` to 7. Each is listed as a repair.
    Coerce,
}

/// Bounds on the work that one reply can cause.
///
/// ```
/// use contract_core::{Guard, Limits, RejectionKind};
///
/// let guard = Guard::<Vec<u8>>::new().limits(Limits::new().reply_bytes(4));
/// assert_eq!(guard.check("[1, 2]").unwrap_err().kind(), RejectionKind::Limit);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    pub(crate) reply_bytes: usize,
    pub(crate) depth: usize,
    pub(crate) violations: usize,
}

impl Limits {
    pub(super) const DEEPEST: usize = 256;

    /// The defaults: 8 MiB for a reply, 128 levels of nesting, and 100 stored faults.
    pub const fn new() -> Self {
        Self { reply_bytes: 8 << 20, depth: 128, violations: 100 }
    }

    /// The longest reply that is read, up to 1 GiB.
    #[must_use]
    pub fn reply_bytes(self, bytes: usize) -> Self {
        Self { reply_bytes: bytes.min(1 << 30), ..self }
    }

    /// How deep lists and objects may nest, up to 256: serde builds values by recursion, and this
    /// keeps it within a 2 MiB stack.
    #[must_use]
    pub fn depth(self, levels: usize) -> Self {
        Self { depth: levels.min(Self::DEEPEST), ..self }
    }

    /// How many violations a rejection stores, at least one. It counts them all.
    #[must_use]
    pub fn violations(self, count: usize) -> Self {
        Self { violations: count.max(1), ..self }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

//! How many output tokens a reply may have.

/// The first and the most, unless the caller chose others.
pub(crate) const DEFAULT: (u32, u32) = (4096, 16_384);

/// The limit for the reply after one that was cut off. `None` if that one already had the most.
pub(crate) fn raised(allowed: u32, spent: u64, most: u32) -> Option<u32> {
    // A model that was sent no limit may have had more than the request says.
    let had = u32::try_from(spent).unwrap_or(u32::MAX).max(allowed);
    (had < most).then(|| had.saturating_mul(2).min(most))
}

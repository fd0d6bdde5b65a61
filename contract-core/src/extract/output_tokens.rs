//! How many output tokens a reply may have.

#[derive(Debug, Clone, Copy)]
pub(crate) struct OutputTokens {
    /// The limit of the first request.
    pub(crate) first: u32,
    /// The highest limit that a cut-off reply can lead to.
    pub(crate) most: u32,
    /// Whether the caller set them.
    pub(crate) are_chosen: bool,
}

impl OutputTokens {
    pub(crate) const DEFAULT: Self = Self { first: 4096, most: 16_384, are_chosen: false };

    pub(crate) fn chosen(first: u32, most: u32) -> Self {
        Self { first: first.max(1), most: most.max(first), are_chosen: true }
    }

    /// The limit for the reply after one that was cut off. `None` if that one already had the most.
    pub(crate) fn raised(self, allowed: u32, spent: u64) -> Option<u32> {
        // A model that was sent no limit may have had more than the request says.
        let had = u32::try_from(spent).unwrap_or(u32::MAX).max(allowed);
        (had < self.most).then(|| had.saturating_mul(2).min(self.most))
    }
}

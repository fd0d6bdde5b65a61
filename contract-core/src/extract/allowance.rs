//! How much one model may spend on one extraction.

#[derive(Debug, Clone, Copy)]
pub(super) struct Allowance {
    pub(super) corrections: u32,
    pub(super) first_tokens: u32,
    pub(super) most_tokens: u32,
    pub(super) are_tokens_chosen: bool,
    pub(super) retries_missing: bool,
}

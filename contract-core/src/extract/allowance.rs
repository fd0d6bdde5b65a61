//! How much one extraction may spend.

use super::output_tokens::OutputTokens;

#[derive(Debug, Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent settings")]
pub(super) struct Allowance {
    pub(super) corrections: u32,
    pub(super) output_tokens: OutputTokens,
    pub(super) retries_missing: bool,
    pub(super) asks_twice: bool,
    pub(super) escalates: bool,
    /// In characters.
    pub(super) chunk_size: Option<usize>,
    /// Whether the source is a chunk whose halves can be asked in its place.
    pub(super) can_split: bool,
}

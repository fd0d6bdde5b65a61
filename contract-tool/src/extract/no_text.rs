//! Why the pictures of a document gave no text.

use crate::output::Stop;

pub(super) enum NoText {
    /// Every other document would meet it too.
    Setup(Stop),
    Document(String),
}

//! JSON Pointers, as text.

pub(crate) fn child(pointer: &str, step: &str) -> String {
    format!("{pointer}/{}", step.replace('~', "~0").replace('/', "~1"))
}

/// The leading slash may be left out, as in the flags.
pub(crate) fn steps(pointer: &str) -> Vec<String> {
    if pointer.is_empty() {
        return Vec::new();
    }
    let steps = pointer.strip_prefix('/').unwrap_or(pointer).split('/');
    steps.map(|step| step.replace("~1", "/").replace("~0", "~")).collect()
}

/// The root, each place on the way down, and `pointer` itself.
pub(crate) fn lineage(pointer: &str) -> impl Iterator<Item = &str> {
    /// No value lies deeper, and a pointer of a million slashes must not cost a million look-ups.
    const DEEPEST: usize = 256;
    pointer.match_indices('/').map(|(end, _)| &pointer[..end]).take(DEEPEST).chain([pointer])
}

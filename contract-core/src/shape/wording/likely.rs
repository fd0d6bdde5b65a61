//! Which name a model probably meant.

const LONGEST_NAME: usize = 64;

fn plain(name: &str) -> String {
    name.chars()
        .take(LONGEST_NAME)
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The only one of `names` that differs from `written` in nothing but case and punctuation.
pub(crate) fn same_but_for_case<'a>(
    written: &str,
    names: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let written = plain(written);
    let mut alike = names.filter(|name| !written.is_empty() && plain(name) == written);
    alike.next().filter(|_| alike.next().is_none())
}

pub(crate) fn likely_name<'a>(
    written: &str,
    names: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let written = plain(written);
    let likeness = |name: &str| {
        let name = plain(name);
        let holds_other = written.len().min(name.len()) >= 3
            && (written.contains(&name) || name.contains(&written));
        strsim::normalized_damerau_levenshtein(&written, &name).max(if holds_other {
            0.7
        } else {
            0.0
        })
    };
    let scored = names.map(|name| (likeness(name), name)).filter(|(likeness, _)| *likeness >= 0.65);
    scored.min_by(|left, right| right.0.total_cmp(&left.0)).map(|(_, name)| name)
}

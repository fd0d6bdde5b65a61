//! Finds which fields of a list's items stand on the other side of the anchor in the source than in the answer.

/// The fields to turn, so that `flaws` are fewest. The default of `F` is no flaw.
pub(super) fn turned<'f, F: Ord + Default>(
    fields: &[&'f str],
    flaws: impl Fn(&[&str]) -> F,
) -> Vec<&'f str> {
    let straight = improved(Vec::new(), fields, &flaws);
    if straight.1 == F::default() {
        return straight.0;
    }
    // Two columns with the same values may have swapped sides, and turning just one of them is no gain.
    let mirrored = improved(fields.to_vec(), fields, &flaws);
    if mirrored.1 < straight.1 { mirrored.0 } else { straight.0 }
}

fn improved<'f, F: Ord + Default>(
    mut turned: Vec<&'f str>,
    fields: &[&'f str],
    flaws: &impl Fn(&[&str]) -> F,
) -> (Vec<&'f str>, F) {
    let mut fewest = flaws(&turned);
    if fewest == F::default() {
        return (turned, fewest);
    }
    // The best first, since a wrong turn may help a little and then bar the right one.
    let mut fields = fields.to_vec();
    fields.sort_by_cached_key(|field| flaws(&toggled(&turned, field)));
    for field in fields {
        let other = toggled(&turned, field);
        let its_flaws = flaws(&other);
        if its_flaws < fewest {
            (turned, fewest) = (other, its_flaws);
        }
    }
    (turned, fewest)
}

fn toggled<'f>(turned: &[&'f str], field: &'f str) -> Vec<&'f str> {
    let others = turned.iter().copied().filter(|other| *other != field);
    others.chain((!turned.contains(&field)).then_some(field)).collect()
}

//! Finds the mistakes in a contract that only show in the whole of it.

use std::cmp::Ordering;

use super::{Form, Interval, Outline, Part};

impl Outline {
    /// A definition that leads back to itself with no list or object between. Walking it never ends.
    pub(crate) fn empty_loop(&self) -> Option<usize> {
        self.loops(Part::parts_in_place).iter().position(|loops| *loops)
    }

    /// Records the flaws of an outline that was made from Rust types.
    pub(crate) fn audit(&mut self) {
        while let Some(index) = self.empty_loop() {
            let definition = &mut self.definitions[index];
            self.flaws
                .push(format!("`{}` holds itself with no list or object between", definition.name));
            definition.part = Part::new(Form::Any);
        }
        let mut flaws = Vec::new();
        for (index, definition) in self.definitions.iter().enumerate() {
            let mut untagged =
                definition.part.descendants().into_iter().filter(|part| part.is_untagged_enum());
            if untagged.any(|union| self.reachable(union).contains(&index)) {
                flaws.push(format!(
                    "`{}` recurses through an untagged enum, which serde \
                     reads in exponential time; give the enum a tag",
                    definition.name
                ));
            }
        }
        flaws.extend(self.trees().flat_map(Part::descendants).filter_map(impossible_bounds));
        self.flaws.extend(flaws);
        self.flaws.dedup();
    }
}

fn impossible_bounds(part: &Part) -> Option<String> {
    if let (min, Some(max)) = part.length_bounds()
        && min > max
    {
        return Some(format!("no length is at least {min} and at most {max}"));
    }
    let asked = Interval::of_rules(part);
    let held = Interval::of(&Part::new(part.form.clone()));
    if let Some((_, bound)) = asked.ends().find(|(_, bound)| !held.holds(bound)) {
        return Some(format!("the type cannot hold the bound {bound}"));
    }
    let Interval { low: Some(low), high: Some(high) } = Interval::of(part) else { return None };
    let is_empty = match low.value.cmp(&high.value) {
        Ordering::Less => false,
        Ordering::Equal => low.is_exclusive || high.is_exclusive,
        Ordering::Greater => true,
    };
    is_empty.then(|| format!("no number lies between {} and {}", low.value, high.value))
}

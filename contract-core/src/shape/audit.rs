//! Finds the mistakes in a contract that only show in the whole of it.

use std::collections::BTreeSet;

use super::{Form, Interval, Outline, Part, Selector};

impl Outline {
    pub(crate) fn new(name: String, version: u32, root: Part) -> Self {
        Self { name, version, root, definitions: Vec::new(), wrapper: None, flaws: Vec::new() }
    }

    /// The definitions that can be reached from `part`.
    pub(crate) fn reachable(&self, part: &Part) -> BTreeSet<usize> {
        self.closure(part, Part::children)
    }

    pub(crate) fn closure(&self, part: &Part, step: fn(&Part) -> Vec<&Part>) -> BTreeSet<usize> {
        let (mut reached, mut waiting) = (BTreeSet::new(), vec![part]);
        while let Some(part) = waiting.pop() {
            match part.form {
                Form::Reference(index) if reached.insert(index) => {
                    waiting.push(&self.definitions[index].part)
                }
                _ => waiting.extend(step(part)),
            }
        }
        reached
    }

    /// A definition that leads back to itself with no list or object between. Walking it never ends.
    pub(crate) fn empty_loop(&self) -> Option<usize> {
        fn same_value(part: &Part) -> Vec<&Part> {
            if matches!(part.form, Form::Nullable(_) | Form::Union(_)) {
                part.children()
            } else {
                Vec::new()
            }
        }
        (0..self.definitions.len())
            .find(|index| self.closure(&self.definitions[*index].part, same_value).contains(index))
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
            let is_untagged = |part: &&Part| match &part.form {
                Form::Union(union) => {
                    matches!(union.selector, Selector::FirstFit { built_as: Some(_) })
                }
                _ => false,
            };
            if definition
                .part
                .descendants()
                .into_iter()
                .filter(is_untagged)
                .any(|union| self.reachable(union).contains(&index))
            {
                flaws.push(format!(
                    "`{}` recurses through an untagged enum, which serde \
                     reads in exponential time; give the enum a tag",
                    definition.name
                ));
            }
        }
        let roots = self.definitions.iter().map(|definition| &definition.part).chain([&self.root]);
        flaws.extend(roots.flat_map(Part::descendants).filter_map(impossible_bounds));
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
    for (bound, _) in asked.low.iter().chain(&asked.high) {
        if held.low.as_ref().is_some_and(|(low, _)| bound < low)
            || held.high.as_ref().is_some_and(|(high, _)| bound > high)
        {
            return Some(format!("the type cannot hold the bound {bound}"));
        }
    }
    let Interval { low: Some((low, low_is_open)), high: Some((high, high_is_open)) } =
        Interval::of(part)
    else {
        return None;
    };
    (low > high || (low == high && (low_is_open || high_is_open)))
        .then(|| format!("no number lies between {low} and {high}"))
}

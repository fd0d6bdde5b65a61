//! What a contract accepts, as lines that depend on no comment, order or platform, and their hash.
//! Lock files and gate databases store both, so the wording here is a stored format.

use super::{Absence, Form, Interval, Part, Precision, Rest, Rule, Selector, Shape};
use crate::text::literal;

impl Shape {
    /// 32 hexadecimal digits that change when the accepted data changes, and not with doc comments,
    /// examples, field order, platform or compiler. It sees that a `check` function or `try_from`
    /// is there, but not what it does: raise the `version` when you change one.
    pub fn fingerprint(&self) -> &str {
        // FNV-1a in 128 bits. It tells versions apart, and need not resist an attacker.
        const OFFSET: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
        const PRIME: u128 = (1 << 88) + 0x13b;
        self.cache().fingerprint.get_or_init(|| {
            let hash = self
                .accepted_data()
                .join("\n")
                .bytes()
                .fold(OFFSET, |hash, byte| (hash ^ u128::from(byte)).wrapping_mul(PRIME));
            format!("{hash:032x}")
        })
    }

    /// One line for each value.
    pub(crate) fn accepted_data(&self) -> Vec<String> {
        let mut listing = Listing { lines: Vec::new(), definitions: Vec::new() };
        listing.part(self.root(), "$", Vec::new());
        let mut done = 0;
        while let Some(&index) = listing.definitions.get(done) {
            listing.part(self.definition(index), &format!("#{done}"), Vec::new());
            done += 1;
        }
        listing.lines
    }
}

struct Listing {
    lines: Vec<String>,
    /// In the order in which they were met, which numbers them.
    definitions: Vec<usize>,
}

fn sorted(words: impl Iterator<Item = String>) -> String {
    let mut words: Vec<_> = words.collect();
    words.sort_unstable();
    words.join(" ")
}

impl Listing {
    fn part(&mut self, part: &Part, place: &str, mut facts: Vec<String>) {
        let flags = [
            (part.marks.grounded, "grounded"),
            (part.marks.not_past, "not past"),
            (!part.checks.is_empty(), "checked"),
        ];
        facts
            .extend(flags.iter().filter(|(is_set, _)| *is_set).map(|(_, name)| (*name).to_owned()));
        if let Form::Nullable(inner) = &part.form {
            facts.push("or null".to_owned());
            return self.part(inner, place, facts);
        }
        facts.extend(constraints(part));
        facts.sort_unstable();
        facts.dedup();
        facts.insert(0, self.form(&part.form));
        self.lines.push(format!("{place}: {}", facts.join(", ")));
        self.children(part, place);
    }

    fn form(&mut self, form: &Form) -> String {
        match form {
            Form::Any | Form::Nullable(_) => "any".to_owned(),
            Form::Null => "null".to_owned(),
            Form::Boolean => "boolean".to_owned(),
            Form::Integer { .. } => "integer".to_owned(),
            Form::Number(Precision::Single) => "32-bit float".to_owned(),
            Form::Number(Precision::Double) => "number".to_owned(),
            Form::Number(Precision::Exact) => "decimal".to_owned(),
            Form::Text => "text".to_owned(),
            Form::Choice(choices) => {
                let aliases =
                    choices.iter().flat_map(|choice| &choice.aliases).map(|alias| literal(alias));
                format!(
                    "one of {}",
                    sorted(choices.iter().map(|choice| choice.value.to_string()).chain(aliases))
                )
            }
            Form::List(_) => "list".to_owned(),
            Form::Tuple(_) => "tuple".to_owned(),
            Form::Object(object) if matches!(object.rest, Rest::Refused) => {
                "closed object".to_owned()
            }
            Form::Object(_) => "open object".to_owned(),
            Form::Union(union) if matches!(union.selector, Selector::FirstFit { .. }) => {
                "first of".to_owned()
            }
            Form::Union(_) => "one variant of".to_owned(),
            Form::Reference(index) => {
                if !self.definitions.contains(index) {
                    self.definitions.push(*index);
                }
                format!(
                    "as #{}",
                    self.definitions.iter().take_while(|known| *known != index).count()
                )
            }
        }
    }

    fn children(&mut self, part: &Part, place: &str) {
        let mut children: Vec<(String, &Part, Vec<String>)> = Vec::new();
        match &part.form {
            Form::List(item) => children.push(("[]".to_owned(), item, Vec::new())),
            Form::Object(object) => {
                for field in &object.fields {
                    let aliases =
                        field.aliases.iter().map(|alias| format!("alias {}", literal(alias)));
                    let absence =
                        (field.absence != Absence::Refused).then(|| "may be absent".to_owned());
                    children.push((
                        format!(".{}", literal(&field.name)),
                        &field.part,
                        aliases.chain(absence).collect(),
                    ));
                }
                if let Rest::Entries { key, value } = &object.rest {
                    children.extend([
                        ("{key}".to_owned(), &**key, Vec::new()),
                        ("{}".to_owned(), &**value, Vec::new()),
                    ]);
                }
            }
            Form::Union(union) => {
                children.extend(union.variants.iter().enumerate().map(|(index, variant)| {
                    let is_named = matches!(union.selector, Selector::Tag(_) | Selector::Key)
                        && !variant.is_fallback;
                    let label = if is_named {
                        literal(&variant.name)
                    } else if variant.is_fallback {
                        "other".to_owned()
                    } else {
                        index.to_string()
                    };
                    (format!("<{label}>"), &variant.part, Vec::new())
                }))
            }
            _ => {}
        }
        let placed = if let Form::Tuple(items) = &part.form { items } else { &part.leading };
        children.extend(
            placed.iter().enumerate().map(|(index, item)| (format!("[{index}]"), item, Vec::new())),
        );
        children.sort_by(|left, right| left.0.cmp(&right.0));
        for (step, child, facts) in children {
            self.part(child, &format!("{place}{step}"), facts);
        }
    }
}

fn constraints(part: &Part) -> Vec<String> {
    let Interval { low, high } = Interval::of(part);
    let (shortest, longest) = part.length_bounds();
    let bounds = [
        low.map(|(low, is_open)| format!("{} {low}", if is_open { ">" } else { ">=" })),
        high.map(|(high, is_open)| format!("{} {high}", if is_open { "<" } else { "<=" })),
        (shortest > 0).then(|| format!("length >= {shortest}")),
        longest.map(|longest| format!("length <= {longest}")),
    ];
    let others = part.rules.iter().map(|rule| match rule {
        Rule::NonEmpty if matches!(part.form, Form::Text) => Some("not blank".to_owned()),
        Rule::MultipleOf(step) => Some(format!("multiple of {}", step.exact)),
        Rule::Format(format) => Some(format!("format {}", format.name())),
        Rule::Pattern(pattern) => Some(format!("pattern {}", literal(pattern.as_str()))),
        Rule::Unique => Some("unique".to_owned()),
        Rule::Except(values) => {
            Some(format!("except {}", sorted(values.iter().map(ToString::to_string))))
        }
        _ => None,
    });
    bounds.into_iter().chain(others).flatten().collect()
}

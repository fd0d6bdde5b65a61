//! What a contract accepts, as lines that depend on no comment, order or platform, and their hash.
//! Lock files and gate databases store both, so the wording here is a stored format.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::{
    Absence, Choice, Comparison, Condition, Cover, Form, Interval, Object, Part, Precision, Rest,
    Selector, Shape, Union,
};
use crate::text::literal;

/// The shape whose fingerprint another one has: the same schema, read as the first release read it.
/// That writes every `$ref` out, so it is only made when it is needed.
#[derive(Clone)]
pub(crate) struct ListedAs {
    make: Arc<dyn Fn() -> Option<Shape> + Send + Sync>,
    shape: Arc<OnceLock<Option<Shape>>>,
}

impl ListedAs {
    /// `make` gives `None` if there is no such reading.
    pub(crate) fn new(make: impl Fn() -> Option<Shape> + Send + Sync + 'static) -> Self {
        Self { make: Arc::new(make), shape: Arc::default() }
    }

    pub(crate) fn ready(shape: Shape) -> Self {
        Self::new(move || Some(shape.clone()))
    }

    pub(crate) fn shape(&self) -> Option<&Shape> {
        self.shape.get_or_init(|| (self.make)()).as_ref()
    }
}

impl fmt::Debug for ListedAs {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("ListedAs")
    }
}

impl Shape {
    /// A hash of what the contract accepts, as 32 hexadecimal digits.
    ///
    /// Doc comments, examples, field order, the platform, the compiler and the release of this library
    /// do not change it. It cannot see inside a `check` or `try_from` function, so raise the `version`
    /// when you change such a function.
    pub fn fingerprint(&self) -> &str {
        self.cache().fingerprint.get_or_init(|| hash(&self.accepted_data().join("\n")))
    }

    /// One line for each value.
    pub(crate) fn accepted_data(&self) -> Vec<String> {
        if let Some(listed) = self.outline().listed_as.as_ref().and_then(ListedAs::shape) {
            return listed.accepted_data();
        }
        self.lines(Listing::default())
    }

    /// Describes what the contract accepts, with one line for each value. Lock files store lines in
    /// the same wording, so a later release never rewords a line.
    ///
    /// The lines do not show everything that is enforced:
    ///
    /// - A `check` function appears only as the word `checked`, and business rules do not appear.
    /// - Checks and marks that would have changed the [fingerprint](Self::fingerprint) of an
    ///   existing contract are enforced but not listed. An example is `grounded` on the leading
    ///   items of a list that `schemars` describes.
    ///
    /// To learn whether a contract has changed, compare fingerprints and not listings. A lock file
    /// holds the lines from which the fingerprint is made, and they can differ from these lines in
    /// two cases. A JSON Schema is locked as the first release read it, and is listed as this release
    /// reads it. An optional value inside another, with conditions of its own, is locked as one value
    /// and listed as two.
    ///
    /// ```
    /// use contract_core::Contract;
    ///
    /// assert_eq!(Vec::<u8>::shape().listing(), ["$: list", "$[]: integer, <= 255, >= 0"]);
    /// ```
    pub fn listing(&self) -> Vec<String> {
        self.lines(Listing { parts_nested_nulls: true, ..Listing::default() })
    }

    fn lines(&self, mut listing: Listing) -> Vec<String> {
        listing.part(self.root(), "$", Vec::new());
        let mut done = 0;
        while let Some(&index) = listing.definitions.get(done) {
            listing.part(self.definition(index), &format!("#{done}"), Vec::new());
            done += 1;
        }
        listing.lines
    }
}

/// FNV-1a in 128 bits. It tells versions apart, and need not resist an attacker.
pub(crate) fn hash(text: &str) -> String {
    const OFFSET: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    const PRIME: u128 = (1 << 88) + 0x13b;
    let hash =
        text.bytes().fold(OFFSET, |hash, byte| (hash ^ u128::from(byte)).wrapping_mul(PRIME));
    format!("{hash:032x}")
}

#[derive(Default)]
struct Listing {
    lines: Vec<String>,
    /// In the order in which they were met, which numbers them.
    definitions: Vec<usize>,
    numbers: HashMap<usize, usize>,
    /// Stored lines say "or null" once for two optional layers. That hides which layer a condition
    /// is on, and so whether `null` must meet it.
    parts_nested_nulls: bool,
}

/// A part inside another.
struct Child<'a> {
    /// What its place adds to that of its parent.
    step: String,
    part: &'a Part,
    /// What its parent says about it.
    facts: Vec<String>,
}

impl<'a> Child<'a> {
    fn new(step: impl Into<String>, part: &'a Part) -> Self {
        Self { step: step.into(), part, facts: Vec::new() }
    }
}

impl Listing {
    fn part(&mut self, part: &Part, place: &str, mut facts: Vec<String>) {
        facts.extend(part.marks.grounded.then(|| "grounded".to_owned()));
        let labels = part.marks.labels.iter().flat_map(|labels| labels.iter());
        facts.extend(
            labels.map(|label| format!("near {}", serde_json::Value::from(label.as_str()))),
        );
        facts.extend(part.marks.unit.map(|unit| format!("in {unit}")));
        facts.extend(part.marks.not_past.then(|| "not past".to_owned()));
        facts.extend(part.checks.iter().any(|check| check.is_listed).then(|| "checked".to_owned()));
        if let Form::Nullable(inner) = &part.form {
            facts.push("or null".to_owned());
            if self.parts_nested_nulls
                && matches!(inner.form, Form::Nullable(_))
                && !inner.conditions.is_empty()
            {
                self.lines.push(format!("{place}: first of, {}", facts.join(", ")));
                self.part(inner, &format!("{place}<0>"), Vec::new());
            } else {
                self.part(inner, place, facts);
            }
            return self.conditions(part, &format!("{place}?"));
        }
        facts.extend(constraints(part));
        facts.sort_unstable();
        facts.dedup();
        facts.insert(0, self.form(&part.form));
        self.lines.push(format!("{place}: {}", facts.join(", ")));

        let mut children = children(part);
        children.sort_by(|left, right| left.step.cmp(&right.step));
        for Child { step, part, facts } in children {
            self.part(part, &format!("{place}{step}"), facts);
        }
        self.conditions(part, place);
    }

    fn conditions(&mut self, part: &Part, place: &str) {
        for (number, condition) in part.conditions.iter().enumerate() {
            self.lines.push(format!("{place}&{number}: {}", condition_fact(condition)));
            for (position, inner) in condition.parts().into_iter().enumerate() {
                self.part(inner, &format!("{place}&{number}<{position}>"), Vec::new());
            }
        }
    }

    fn form(&mut self, form: &Form) -> String {
        let name = match form {
            Form::Any | Form::Nullable(_) => "any",
            Form::Null => "null",
            Form::Boolean => "boolean",
            Form::Integer { .. } => "integer",
            Form::Number(Precision::Single) => "32-bit float",
            Form::Number(Precision::Double) => "number",
            Form::Number(Precision::Exact) => "decimal",
            Form::Text => "text",
            Form::Choice(choices) => return one_of(choices),
            Form::List(_) => "list",
            Form::Tuple(_) => "tuple",
            Form::Object(object) => match object.rest {
                // The first release refused foreign members, and its fingerprints must hold.
                Rest::Refused | Rest::Foreign => "closed object",
                Rest::Ignored | Rest::Kept | Rest::Entries { .. } => "open object",
            },
            Form::Union(union) => match union.selector {
                Selector::FirstFit { .. } => "first of",
                Selector::Tag(_) | Selector::Key | Selector::OnlyFit => "one variant of",
            },
            Form::Reference(index) => return format!("as #{}", self.number_of(*index)),
        };
        name.to_owned()
    }

    fn number_of(&mut self, definition: usize) -> usize {
        *self.numbers.entry(definition).or_insert_with(|| {
            self.definitions.push(definition);
            self.definitions.len() - 1
        })
    }
}

fn one_of(choices: &[Choice]) -> String {
    let mut values: Vec<_> = choices.iter().map(|choice| choice.value.to_string()).collect();
    values.extend(choices.iter().flat_map(|choice| &choice.aliases).map(|alias| literal(alias)));
    values.sort_unstable();
    format!("one of {}", values.join(" "))
}

fn condition_fact(condition: &Condition) -> String {
    let all = |covers: &[Cover]| covers.iter().map(cover_fact).collect::<Vec<_>>().join("; ");
    match condition {
        Condition::Also(_) => "also".to_owned(),
        Condition::Not(_) => "not".to_owned(),
        Condition::When(_) => "if, then, else".to_owned(),
        Condition::Contains { least, most: None, .. } => format!("contains {least} or more"),
        Condition::Contains { least, most: Some(most), .. } => {
            format!("contains {least} to {most}")
        }
        Condition::Keys(_) => "each key".to_owned(),
        Condition::Matching(pattern, _) => format!("under keys {}", literal(pattern.as_str())),
        Condition::OtherMembers(covers, _) => format!("members but {}", all(covers)),
        Condition::OtherItems(covers, _) => format!("items but {}", all(covers)),
    }
}

fn cover_fact(cover: &Cover) -> String {
    let mut facts = vec![format!("{} tests, first {}", cover.when.len(), cover.leading)];
    facts.extend(cover.takes_all.then(|| "all".to_owned()));
    facts.extend(cover.contained.as_ref().map(|_| "contained".to_owned()));
    facts.extend(cover.names.iter().map(|name| literal(name)));
    facts
        .extend(cover.patterns.iter().map(|pattern| format!("like {}", literal(pattern.as_str()))));
    facts.join(", ")
}

fn children(part: &Part) -> Vec<Child<'_>> {
    let mut children = match &part.form {
        Form::List(item) => vec![Child::new("[]", item)],
        Form::Object(object) => members(object),
        Form::Union(union) => variants(union),
        Form::Any
        | Form::Null
        | Form::Boolean
        | Form::Integer { .. }
        | Form::Number(_)
        | Form::Text
        | Form::Choice(_)
        | Form::Nullable(_)
        | Form::Tuple(_)
        | Form::Reference(_) => Vec::new(),
    };
    for (index, item) in part.placed_items().iter().enumerate() {
        children.push(Child::new(format!("[{index}]"), item.listed_as.as_deref().unwrap_or(item)));
    }
    children
}

fn members(object: &Object) -> Vec<Child<'_>> {
    let mut members = Vec::new();
    for field in &object.fields {
        let mut member = Child::new(format!(".{}", literal(&field.name)), &field.part);
        member.facts.extend(field.aliases.iter().map(|alias| format!("alias {}", literal(alias))));
        match field.absence {
            Absence::Refused => {}
            Absence::Null | Absence::Default | Absence::DefaultWhenNull => {
                member.facts.push("may be absent".to_owned());
            }
        }
        members.push(member);
    }
    if let Rest::Entries { key, value } = &object.rest {
        members.extend([Child::new("{key}", key), Child::new("{}", value)]);
    }
    members
}

fn variants(union: &Union) -> Vec<Child<'_>> {
    let variants = union.variants.iter().enumerate().map(|(index, variant)| {
        let label = if variant.is_fallback {
            "other".to_owned()
        } else if union.selector.is_by_name() {
            literal(&variant.name)
        } else {
            index.to_string()
        };
        Child::new(format!("<{label}>"), &variant.part)
    });
    variants.collect()
}

fn constraints(part: &Part) -> Vec<String> {
    let mut facts: Vec<_> =
        part.rules.iter().filter_map(|rule| rule.fact(part.subject())).collect();
    for (comparison, end) in Interval::of(part).ends() {
        let sign = match comparison {
            Comparison::AtLeast => ">=",
            Comparison::Above => ">",
            Comparison::AtMost => "<=",
            Comparison::Below => "<",
        };
        facts.push(format!("{sign} {end}"));
    }
    let (shortest, longest) = part.length_bounds();
    facts.extend((shortest > 0).then(|| format!("length >= {shortest}")));
    facts.extend(longest.map(|longest| format!("length <= {longest}")));
    facts
}

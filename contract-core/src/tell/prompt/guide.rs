//! The field guide: a line for each value, with all that it may be.

use crate::shape::wording::allowed;
use crate::shape::{Absence, Form, Part, Rest, Selector, Shape};
use crate::text::{Language, excerpt, literal};

pub(super) fn write(shape: &Shape, language: Language) -> String {
    let mut guide = Guide { shape, language, lines: Vec::new(), explained: Vec::new() };
    guide.entry(None, shape.root(), 0);
    guide.lines.join("\n")
}

struct Guide<'a> {
    shape: &'a Shape,
    language: Language,
    lines: Vec<String>,
    /// The recursive types whose fields are listed already.
    explained: Vec<usize>,
}

/// A description may be a tenant's, so it stays on its own line.
fn one_line(text: &str) -> String {
    excerpt(&text.split_whitespace().collect::<Vec<_>>().join(" "), usize::MAX)
}

impl Guide<'_> {
    fn entry(&mut self, label: Option<&str>, part: &Part, depth: usize) {
        let value = self.shape.resolve(part);
        let mut line = allowed(self.shape, part, self.language);
        if part.marks.grounded || part.value().marks.grounded {
            line += self.language.pick(", from the source", "，须出自原文");
        }
        if let Some(description) =
            [part, part.value(), value].iter().find_map(|part| part.description.as_ref())
        {
            line = format!("{line}{}{}", self.language.pick(". ", "。"), one_line(description));
        }
        self.push(label, &line, depth);
        self.children(part, depth + usize::from(label.is_some()));
    }

    fn push(&mut self, label: Option<&str>, text: &str, depth: usize) {
        let colon = self.language.pick(": ", "：");
        self.lines.push(label.map_or_else(
            || text.to_owned(),
            |label| format!("{}- {label}{colon}{text}", "  ".repeat(depth)),
        ));
    }

    fn children(&mut self, part: &Part, depth: usize) {
        let language = self.language;
        let part = part.value();
        let placed = if let Form::Tuple(items) = &part.form { items } else { &part.leading };
        for (index, item) in placed.iter().enumerate() {
            self.entry(
                Some(&language.pick(format!("item {}", index + 1), format!("第 {} 项", index + 1))),
                item,
                depth,
            );
        }
        match &part.form {
            Form::List(item) => self.entry(Some(language.pick("each item", "每一项")), item, depth),
            Form::Object(object) => {
                for field in &object.fields {
                    let may_be_left_out = field.absence == Absence::Default;
                    let label = literal(&field.name)
                        + if may_be_left_out {
                            language.pick(" (may be left out)", "（可省略）")
                        } else {
                            ""
                        };
                    self.entry(Some(&label), &field.part, depth);
                }
                if let Rest::Entries { key, value } = &object.rest {
                    self.entry(Some(language.pick("each key", "每个键")), key, depth);
                    self.entry(Some(language.pick("each value", "每个值")), value, depth);
                }
            }
            Form::Choice(choices) => {
                for (choice, meaning) in
                    choices.iter().filter_map(|choice| Some((choice, choice.description.as_ref()?)))
                {
                    self.push(
                        Some(&one_line(&choice.value.to_string())),
                        &one_line(meaning),
                        depth,
                    );
                }
            }
            Form::Union(union) => {
                for (index, variant) in union.variants.iter().enumerate() {
                    let is_named = matches!(union.selector, Selector::Tag(_) | Selector::Key);
                    let name =
                        if is_named { literal(&variant.name) } else { (index + 1).to_string() };
                    self.entry(
                        Some(&language.pick(format!("case {name}"), format!("情形 {name}"))),
                        &variant.part,
                        depth,
                    );
                }
            }
            Form::Reference(index) if !self.explained.contains(index) => {
                self.explained.push(*index);
                self.children(self.shape.definition(*index), depth);
            }
            _ => {}
        }
    }
}

//! The messages that tell a model what to write.

mod guide;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use contract_formats::Format;
use jiff::civil::Date;

use crate::shape::{Part, Shape};
use crate::text::{Guide, Language, Passage, inert, inert_json};

/// The system and user messages for a contract. [`Guard::prompt`](crate::Guard::prompt) makes one.
///
/// ```
/// use contract_core::Guard;
///
/// let prompt = Guard::<Vec<u8>>::new().prompt().task("List the seat numbers.");
/// assert!(prompt.system().contains("an integer from 0 to 255"));
/// assert!(prompt.user("Seats 4 and 5, please.").starts_with("List the seat numbers."));
/// ```
#[derive(Debug, Clone)]
pub struct Prompt {
    shape: Shape,
    language: Language,
    today: Option<Date>,
    wording: BTreeMap<Passage, String>,
    examples: Examples,
    wrong_example: Option<(String, String)>,
    system: OnceLock<String>,
}

#[derive(Debug, Clone)]
pub(crate) enum Examples {
    MadeUp,
    /// There may be none.
    Own(Vec<OwnExample>),
}

#[derive(Clone)]
pub(crate) struct OwnExample {
    pub(crate) source: String,
    pub(crate) reply: String,
}

/// Leaves the text out, since it may hold `sensitive` values.
impl fmt::Debug for OwnExample {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("OwnExample").finish_non_exhaustive()
    }
}

impl Prompt {
    pub(crate) fn new(
        shape: Shape,
        language: Language,
        today: Option<Date>,
        examples: Examples,
    ) -> Self {
        Self {
            shape,
            language,
            today,
            examples,
            wording: BTreeMap::new(),
            wrong_example: None,
            system: OnceLock::new(),
        }
    }

    /// This prompt with the wording that was given to `other`.
    pub(crate) fn worded_as(self, other: Self) -> Self {
        Self {
            wording: other.wording,
            wrong_example: other.wrong_example,
            system: OnceLock::new(),
            ..self
        }
    }

    /// Says what to do with the source. It is short for replacing [`Passage::Task`].
    #[must_use]
    pub fn task(self, task: impl Into<String>) -> Self {
        self.wording(Passage::Task, task)
    }

    /// Replaces a passage. Empty text leaves it out.
    #[must_use]
    pub fn wording(mut self, passage: Passage, text: impl Into<String>) -> Self {
        self.wording.insert(passage, text.into());
        Self { system: OnceLock::new(), ..self }
    }

    /// Shows one reply that would be wrong, and why.
    #[must_use]
    pub fn wrong_example(self, reply: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { wrong_example: Some((reply.into(), reason.into())), system: OnceLock::new(), ..self }
    }

    /// Returns the system message, which has the rules of the format, a guide to the fields, and
    /// examples. It holds no date and no source, so it is the same on every request and a provider's
    /// prompt cache can keep it.
    pub fn system(&self) -> &str {
        self.system.get_or_init(|| self.write_system())
    }

    fn write_system(&self) -> String {
        let headed = |passage, body: &str| lines([self.text(passage), body]);
        let rules = [Passage::Instruction, Passage::Forbidden, Passage::Defaults];
        let mut sections = vec![
            lines(rules.map(|passage| self.text(passage))),
            headed(Passage::Fields, &guide::write(&self.shape, self.language)),
        ];
        let examples = match &self.examples {
            Examples::MadeUp => self.made_up_examples(),
            Examples::Own(own) => vec![(Passage::OwnExamples, own_examples(own))],
        };
        let examples = examples.into_iter().filter(|(_, body)| !body.is_empty());
        sections.extend(examples.map(|(passage, body)| headed(passage, &body)));
        if let Some((reply, reason)) = &self.wrong_example {
            let why = self.language.say(Guide::Why { reason });
            sections.push(headed(Passage::WrongExample, &format!("{reply}\n{why}")));
        }
        // JSON modes refuse a request without the word.
        if !sections.iter().any(|section| section.contains("JSON")) {
            sections.push(self.language.passage(Passage::Reminder).to_owned());
        }
        sections.retain(|section| !section.is_empty());
        sections.join("\n\n")
    }

    /// Each with the passage that heads it.
    fn made_up_examples(&self) -> Vec<(Passage, String)> {
        let full = self.shape.full_examples();
        let sparse = self.shape.valid_sparse_example().filter(|sparse| !full.contains(sparse));
        // Models write indented JSON, so they take the full example, and not the sparse one, as
        // the pattern.
        let indented: Vec<_> = full.iter().map(|example| format!("{example:#}")).collect();
        vec![
            (Passage::Example, indented.join("\n")),
            (Passage::SparseExample, sparse.map(ToString::to_string).unwrap_or_default()),
        ]
    }

    pub(crate) fn today(&self) -> Option<Date> {
        self.today
    }

    pub(crate) fn language(&self) -> Language {
        self.language
    }

    pub(crate) fn dates(&self) -> Dates {
        if self.shape.outline().trees().any(has_open_date) {
            Dates::Open
        } else if self.shape.parts().any(Part::is_date) {
            Dates::Grounded
        } else {
            Dates::None
        }
    }

    pub(crate) fn has_date_with_time(&self) -> bool {
        self.shape.parts().any(|part| part.is_date() && part.format() != Some(Format::Date))
    }

    pub(crate) fn today_line(&self, today: Date) -> String {
        self.text(Passage::Today).replace("{date}", &self.language.say(Guide::Day(today)))
    }

    /// The user message, with `notes` about the source before it.
    pub(crate) fn around(&self, source: Option<&str>, notes: &[String]) -> String {
        let notes = notes.iter().map(String::as_str).filter(|note| !note.is_empty());
        lines([
            self.text(Passage::Task),
            &notes.collect::<Vec<_>>().join("\n"),
            &source.map(delimited).unwrap_or_default(),
            self.text(Passage::Reminder),
        ])
    }

    fn text(&self, passage: Passage) -> &str {
        self.wording.get(&passage).map_or(self.language.passage(passage), String::as_str)
    }
}

/// Which dates a contract asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dates {
    None,
    /// Only ones that the source must state.
    Grounded,
    /// Some that the model may work out as it likes.
    Open,
}

fn has_open_date(part: &Part) -> bool {
    !part.marks.grounded && (part.is_date() || part.inner_parts().into_iter().any(has_open_date))
}

fn own_examples(examples: &[OwnExample]) -> String {
    let pair = |it: &OwnExample| format!("{}\n{}", delimited(&it.source), inert_json(&it.reply));
    examples.iter().map(pair).collect::<Vec<_>>().join("\n\n")
}

fn lines<const N: usize>(lines: [&str; N]) -> String {
    lines.into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

/// The source between tags whose name it does not hold after a slash, in any case or spacing.
fn delimited(source: &str) -> String {
    let squeezed: String = source
        .chars()
        .filter(|character| !character.is_whitespace())
        .flat_map(char::to_lowercase)
        .collect();
    let digits = |after: &str| {
        after
            .trim_start_matches('-')
            .bytes()
            .take_while(u8::is_ascii_digit)
            .take(20)
            .map(char::from)
            .collect()
    };
    let taken: std::collections::HashSet<String> =
        squeezed.split("/source").skip(1).map(digits).collect();
    let free = (1..=taken.len() + 1)
        .find(|number| !taken.contains(&number.to_string()))
        .filter(|_| !taken.is_empty());
    let tag = free.map_or_else(|| "source".to_owned(), |number| format!("source-{number}"));
    format!("<{tag}>\n{}\n</{tag}>", inert(source))
}

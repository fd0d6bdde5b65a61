//! The flags that verbs share.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use contract_core::{
    Conversation, Date, Dialect, Guard, Language, Locale, Shape, Source, Unit, Value,
};

use crate::output::Stop;
use crate::{input, unenforced};

#[derive(Args)]
pub(crate) struct ContractFile {
    /// The contract, as a JSON Schema
    #[arg(long, value_name = "FILE")]
    schema: PathBuf,
    #[command(flatten)]
    flags: ContractFlags,
}

/// What the command line adds to a schema.
#[derive(Args, Clone)]
pub(crate) struct ContractFlags {
    /// A value that must occur in the source, such as /total or '/lines/*/price'; may be repeated
    #[arg(long, alias = "ground", value_name = "POINTER", value_delimiter = ',')]
    grounded: Vec<String>,
    /// A value that must be next to a label in the source, such as '/total=Amount due'; repeat the
    /// flag for other values, or to allow more labels
    #[arg(long, value_name = "POINTER=LABEL", value_parser = label)]
    near: Vec<(String, String)>,
    /// The unit of a number that is a duration, such as /length=minutes; may be repeated
    #[arg(long, value_name = "POINTER=UNIT", value_parser = unit)]
    unit: Vec<(String, Unit)>,
    /// A value to mask in faults and to keep out of journals; may be repeated
    #[arg(long, value_name = "POINTER", value_delimiter = ',')]
    pub(crate) sensitive: Vec<String>,
    /// The language of prompts, faults and feedback
    #[arg(long, default_value = "en")]
    language: Tongue,
}

/// When and where the source was written.
#[derive(Args)]
pub(crate) struct Origin {
    /// The day on which the source was written, such as 2027-03-05 [default: the system's date]
    #[arg(long, value_name = "DATE", value_parser = day)]
    pub(crate) today: Option<Date>,
    /// How the source writes dates and numbers, such as en-GB or de-DE
    #[arg(long, value_name = "TAG")]
    pub(crate) locale: Option<Locale>,
}

/// How often a model may reply about one text, and at what length.
#[derive(Args)]
pub(crate) struct ReplyLimits {
    /// How many times the model may be told its faults and asked again
    #[arg(long, default_value_t = 2)]
    pub(crate) corrections: u32,
    /// The most output tokens that one reply may have
    #[arg(long, value_name = "TOKENS")]
    pub(crate) output_tokens: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Tongue {
    En,
    Zh,
}

impl From<Tongue> for Language {
    fn from(tongue: Tongue) -> Self {
        match tongue {
            Tongue::En => Self::English,
            Tongue::Zh => Self::Chinese,
        }
    }
}

pub(crate) fn dialects() -> impl TypedValueParser<Value = Dialect> {
    let names = [
        "openai",
        "anthropic",
        "gemini",
        "bailian",
        "deepseek",
        "llamacpp",
        "ollama",
        "vllm",
        "json",
    ];
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(Value::String(name)))
}

fn day(text: &str) -> Result<Date, &'static str> {
    text.parse().map_err(|_| "write a day of the calendar as year-month-day, such as 2027-03-05")
}

fn label(text: &str) -> Result<(String, String), &'static str> {
    let (pointer, label) =
        text.split_once('=').ok_or("write POINTER=LABEL, such as /total=Total")?;
    Ok((pointer.to_owned(), label.to_owned()))
}

fn unit(text: &str) -> Result<(String, Unit), String> {
    let (pointer, name) =
        text.rsplit_once('=').ok_or("write POINTER=UNIT, such as /length=minutes")?;
    let unit = serde_json::from_value(name.into())
        .map_err(|error| error.to_string().replace("variant", "unit"))?;
    Ok((pointer.to_owned(), unit))
}

impl Origin {
    pub(crate) fn source(&self, text: String) -> Source {
        self.applied_to(Source::new(text))
    }

    /// A day that is named also replaces that of a mail.
    pub(crate) fn applied_to(&self, mut source: Source) -> Source {
        if let Some(day) = self.today {
            source = source.written_on(day);
        }
        if let Some(locale) = &self.locale {
            source = source.locale(locale.clone());
        }
        source
    }

    pub(crate) fn conversation(&self, instructions: String, text: &str) -> Conversation {
        let mut chat = Conversation::new(instructions);
        if let Some(locale) = &self.locale {
            chat = chat.locale(locale.clone());
        }
        chat.user(text);
        chat
    }

    pub(crate) fn dated(&self, guard: Guard<Value>) -> Guard<Value> {
        match self.today {
            Some(day) => guard.today(day),
            None => guard,
        }
    }
}

impl ContractFile {
    pub(crate) fn grounding_flag(&self) -> Option<&'static str> {
        self.flags.grounding_flag()
    }

    pub(crate) fn language(&self) -> Language {
        self.flags.language()
    }

    pub(crate) fn shape(&self) -> Result<Shape, Stop> {
        input::shape(&self.schema)
    }

    pub(crate) fn guard(&self) -> Result<Guard<Value>, Stop> {
        Ok(self.guard_and_file()?.0)
    }

    /// With the schema as its file has it, which may be a pipe that is read only once.
    pub(crate) fn guard_and_file(&self) -> Result<(Guard<Value>, Value), Stop> {
        let file = input::json(&self.schema)?;
        Ok((self.flags.guard(input::shape_in(&file, &self.schema)?, &self.schema)?, file))
    }

    pub(crate) fn flags(&self) -> &ContractFlags {
        &self.flags
    }

    pub(crate) fn path(&self) -> &Path {
        &self.schema
    }
}

impl ContractFlags {
    /// The flag that makes values need a source, if any was given.
    pub(crate) fn grounding_flag(&self) -> Option<&'static str> {
        let flags = [("--grounded", self.grounded.is_empty()), ("--near", self.near.is_empty())];
        flags.into_iter().find(|(_, is_absent)| !is_absent).map(|(flag, _)| flag)
    }

    pub(crate) fn language(&self) -> Language {
        self.language.into()
    }

    /// Without the pointers that lead nowhere in `shape`, and somewhere in `other`.
    pub(crate) fn without_those_of(&self, other: &Shape, shape: &Shape) -> Self {
        self.keeping(|pointer| leads(pointer, shape) || !leads(pointer, other))
    }

    /// With only the pointers that lead somewhere in `shape`.
    pub(crate) fn within(&self, shape: &Shape) -> Self {
        self.keeping(|pointer| leads(pointer, shape))
    }

    /// A pointer that leads nowhere in any of `shapes`.
    pub(crate) fn stray_pointer(&self, shapes: &[Shape]) -> Option<&String> {
        let labelled = self.near.iter().map(|(pointer, _)| pointer);
        let counted = self.unit.iter().map(|(pointer, _)| pointer);
        let mut pointers =
            self.grounded.iter().chain(labelled).chain(counted).chain(&self.sensitive);
        pointers.find(|pointer| !shapes.iter().any(|shape| leads(pointer, shape)))
    }

    fn keeping(&self, stays: impl Fn(&str) -> bool) -> Self {
        let mut flags = self.clone();
        flags.grounded.retain(|pointer| stays(pointer));
        flags.near.retain(|(pointer, _)| stays(pointer));
        flags.unit.retain(|(pointer, _)| stays(pointer));
        flags.sensitive.retain(|pointer| stays(pointer));
        flags
    }

    /// An error names `schema`, the file that `shape` came from.
    pub(crate) fn guard(&self, shape: Shape, schema: &Path) -> Result<Guard<Value>, Stop> {
        unenforced::note(&shape);
        let mut guard = Guard::from_shape(shape).language(self.language());
        for pointer in &self.grounded {
            guard = guard.ground(pointer);
        }
        for (pointer, label) in &self.near {
            guard = guard.near(pointer, [label]);
        }
        for (pointer, unit) in &self.unit {
            guard = guard.unit(pointer, *unit);
        }
        for pointer in &self.sensitive {
            guard = guard.sensitive(pointer);
        }
        match guard.shape().flaws() {
            [] => Ok(guard),
            flaws => Err(input::about(schema, flaws.join("; "))),
        }
    }
}

fn leads(pointer: &str, shape: &Shape) -> bool {
    Guard::from_shape(shape.clone()).sensitive(pointer).shape().flaws().is_empty()
}

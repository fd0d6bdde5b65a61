//! `contract review`.

mod gold;
mod hiding;
mod lines;
mod page;
mod record;

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;
use contract_core::{Guard, Language, Policy, Value};

use crate::arguments::{ContractFlags, Origin};
use crate::check::gold::{Checker, Verdict};
use crate::input;
use crate::output::{self, Stop};
use hiding::Hiding;
use record::{Evidence, Note, Record, Status};

#[derive(Args)]
#[command(after_help = "Exit status: 0 the page is written, \
    2 a wrong call, or a line that could not be used.")]
pub(crate) struct Review {
    /// The contract, as a JSON Schema; it gives the editor its fields and choices
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    #[command(flatten)]
    flags: ContractFlags,
    /// Put the --sensitive values on the page all the same
    #[arg(long)]
    show_sensitive: bool,
    #[command(flatten)]
    origin: Origin,
    /// The run's input, as JSON Lines of {"source", "id"?}; not needed if the run has its sources
    #[arg(long, aliases = ["source", "texts", "input"], value_name = "FILE")]
    sources: Option<PathBuf>,
    /// Write the page to this file, and not to standard output
    #[arg(short, long, alias = "output", value_name = "FILE")]
    out: Option<PathBuf>,
    /// The verdict lines of `extract` or `eval`, or - for standard input
    #[arg(default_value = "-")]
    run: PathBuf,
    /// The same as --sources
    #[arg(value_name = "SOURCES", conflicts_with = "sources")]
    second_file: Option<PathBuf>,
}

pub(crate) fn run(review: &Review) -> Result<bool, Stop> {
    let sources = review.sources.as_deref().or(review.second_file.as_deref());
    review.refuse_clashes(sources)?;
    let guard = review.guard()?;
    let Review { flags, origin, show_sensitive, .. } = review;
    let setting =
        Setting { guard: guard.as_ref(), flags, origin, shows_sensitive: *show_sensitive };
    write(lines::read(&review.run, sources)?, &setting, review.out.as_deref())
}

/// For a run whose lines have their sources.
pub(crate) fn write_page(
    run: &Path,
    guard: &Guard<Value>,
    flags: &ContractFlags,
    origin: &Origin,
    out: &Path,
) -> Result<bool, Stop> {
    let setting = Setting { guard: Some(guard), flags, origin, shows_sensitive: false };
    write(lines::read(run, None)?, &setting, Some(out))
}

/// Whether the file is a page that this command wrote, and may write again.
pub(crate) fn is_page(path: &Path) -> bool {
    const HEAD: u64 = 1024;
    let mut head = Vec::new();
    _ = std::fs::File::open(path).and_then(|file| file.take(HEAD).read_to_end(&mut head));
    String::from_utf8_lossy(&head).contains(page::POLICY)
}

struct Setting<'a> {
    guard: Option<&'a Guard<Value>>,
    flags: &'a ContractFlags,
    origin: &'a Origin,
    shows_sensitive: bool,
}

fn write(run: lines::Run<'_>, setting: &Setting<'_>, out: Option<&Path>) -> Result<bool, Stop> {
    let lines::Run { path, mut records, unused_lines } = run;
    let Setting { guard, flags, origin, shows_sensitive } = *setting;
    if let Some(guard) = guard.filter(|_| flags.grounding_flag().is_some()) {
        find_evidence(&mut records, guard, origin, flags.language());
    }
    let schema = guard.map(|guard| guard.shape().schema().to_value());
    let is_hiding = !flags.sensitive.is_empty() && !shows_sensitive;
    if is_hiding {
        Hiding::new(&flags.sensitive, schema.as_ref(), origin).hide(&mut records)?;
    }
    records.iter_mut().for_each(gold::note_differences);

    let page = page::Page {
        name: path.file_stem().filter(|name| *name != "-").and_then(|name| name.to_str()),
        language: flags.language(),
        schema: schema.as_ref(),
        is_hiding,
        records: &records,
    };
    let html = page.html()?;
    match out {
        Some(path) if path != "-" => {
            std::fs::write(path, html + "\n").map_err(|error| input::about(path, error))?;
            let count = records.len();
            let noun = if count == 1 { "record" } else { "records" };
            output::note(format_args!("wrote {count} {noun} to {}", path.display()));
        }
        _ => _ = output::data(&html)?,
    }
    match unused_lines {
        0 => Ok(true),
        1 => Err(Stop("1 line could not be used; the page has the others".to_owned())),
        count => Err(Stop(format!("{count} lines could not be used; the page has the others"))),
    }
}

impl Review {
    fn refuse_clashes(&self, sources: Option<&Path>) -> Result<(), Stop> {
        let inputs = [Some(self.run.as_path()), sources, self.schema.as_deref()];
        if inputs.iter().flatten().filter(|path| **path == "-").count() > 1 {
            return Err(Stop("only one of the files can come from standard input".to_owned()));
        }
        let Some(out) = self.out.as_ref().and_then(|out| out.canonicalize().ok()) else {
            return Ok(());
        };
        match inputs.iter().flatten().find(|path| path.canonicalize().is_ok_and(|it| it == out)) {
            Some(path) => Err(input::about(path, "--out would overwrite this input")),
            None => Ok(()),
        }
    }

    fn guard(&self) -> Result<Option<Guard<Value>>, Stop> {
        if let Some(schema) = &self.schema {
            return self.flags.guard(input::shape(schema)?, schema).map(Some);
        }
        if let Some(flag) = self.flags.grounding_flag() {
            output::note(format_args!("note: without --schema, {flag} finds no further evidence"));
        }
        Ok(None)
    }
}

/// Gold lines have no evidence, and nor has a run that grounded nothing.
fn find_evidence(
    records: &mut [Record],
    guard: &Guard<Value>,
    origin: &Origin,
    language: Language,
) {
    let mut checker = Checker::new(guard.clone(), Policy::Strict);
    for record in records.iter_mut().filter(|it| it.evidence.is_empty()) {
        let (Some(value), Some(source)) = (&record.value, &record.source) else { continue };
        if record.status == Status::Failed {
            continue;
        }
        match checker.check(value, &record.hidden, &origin.source(source.clone())) {
            Verdict::Accepted(accepted) => {
                record.evidence = accepted.evidence().iter().map(Evidence::from).collect();
            }
            Verdict::Excused { .. } => {}
            Verdict::Rejected { violations, .. } => {
                record.notes.extend(violations.iter().map(|violation| {
                    Note::fault(violation.path().to_string(), Some(violation.message(language)))
                }));
            }
        }
    }
}

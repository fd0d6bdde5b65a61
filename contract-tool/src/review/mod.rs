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
use crate::check::gold::{Checked, Checker};
use crate::input;
use crate::output::{self, Stop};
use crate::overwrite::Target;
use crate::verdict::Evidence;
use hiding::Hiding;
use record::{Note, Record, Status};

#[derive(Args)]
#[command(after_help = "Exit status: 0 the page was written, \
    2 wrong arguments, or a line that could not be used.")]
pub(crate) struct Review {
    /// The contract, as a JSON Schema; it tells the editor which fields and choices to offer
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    #[command(flatten)]
    flags: ContractFlags,
    /// Show the --sensitive values on the page instead of hiding them
    #[arg(long)]
    show_sensitive: bool,
    #[command(flatten)]
    origin: Origin,
    /// The run's input, as JSON Lines of {"source", "id"?}; not needed if the verdict lines include
    /// their sources
    #[arg(long, value_name = "FILE")]
    sources: Option<PathBuf>,
    /// Write the page to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The verdict lines of `extract` or `eval`, or - for standard input
    #[arg(default_value = "-")]
    run: PathBuf,
}

pub(crate) fn run(review: &Review) -> Result<bool, Stop> {
    review.refuse_clashes()?;
    let guard = review.guard()?;
    let Review { flags, origin, show_sensitive, .. } = review;
    let setting =
        Setting { guard: guard.as_ref(), flags, origin, shows_sensitive: *show_sensitive };
    write(lines::read(&review.run, review.sources.as_deref())?, &setting, review.out.as_deref())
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
    String::from_utf8_lossy(&head).contains(page::GENERATOR)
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
    fn refuse_clashes(&self) -> Result<(), Stop> {
        let inputs = [Some(self.run.as_path()), self.sources.as_deref(), self.schema.as_deref()];
        input::refuse_two_from_standard_input(&inputs)?;
        let Some(path) = self.out.as_deref().filter(|out| *out != "-") else { return Ok(()) };
        let page = Target { flag: "--out", path };
        page.spare(&inputs.into_iter().flatten().collect::<Vec<_>>())?;
        page.replace_only("review page", is_page)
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
            Checked::Accepted(accepted) => {
                record.evidence = accepted.evidence().iter().map(Evidence::from).collect();
            }
            Checked::Excused { .. } => {}
            Checked::Rejected { violations, .. } => {
                record.notes.extend(violations.iter().map(|violation| {
                    Note::fault(violation.path().to_string(), Some(violation.message(language)))
                }));
            }
        }
    }
}

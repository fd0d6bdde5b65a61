//! `contract diff`.

mod accepted;
mod annotations;
mod change;
mod file;
mod listing;
mod prompt;
mod report;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use contract_core::json;

use crate::arguments::ContractFlags;
use crate::input;
use crate::output::{self, Stop};
use accepted::Undeclared;
use change::{Change, Effect, Shown};
use file::{Contract, File};
use listing::Listing;
use prompt::Prompts;
use report::{Compared, Report};

#[derive(Args)]
#[command(
    after_help = "Exit status: 0 no change of a kind that --fail-on names, 1 at least one such \
    change, 2 wrong arguments or an unusable file."
)]
pub(crate) struct Diff {
    /// The earlier JSON Schema or lock file, or - for standard input
    old: PathBuf,
    /// The later JSON Schema or lock file, or - for standard input
    new: PathBuf,
    /// Compare only this contract of a lock file
    #[arg(long, value_name = "NAME")]
    contract: Option<String>,
    /// Which changes give the exit status 1
    #[arg(long, value_name = "KIND", default_value = "breaking", value_delimiter = ',')]
    fail_on: Vec<Failing>,
    /// Assume that stored answers have only the members that the earlier schema names
    #[arg(long)]
    assume_closed: bool,
    /// Also print the lines that the prompt loses and gains
    #[arg(long)]
    show_prompt: bool,
    /// Print the report as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: ContractFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Failing {
    /// Changes that break stored answers, or may break them
    Breaking,
    /// Changes that alter the prompt, or may alter it
    Prompt,
    /// Every change
    Any,
    /// No change
    Never,
}

pub(crate) fn run(diff: &Diff) -> Result<bool, Stop> {
    if diff.old == Path::new("-") && diff.old == diff.new {
        return Err(Stop("the two files cannot both come from standard input".to_owned()));
    }
    let [old, new] = File::read_both([&diff.old, &diff.new], &diff.flags)?;
    let report = Report { contracts: diff.compare_files(&old, &new)? };
    _ = output::data(&if diff.json { report.json() } else { report.text(diff.show_prompt) })?;
    let fails = |failing: &Failing| match failing {
        Failing::Breaking => report.effect() != Effect::Passes,
        Failing::Prompt => report.may_change_prompt(),
        Failing::Any => report.changes().next().is_some(),
        Failing::Never => false,
    };
    Ok(!diff.fail_on.iter().any(fails))
}

impl Diff {
    fn compare_files(&self, old: &File, new: &File) -> Result<Vec<Compared>, Stop> {
        let wanted = self.contract.as_deref();
        let pair = match (old, new) {
            (File::Lock(old), File::Lock(new)) => return self.compare_locks(old, new),
            (File::Schema(_), File::Schema(_)) if wanted.is_some() => {
                return Err(Stop(
                    "--contract chooses from a lock file, and both are schemas".into(),
                ));
            }
            (File::Schema(old), File::Schema(new)) => (old, new),
            (File::Lock(old), File::Schema(new)) => (choose(old, wanted, new, &self.old)?, new),
            (File::Schema(old), File::Lock(new)) => (old, choose(new, wanted, old, &self.new)?),
        };
        Ok(vec![self.compare(pair.0, pair.1)?])
    }

    fn compare_locks(&self, old: &Contracts, new: &Contracts) -> Result<Vec<Compared>, Stop> {
        let mut names: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        if let Some(wanted) = &self.contract {
            if !names.contains(wanted) {
                return Err(Stop(format!("neither lock file has a contract `{wanted}`")));
            }
            names = [wanted].into();
        }
        let compare = |name: &String| {
            let change = match (old.get(name), new.get(name)) {
                (Some(old), Some(new)) => return self.compare(old, new),
                (Some(_), None) => Change::at_root(Effect::MayBreak, "the contract was removed"),
                (None, _) => Change::at_root(Effect::Passes, "the contract was added"),
            };
            Ok(Compared { name: name.clone(), changes: vec![change], ..Compared::default() })
        };
        names.into_iter().map(compare).collect()
    }

    fn compare(&self, old: &Contract, new: &Contract) -> Result<Compared, Stop> {
        let listing = |contract: &Contract, path| {
            Listing::parse(&contract.listing)
                .map_err(|error| input::about(path, format!("`{}`: {error}", contract.name)))
        };
        let (before, after) = (listing(old, &self.old)?, listing(new, &self.new)?);
        let undeclared = if self.assume_closed { Undeclared::Absent } else { Undeclared::Possible };
        let mut changes = Vec::new();
        if old.listing != new.listing {
            changes = accepted::changes(&before, &after, undeclared);
        }
        let versions = old.version.zip(new.version).filter(|(old, new)| old != new);
        if let Some((from, to)) = versions {
            let what = format!("the version changed from {from} to {to}");
            // Nothing else accounts for the new version, and a listing does not say what code does.
            changes.push(if changes.is_empty() && after.has_checks() {
                Change::at_root(Effect::MayBreak, what + ", so a check function may have changed")
            } else {
                Change::at_root(Effect::Passes, what)
            });
        }
        if old.version.is_none() && new.version.is_none() && old.name != new.name {
            let what = format!("the name changed from {} to {}", json!(old.name), json!(new.name));
            changes.push(Change { shown: Shown::Nowhere, ..Change::at_root(Effect::Passes, what) });
        }
        let mut prompt = None;
        if let (Some(old), Some(new)) = (&old.schema, &new.schema) {
            changes.extend(annotations::changes(&old.json, &new.json));
            let prompts = Prompts::of(&old.guard, &new.guard)?;
            prompts.judge(&mut changes);
            prompt = Some(prompts.difference());
        }
        changes.sort_by(|left, right| left.path.cmp(&right.path));
        let name = if new.schema.is_none() { &new.name } else { &old.name };
        Ok(Compared { name: name.clone(), changes, prompt })
    }
}

type Contracts = BTreeMap<String, Contract>;

/// The contract of a lock file that a schema is to be compared with.
fn choose<'c>(
    locked: &'c Contracts,
    wanted: Option<&str>,
    schema: &Contract,
    path: &Path,
) -> Result<&'c Contract, Stop> {
    let only = locked.values().next().filter(|_| locked.len() == 1 && wanted.is_none());
    locked.get(wanted.unwrap_or(&schema.name)).or(only).ok_or_else(|| {
        if locked.is_empty() {
            return input::about(path, "the lock file has no contract");
        }
        let names = change::listed(locked.keys());
        input::about(path, format!("choose one of its contracts with --contract: {names}"))
    })
}

//! The `contract` command. This library exists for the workspace's tests, and has no public API.

mod arguments;
mod batch;
mod check;
mod diagnostic;
mod extract;
mod input;
mod models;
mod output;
mod report;
mod signals;
mod unenforced;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Verb};
use output::Stop;

#[doc(hidden)]
pub fn main() -> ExitCode {
    match run(Arguments::parse().verb) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(Stop(message)) => {
            output::error(&message);
            ExitCode::from(signals::exit_status().unwrap_or(2))
        }
    }
}

/// Says whether everything was accepted.
fn run(verb: Verb) -> Result<bool, Stop> {
    let text = match verb {
        Verb::Check(check) => return check::run(&check),
        Verb::Extract(extract) => return extract::run(&extract),
        Verb::Report { journal } => return report::run(&journal),
        Verb::Example { contract, sparse } => {
            let shape = contract.guard()?.shape().clone();
            format!("{:#}", if sparse { shape.try_sparse_example() } else { shape.try_example() }?)
        }
        Verb::Schema { contract, unenforced: true, .. } => unenforced::listed(&contract.shape()?),
        Verb::Schema { contract, dialect: None, .. } => {
            format!("{:#}", contract.guard()?.shape().schema().as_value())
        }
        Verb::Schema { contract, dialect: Some(dialect), .. } => {
            format!("{:#}", dialect.schema(contract.guard()?.shape())?)
        }
        Verb::Prompt { contract, origin, dialect, task, source } => {
            let mut guard = contract.guard()?;
            if let Some(dialect) = dialect {
                guard = guard.dialect(dialect)?;
            }
            if let Err(error) = guard.shape().try_example() {
                output::note(format_args!("note: {error}"));
            }
            let mut prompt = guard.prompt();
            if let Some(task) = task {
                prompt = prompt.task(task);
            }
            match source {
                Some(source) => {
                    let source = origin.source(input::text(&source)?);
                    format!("{}\n\n---\n\n{}", prompt.system(), prompt.user_for(&source))
                }
                None => prompt.system().to_owned(),
            }
        }
    };
    output::data(&text).map(|_| true)
}

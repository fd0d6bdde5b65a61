//! The `contract` command. This library exists for the workspace's tests, and has no public API.

mod arguments;
mod batch;
mod call;
mod check;
mod complaints;
mod consultants;
mod decimal;
mod diagnostic;
mod diff;
mod equality;
mod eval;
mod exact;
mod examples;
mod extract;
mod feed;
mod gate;
mod input;
mod job;
mod models;
mod output;
mod overwrite;
mod pointer;
mod report;
mod review;
mod signals;
mod source_line;
mod stamp;
mod subschemas;
mod table;
mod tally;
mod unenforced;
mod values;
mod verdict;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use contract_core::Dialect;

use arguments::{ContractFile, Origin, dialects};
use examples::Examples;
use output::Stop;

/// Checks a language model's replies against a JSON Schema
#[derive(Parser)]
#[command(
    name = "contract",
    version,
    after_help = "Exit status: 0 accepted, 1 rejected, \
        2 wrong arguments, an unusable schema or a run that had to stop, 130 interrupted."
)]
struct Arguments {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
enum Verb {
    /// Check a reply, and print its clean JSON or every fault
    Check(check::Check),
    /// Print the system message, and with --source the user message
    Prompt {
        #[command(flatten)]
        contract: ContractFile,
        #[command(flatten)]
        origin: Origin,
        #[command(flatten)]
        examples: Examples,
        /// Write the prompt for the subset of JSON Schema that this provider accepts
        #[arg(long, value_parser = dialects())]
        dialect: Option<Dialect>,
        /// What to do with the source
        #[arg(long, requires = "source")]
        task: Option<String>,
        /// The text to extract from
        #[arg(long, value_name = "FILE")]
        source: Option<PathBuf>,
    },
    /// Print a valid example, or say why none was found
    Example {
        #[command(flatten)]
        contract: ContractFile,
        /// Write null and [] wherever they are allowed
        #[arg(long)]
        sparse: bool,
    },
    /// Print the schema as it is enforced, or as one provider accepts it
    Schema {
        #[command(flatten)]
        contract: ContractFile,
        /// Print the schema in the subset of JSON Schema that this provider accepts
        #[arg(long, value_parser = dialects())]
        dialect: Option<Dialect>,
        /// Print the keywords of the schema that are not enforced, as a JSON list
        #[arg(long, conflicts_with = "dialect")]
        unenforced: bool,
    },
    /// Ask a model for the answer in a text, a file, a folder or a batch
    Extract(Box<extract::Extract>),
    /// Ask a model which tools to call, and print each valid call without running it
    Call(Box<call::Call>),
    /// Score a model against known answers, and compare two runs
    Eval(Box<eval::Eval>),
    /// Write a page on which a person confirms or corrects the values of a run
    Review(review::Review),
    /// Say which changes to a schema or a lock file break stored answers or change the prompt
    Diff(diff::Diff),
    /// Show, approve and decline a gate's pending actions, and maintain its database
    Gate(gate::Gate),
    /// Sum up a journal: how often each check fired, the worst fields, tokens and advice
    Report {
        /// A journal of attempts, or - for standard input
        journal: PathBuf,
    },
}

#[doc(hidden)]
pub fn main() -> ExitCode {
    let arguments =
        Arguments::try_parse().unwrap_or_else(|error| gate::without_address(error).exit());
    match run(arguments.verb) {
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
        Verb::Extract(extract) => return extract::run(*extract),
        Verb::Call(call) => return call::run(&call),
        Verb::Eval(eval) => return eval::run(*eval),
        Verb::Review(review) => return review::run(&review),
        Verb::Diff(diff) => return diff::run(&diff),
        Verb::Gate(gate) => return gate::run(gate),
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
        Verb::Prompt { contract, origin, examples, dialect, task, source } => {
            let mut guard = examples.add_to(contract.guard()?, &origin)?;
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

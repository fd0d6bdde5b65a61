//! `contract extract`.

mod digest;
mod documents;
mod inputs;
mod many;
mod ocr;
mod results;
mod resume;
mod shard;
mod sheet;
mod single;

use std::path::PathBuf;

use clap::Args;

use crate::job::Job;
use crate::output::Stop;
use documents::DocumentFlags;
use inputs::Inputs;
use many::BatchFlags;

#[derive(Args)]
pub(crate) struct Extract {
    /// Read JSON Lines of {"source", "id"?}, and print a verdict line for each; a .jsonl file implies it
    #[arg(long)]
    batch: bool,
    /// Print one text's verdict as a line of JSON, with its doubts and any draft
    #[arg(long)]
    json: bool,
    /// Texts, PDFs, mail, web pages, Word files, pictures, spreadsheets or folders of them, or - for
    /// standard input [default: -]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    job: Job,
    #[command(flatten)]
    documents: DocumentFlags,
    #[command(flatten)]
    run: BatchFlags,
}

pub(crate) fn run(mut extract: Extract) -> Result<bool, Stop> {
    let Extract { batch, json, inputs, job, documents, run } = &mut extract;
    inputs.splice(..0, job.models.release_input());
    if inputs.is_empty() {
        inputs.push("-".into());
    }
    let lone = match &inputs[..] {
        [path] if !*batch && !run.is_wanted() && !documents.holds_many(path) => Some(path),
        _ => None,
    };
    let (guard, schema) = job.contract.guard_and_file()?;
    let transcriber = documents.transcriber(&job.models)?;
    let adapt = |client| {
        let client = run.checkpointed(client);
        if let Some(transcriber) = transcriber { client.transcriber(transcriber) } else { client }
    };
    let inputs = Inputs { paths: inputs, are_lines: *batch, documents };
    job.run_with(guard, adapt, |worker| match lone {
        Some(path) => single::run(worker, documents, path, *json),
        None => many::run(worker, &inputs, run, &schema),
    })
}

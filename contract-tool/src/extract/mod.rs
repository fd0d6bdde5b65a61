//! `contract extract`.

mod csv;
mod destination;
mod digest;
mod documents;
mod inputs;
mod intake;
mod many;
mod no_text;
mod ocr;
mod restamp;
mod results;
mod resume;
mod shard;
mod single;
mod stamper;

use std::path::PathBuf;

use clap::Args;

use crate::job::Job;
use crate::output::Stop;
use destination::BatchFlags;
use documents::DocumentFlags;
use inputs::Inputs;

#[derive(Args)]
pub(crate) struct Extract {
    /// Read the input as JSON Lines of {"source", "id"?}, and print a verdict line for each; not
    /// needed for a .jsonl file
    #[arg(long)]
    batch: bool,
    /// For one text, print the verdict as a line of JSON, with its doubts and any draft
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
    flags: BatchFlags,
}

pub(crate) fn run(mut extract: Extract) -> Result<bool, Stop> {
    extract.inputs.splice(..0, extract.job.consultants.release_input());
    if extract.inputs.is_empty() {
        extract.inputs.push("-".into());
    }
    // The thread that reads the inputs may outlive this call.
    let extract = &*Box::leak(Box::new(extract));
    let Extract { job, documents, flags, .. } = extract;
    let (guard, schema) = job.contract.guard_and_file()?;
    flags.check(&[&extract.inputs[..], &job.files(), &documents.files()].concat())?;
    let transcriber = documents.transcriber(&job.models)?;
    let adapt = |client: contract_client::Client| {
        if let Some(transcriber) = transcriber { client.transcriber(transcriber) } else { client }
    };
    job.run_with(guard, adapt, |worker| match &extract.inputs[..] {
        [path] if !extract.batch && !flags.ask_for_batch() && !documents.holds_many(path) => {
            single::run(worker, documents, path, extract.json)
        }
        _ => many::run(worker, extract, &schema),
    })
}

impl Extract {
    fn inputs(&self) -> Inputs<'_> {
        Inputs { paths: &self.inputs, are_lines: self.batch, documents: &self.documents }
    }
}

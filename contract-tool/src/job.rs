//! The flags that `extract` and `eval` share, and the client and extractor that they describe.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use clap::Args;
use contract_client::Client;
use contract_core::telemetry::Journal;
use contract_core::{DoubtReason, Extractor, Guard, Value};

use crate::arguments::{ContractFile, Origin, ReplyLimits};
use crate::consultants::Consultants;
use crate::examples::Examples;
use crate::models::Models;
use crate::output::Stop;
use crate::{input, stamp, values};

#[derive(Args)]
pub(crate) struct Job {
    #[command(flatten)]
    pub(crate) contract: ContractFile,
    #[command(flatten)]
    pub(crate) origin: Origin,
    /// What to do with each text
    #[arg(long)]
    task: Option<String>,
    #[command(flatten)]
    examples: Examples,
    /// Read a long text in overlapping chunks of about this many characters, and merge their
    /// answers
    #[arg(long, value_name = "CHARS", value_parser = chunk_size)]
    chunk: Option<usize>,
    /// How many calls to the model run at once
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..))]
    concurrency: u16,
    #[command(flatten)]
    limits: ReplyLimits,
    /// Append each attempt to this journal
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Doubt a value if one of its tokens had a lower probability than this; 0 turns that doubt off
    /// [default: 0.8 for an enum or a boolean, and 0.4 for other values]
    #[arg(long, value_name = "SHARE", value_parser = values::share, help_heading = "Doubts")]
    least_probability: Option<f64>,
    /// Reject an answer that has any doubt; with a list, as in --reject-doubts=ambiguous,omitted,
    /// only the listed doubts reject it
    #[arg(long, value_name = "REASONS", value_parser = reason, value_delimiter = ',', num_args = 0..=1, require_equals = true, help_heading = "Doubts")]
    reject_doubts: Option<Vec<DoubtReason>>,
    #[command(flatten)]
    pub(crate) consultants: Consultants,
    #[command(flatten)]
    pub(crate) models: Models,
}

/// A job that is ready to run.
pub(crate) struct Worker<'a> {
    pub(crate) job: &'a Job,
    pub(crate) client: Client,
    pub(crate) extractor: Extractor<Value>,
}

fn chunk_size(text: &str) -> Result<usize, String> {
    const FEWEST: usize = 20;
    let size = text.trim().parse().ok().filter(|size| *size >= FEWEST);
    size.ok_or_else(|| format!("write a count of characters from {FEWEST} up, such as 4000"))
}

fn reason(name: &str) -> Result<DoubtReason, String> {
    serde_json::from_value(name.trim().into())
        .map_err(|error| error.to_string().replace("variant", "reason"))
}

impl Job {
    pub(crate) fn run<R>(
        &self,
        guard: Guard<Value>,
        work: impl FnOnce(&Worker<'_>) -> Result<R, Stop>,
    ) -> Result<R, Stop> {
        self.run_with(guard, |client| client, work)
    }

    pub(crate) fn has_chunks(&self) -> bool {
        self.chunk.is_some()
    }

    /// Whether a run can go on after an outage.
    pub(crate) fn has_other_models(&self) -> bool {
        self.models.has_fallback() || self.consultants.are_asked()
    }

    /// Each value has one spelling, since results are stored with them.
    pub(crate) fn flags_of_acceptance(&self) -> stamp::Flags {
        let Origin { today, locale } = &self.origin;
        let tag = locale.as_ref().map(|it| it.to_string().to_lowercase().replace('_', "-"));
        let reasons = self.reject_doubts.as_ref().map(|reasons| {
            let names: BTreeSet<_> = reasons.iter().map(|reason| reason.as_str()).collect();
            Vec::from_iter(names).join(",")
        });
        // These two only add or remove doubts, unless those reject the answer.
        let probability = self.least_probability.filter(|_| reasons.is_some());
        let has_second_opinion = reasons.is_some() && self.consultants.wants_second_opinion();
        let flags = [
            ("locale", tag),
            ("today", today.map(|day| day.to_string())),
            ("reject-doubts", reasons),
            ("least-probability", probability.map(|share| share.to_string())),
            ("second-opinion", has_second_opinion.then(String::new)),
        ];
        flags.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
    }

    /// Those that its flags name.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let files = [Some(self.contract.path()), self.journal.as_deref(), self.examples.path()];
        files.into_iter().chain([self.models.recording()]).flatten().map(Path::to_owned).collect()
    }

    pub(crate) fn run_with<R>(
        &self,
        mut guard: Guard<Value>,
        adapt: impl FnOnce(Client) -> Client,
        work: impl FnOnce(&Worker<'_>) -> Result<R, Stop>,
    ) -> Result<R, Stop> {
        guard = self.examples.add_to(guard, &self.origin)?;
        let client = self.consultants.add_to(self.models.client()?, &self.models)?;
        let client = adapt(client.concurrency(self.concurrency.into()));
        let journal = self.journal.as_deref().map(open_journal).transpose()?;
        if let Some(journal) = &journal {
            guard = guard.observer(journal.clone());
        }
        let outcome = work(&Worker { job: self, client, extractor: self.extractor(guard) });
        close_journal(self.journal.as_deref(), journal)?;
        outcome
    }

    fn extractor(&self, mut guard: Guard<Value>) -> Extractor<Value> {
        if let Some(probability) = self.least_probability {
            guard = guard.least_probability(probability);
        }
        if let Some(reasons) = self.reject_doubts.clone() {
            guard = guard.reject_doubts(move |doubt| {
                reasons.is_empty() || reasons.contains(&doubt.reason())
            });
        }
        let mut extractor = Extractor::new(guard).corrections(self.limits.corrections);
        if let Some(task) = &self.task {
            extractor = extractor.task(task);
        }
        if let Some(tokens) = self.limits.output_tokens {
            extractor = extractor.output_tokens(tokens, tokens);
        }
        if let Some(characters) = self.chunk {
            extractor = extractor.chunks(characters);
        }
        if self.consultants.wants_second_opinion() {
            extractor = extractor.second_opinion();
        }
        extractor
    }
}

pub(crate) fn open_journal(path: &Path) -> Result<Journal, Stop> {
    let file = File::options().create(true).append(true).open(path);
    file.map(Journal::new).map_err(|error| input::about(path, error))
}

/// Reports a write that failed while the work went on.
pub(crate) fn close_journal(path: Option<&Path>, journal: Option<Journal>) -> Result<(), Stop> {
    match path.zip(journal.and_then(|journal| journal.take_error())) {
        Some((path, error)) => Err(input::about(path, error)),
        None => Ok(()),
    }
}

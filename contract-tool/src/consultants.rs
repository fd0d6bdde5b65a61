//! The flags that name the models which are asked about an answer that is already there.

use std::path::{Path, PathBuf};

use clap::Args;
use contract_client::Client;

use crate::models::Models;
use crate::output::Stop;

#[derive(Args)]
pub(crate) struct Consultants {
    /// Ask the same model again in another way, or ask MODEL, and doubt each value that differs;
    /// write MODEL as for --fallback
    #[arg(long, value_name = "MODEL", num_args = 0..=1, default_missing_value = "", help_heading = "Doubts")]
    second_opinion: Option<String>,
    /// Ask this stronger model about the fields that have a doubt or a fault; write MODEL as for
    /// --fallback
    #[arg(long, value_name = "MODEL", help_heading = "Doubts")]
    escalate: Option<String>,
}

impl Consultants {
    pub(crate) fn add_to(&self, mut client: Client, models: &Models) -> Result<Client, Stop> {
        if let Some(words) = self.second_opinion.as_ref().filter(|words| !words.is_empty()) {
            client = client.second_opinion(models.other("--second-opinion", words)?);
        }
        if let Some(words) = &self.escalate {
            client = client.escalate(models.other("--escalate", words)?);
        }
        Ok(client)
    }

    /// In `--second-opinion texts.jsonl`, the flag has taken the name of the input. This gives it back.
    pub(crate) fn release_input(&mut self) -> Option<PathBuf> {
        let words = self.second_opinion.as_mut()?;
        let is_model = words.split_whitespace().next().is_none_or(|name| Client::new(name).is_ok());
        let is_file = words == "-" || Path::new(words).exists();
        (is_file && !is_model).then(|| std::mem::take(words).into())
    }

    pub(crate) fn wants_second_opinion(&self) -> bool {
        self.second_opinion.is_some()
    }

    pub(crate) fn are_asked(&self) -> bool {
        self.second_opinion.is_some() || self.escalate.is_some()
    }
}

//! The user's own examples for the prompt.

use std::path::{Path, PathBuf};

use clap::Args;
use contract_core::{Guard, Value};

use crate::arguments::Origin;
use crate::input;
use crate::output::Stop;
use crate::source_line::GoldLine;

#[derive(Args)]
pub(crate) struct Examples {
    /// Examples to show the model, as JSON Lines of {"source", "gold"}; each gold answer must
    /// satisfy the contract
    #[arg(long, value_name = "FILE")]
    examples: Option<PathBuf>,
}

impl Examples {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.examples.as_deref()
    }

    pub(crate) fn add_to(
        &self,
        guard: Guard<Value>,
        origin: &Origin,
    ) -> Result<Guard<Value>, Stop> {
        let Some(path) = &self.examples else { return Ok(guard) };
        let mut lines = Vec::new();
        input::each_line(path, |number, line| {
            lines.push((number, line.and_then(|line| GoldLine::read(line, number))));
        })?;
        if lines.is_empty() {
            return Err(input::about(path, "there is no example in it"));
        }
        lines.into_iter().try_fold(guard, |guard, (number, example)| {
            let added = example.and_then(|GoldLine { source, gold, unscored, .. }| {
                if !unscored.is_empty() {
                    return Err("it has unscored values, which are hidden or not confirmed".into());
                }
                guard.example(origin.source(source), &gold.to_string()).map_err(|it| it.to_string())
            });
            added.map_err(|trouble| input::about_line(path, number, trouble))
        })
    }
}

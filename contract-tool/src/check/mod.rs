//! `contract check`.

mod batch;
pub(crate) mod gold;

use std::path::PathBuf;

use clap::Args;
use contract_core::{Finish, Policy, Reply};

use crate::arguments::{ContractFile, Origin};
use crate::output::{self, Stop};
use crate::{diagnostic, input, verdict};

#[derive(Args)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(crate) struct Check {
    #[command(flatten)]
    contract: ContractFile,
    #[command(flatten)]
    origin: Origin,
    /// Allow no cleanup or repair
    #[arg(long, conflicts_with = "coerce")]
    strict: bool,
    /// Allow lossless conversions, such as "7" to 7
    #[arg(long)]
    coerce: bool,
    /// The text that grounded values must occur in
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
    /// Why the model stopped, if you know
    #[arg(long, value_parser = ["stop", "length"])]
    finish: Option<String>,
    /// Print the verdict as one line of JSON
    #[arg(long)]
    json: bool,
    /// Check many known answers: read JSON Lines of {"source", "gold", "id"?}, and print a verdict
    /// line for each; not needed for a .jsonl file of such lines
    #[arg(long, conflicts_with_all = ["source", "finish"])]
    batch: bool,
    /// The model's reply or the batch, or - for standard input
    #[arg(default_value = "-")]
    reply: PathBuf,
}

pub(crate) fn run(check: &Check) -> Result<bool, Stop> {
    let policy = match (check.strict, check.coerce) {
        (true, _) => Policy::Strict,
        (_, true) => Policy::Coerce,
        _ => Policy::Repair,
    };
    let guard = check.contract.guard()?.policy(policy);
    let is_about_one_reply = check.source.is_some() || check.finish.is_some();
    if check.batch || (!is_about_one_reply && batch::is_implied(&check.reply, guard.shape())) {
        let checker = gold::Checker::new(guard, policy);
        return batch::run(&check.reply, checker, &check.origin, check.contract.language());
    }
    match (&check.source, check.contract.grounding_flag()) {
        (None, Some(flag)) => {
            return Err(Stop(format!(
                "{flag} needs --source, the text that the values must occur in"
            )));
        }
        (Some(source), _) if source == "-" && check.reply == *source => {
            return Err(Stop(
                "the source and the reply cannot both come from standard input".to_owned(),
            ));
        }
        (Some(_), None) => output::note(
            "note: no value is marked with --grounded, so none has to occur in the source",
        ),
        _ => {}
    }
    let source =
        check.source.as_deref().map(input::text).transpose()?.map(|text| check.origin.source(text));
    let finish = match check.finish.as_deref() {
        Some("stop") => Finish::Stop,
        Some(_) => Finish::Length,
        None => Finish::Unknown,
    };
    let reply = Reply::new(input::text(&check.reply)?).finish(finish);
    let verdict = match &source {
        Some(source) => guard.check_against(reply, source),
        None => guard.check(reply),
    };
    match &verdict {
        Ok(accepted) if check.json => {
            let line = verdict::Line::of_accepted(None, accepted, check.contract.language());
            _ = output::data(&line.finish())?;
        }
        Ok(accepted) => {
            let kinds: std::collections::BTreeSet<_> =
                accepted.repairs().iter().map(|repair| repair.kind().as_str()).collect();
            if !kinds.is_empty() {
                output::note(format_args!("repaired: {}", Vec::from_iter(kinds).join(", ")));
            }
            diagnostic::show_doubts(accepted.doubts(), check.contract.language());
            _ = output::data(&accepted.json_text())?;
        }
        Err(rejection) if check.json => {
            let line = verdict::Line::of_rejected(
                None,
                rejection.kind(),
                rejection.violations(),
                Some(&rejection.feedback()),
                check.contract.language(),
            );
            _ = output::data(&line.finish())?;
        }
        Err(rejection) => diagnostic::show(
            rejection,
            &input::name(&check.reply),
            check.contract.language(),
            guard.shape().has_sensitive_values(),
        ),
    }
    Ok(verdict.is_ok())
}

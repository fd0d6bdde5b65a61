//! `contract check`.

use contract_core::{Finish, Policy, Reply};

use crate::arguments::Check;
use crate::output::{self, Stop};
use crate::{diagnostic, input};

pub(crate) fn run(check: &Check) -> Result<bool, Stop> {
    let policy = match (check.strict, check.coerce) {
        (true, _) => Policy::Strict,
        (_, true) => Policy::Coerce,
        _ => Policy::Repair,
    };
    let guard = check.contract.guard()?.policy(policy);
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
        Ok(accepted) if check.json => _ = output::data(&output::accepted_line(None, accepted))?,
        Ok(accepted) => {
            let kinds: std::collections::BTreeSet<_> =
                accepted.repairs().iter().map(|repair| repair.kind().as_str()).collect();
            if !kinds.is_empty() {
                output::note(format_args!("repaired: {}", Vec::from_iter(kinds).join(", ")));
            }
            _ = output::data(&accepted.json_text())?;
        }
        Err(rejection) if check.json => {
            _ = output::data(&output::rejected_members(rejection).to_string())?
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

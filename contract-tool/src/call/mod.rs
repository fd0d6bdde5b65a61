//! `contract call`.

mod harvest;
mod tools;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::Args;
use contract_client::Client;
use contract_core::{
    Conversation, Failure, FailureKind, Guard, Model, Tool, ToolChoice, Toolbox, Turn, Value,
};

use crate::arguments::{ContractFlags, Origin, ReplyLimits};
use crate::job::{close_journal, open_journal};
use crate::models::Models;
use crate::output::{self, Stop};
use crate::{diagnostic, input};
use harvest::Harvest;

#[derive(Args)]
pub(crate) struct Call {
    /// The result of an MCP server's tools/list, as JSON
    #[arg(long, value_name = "FILE")]
    tools: PathBuf,
    /// What the user asks: a file, - for standard input, or a sentence in quotes [default: -]
    text: Option<PathBuf>,
    /// The instructions for the model
    #[arg(long)]
    task: Option<String>,
    /// Require the model to call a tool, or with =TOOL to call that tool
    #[arg(long, value_name = "TOOL", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    require: Option<String>,
    #[command(flatten)]
    limits: ReplyLimits,
    /// Append the result of checking each call to this journal
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    #[command(flatten)]
    flags: ContractFlags,
    #[command(flatten)]
    origin: Origin,
    #[command(flatten)]
    models: Models,
}

/// How the exchange with the model ended.
enum Ending {
    /// A reply had only valid calls. No tool runs, so there is nothing to tell the model.
    ValidCalls,
    Words(String),
    Failed(Failure),
}

pub(crate) fn run(call: &Call) -> Result<bool, Stop> {
    let mut guards = tools::guards(&call.tools, &call.flags)?;
    let journal = call.journal.as_deref().map(open_journal).transpose()?;
    if let Some(journal) = &journal {
        guards = guards.into_iter().map(|guard| guard.observer(journal.clone())).collect();
    }
    let is_masked = guards.iter().any(|guard| guard.shape().has_sensitive_values());
    let (mut chat, client) = (call.conversation()?, call.models.client()?);
    let harvest = Mutex::new(Harvest::default());
    let ending = ask(&client, &mut chat, &call.toolbox(guards, &harvest), &harvest)?;
    if let Some(outage) = client.last_outage().filter(|_| call.models.has_fallback()) {
        output::outage(&outage);
    }
    if call.models.wants_account() {
        output::note(format_args!("used {}", client.spent()));
    }
    let (harvest, language) =
        (harvest.into_inner().unwrap_or_else(PoisonError::into_inner), call.flags.language());
    harvest.print_calls(language)?;
    for (tool, rejection) in harvest.faults() {
        let of_tool = if tool.is_empty() { String::new() } else { format!(" of `{tool}`") };
        output::note(output::one_line(&format!("a call{of_tool} is not valid:")));
        diagnostic::show(rejection, "its arguments", language, is_masked);
    }
    close_journal(call.journal.as_deref(), journal)?;
    match ending {
        Ending::Failed(failure)
            if matches!(failure.kind(), FailureKind::Transport | FailureKind::Setup) =>
        {
            return Err(Stop(failure.to_string()));
        }
        Ending::Failed(failure) => {
            output::note(format_args!("failed ({}): {failure}", failure.kind()));
            return Ok(false);
        }
        Ending::Words(_) if is_masked => output::note("the model answered in words"),
        Ending::Words(words) => output::note(format_args!("the model answered in words: {words}")),
        Ending::ValidCalls => {}
    }
    Ok(harvest.faults().is_empty())
}

fn ask(
    mut client: &Client,
    chat: &mut Conversation,
    tools: &Toolbox<'_>,
    harvest: &Mutex<Harvest>,
) -> Result<Ending, Stop> {
    let lineup = client.tool_lineup().map_err(|error| Stop(Failure::setup(error).to_string()))?;
    let mut turn = chat.start(tools, lineup.unwrap_or_default());
    loop {
        let request = turn.next_request();
        if Harvest::of(harvest).close_reply() {
            return Ok(Ending::ValidCalls);
        }
        let Some(request) = request else {
            let words = |turn: Turn| Ending::Words(turn.text().to_owned());
            return Ok(turn.finish().map_or_else(Ending::Failed, words));
        };
        turn.receive(client.complete(request));
    }
}

impl Call {
    fn conversation(&self) -> Result<Conversation, Stop> {
        let path = self.text.as_deref().unwrap_or(Path::new("-"));
        let text =
            sentence(path).map_or_else(|| input::text(path), |words| Ok(words.to_owned()))?;
        if text.trim().is_empty() {
            return Err(input::about(path, "there is no request in it"));
        }
        Ok(self.origin.conversation(self.task.clone().unwrap_or_default(), text.trim()))
    }

    fn toolbox<'a>(&self, guards: Vec<Guard<Value>>, harvest: &'a Mutex<Harvest>) -> Toolbox<'a> {
        let choice = match self.require.as_deref() {
            None => ToolChoice::Auto,
            Some("") => ToolChoice::Required,
            Some(name) => ToolChoice::Named(name.to_owned()),
        };
        // The corrections alone bound the steps, since a reply without a fault is the last.
        let mut toolbox =
            Toolbox::new().choice(choice).corrections(self.limits.corrections).steps(u32::MAX);
        if let Some(tokens) = self.limits.output_tokens {
            toolbox = toolbox.output_tokens(tokens, tokens);
        }
        for guard in guards {
            let name = guard.shape().name().to_owned();
            toolbox = toolbox.with(Tool::new(self.origin.dated(guard), move |arguments| {
                Harvest::of(harvest).add_call(&name, arguments);
                async { Ok::<_, String>("The call is accepted. Do not make it again.") }
            }));
        }
        toolbox.watch(|call, rejection| {
            if let Some(rejection) = rejection {
                Harvest::of(harvest).add_fault(call.name(), rejection);
            }
        })
    }
}

/// The argument itself, if it is words and cannot be the mistyped name of a file.
fn sentence(argument: &Path) -> Option<&str> {
    let is_of_text = |ending: &str| ["txt", "text", "md", "json", "jsonl", "eml"].contains(&ending);
    let words = argument.to_str()?;
    let ends_as_file = words.rsplit_once('.').is_some_and(|(_, it)| is_of_text(&it.to_lowercase()));
    let has_words = words.contains(' ') || !words.is_ascii();
    (has_words && !ends_as_file && !argument.exists()).then_some(words)
}

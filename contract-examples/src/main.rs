//! Shows a contract at work, or replays a file of model replies.

use std::io::{self, Write};
use std::process::ExitCode;

use contract_core::telemetry::Statistics;
use contract_core::{Contract, Value};
use contract_examples::contracts::Ticket;
use contract_examples::json_lines::{self, Line};
use contract_examples::replay::{REAL_REPLIES, replay};

const USAGE: &str = r#"Usage: contract-examples [[--json] FILE]

With no argument, shows a contract at work. FILE (- for standard input) is a journal, or has lines of
  {"id", "contract", "reply", "finish": "stop" | "length", "source"?}
--json prints one verdict as JSON for each line."#;

#[derive(Clone, Copy, PartialEq)]
enum Print {
    Totals,
    Verdicts,
    Json,
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|argument| argument.to_string_lossy().into_owned())
        .collect();
    let out = &mut io::stdout().lock();
    let (path, outcome) = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => ("", tour(out)),
        ["-h" | "--help"] => ("", writeln!(out, "{USAGE}").map(|()| true)),
        ["--json", path] | [path, "--json"] => {
            (path, json_lines::open(path).and_then(|lines| replay_all(lines, Print::Json, out)))
        }
        [path] if !path.starts_with("--") => {
            (path, json_lines::open(path).and_then(|lines| replay_all(lines, Print::Verdicts, out)))
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(all_read) => ExitCode::from(u8::from(!all_read)),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {path}: {error}");
            ExitCode::from(2)
        }
    }
}

fn tour(out: &mut impl Write) -> io::Result<bool> {
    writeln!(out, "== The schema of `Ticket`\n{:#}\n", Ticket::schema().as_value())?;
    writeln!(out, "== Its example\n{}\n", Ticket::example())?;
    let replies = [
        r#"{"title": "Fix the login page", "priority": "urgent", "due": "next Friday"}"#,
        "Sure! Here it is:\n```json\n{'title': 'Fix the login page', \
         priority: \"high\", \"due_date\": \"2027-03-12\",}\n```",
    ];
    for reply in replies {
        writeln!(out, "== The model replies\n{reply}\n")?;
        match Ticket::from_reply(reply) {
            Err(rejection) => writeln!(
                out,
                "== Rejected ({}), with this feedback\n{}\n",
                rejection.kind(),
                rejection.feedback()
            )?,
            Ok(ticket) => {
                writeln!(out, "== Accepted\n{:?}", *ticket)?;
                ticket.repairs().iter().try_for_each(|repair| writeln!(out, "  {repair}"))?;
            }
        }
    }
    writeln!(out, "\n== Real replies of small models to naive prompts")?;
    replay_all(json_lines::lines(REAL_REPLIES.as_bytes()), Print::Totals, out)
}

/// Says whether every line could be read.
fn replay_all(
    lines: impl Iterator<Item = io::Result<Line>>,
    print: Print,
    out: &mut impl Write,
) -> io::Result<bool> {
    let (statistics, mut all_read) = (Statistics::new(), true);
    for line in lines {
        let Line { number, text } = line?;
        let text = text.map_err(|error| error.to_string());
        match (text.and_then(|text| replay(&text, number, &statistics)), print) {
            (Ok(_), Print::Totals) => {}
            (Ok(verdict), Print::Verdicts) => writeln!(out, "{}", describe(&verdict))?,
            (Ok(verdict), Print::Json) => writeln!(out, "{verdict}")?,
            (Err(error), _) => {
                eprintln!("error: line {number}: {error}");
                all_read = false;
            }
        }
    }
    match print {
        Print::Json => {}
        Print::Totals => writeln!(out, "{}", statistics.report())?,
        Print::Verdicts => writeln!(out, "\n{}", statistics.report())?,
    }
    Ok(all_read)
}

fn describe(verdict: &Value) -> String {
    let words = |list: &Value| {
        list.as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect::<Vec<_>>()
            .join(" ")
    };
    let outcome = match (verdict["rejected"].as_str(), verdict["recorded"]["layer"].as_str()) {
        (Some(kind), _) => format!("rejected ({kind}) {}", words(&verdict["paths"])),
        (None, Some(layer)) => format!("recorded as settled by {layer}"),
        (None, None) => format!("accepted {}", words(&verdict["repairs"])),
    };
    let id = verdict["id"].as_str().map_or_else(|| verdict["id"].to_string(), str::to_owned);
    format!("{id}: {}", outcome.trim_end()).escape_debug().to_string()
}

//! `contract diff`.

mod locks;
mod schemas;
mod soundness;

use contract_core::Value;

use super::Outcome;
use super::folder::Folder;

fn diff(old: &Value, new: &Value, flags: &str) -> Outcome {
    let folder = Folder::new().with("old", old.to_string()).with("new", new.to_string());
    folder.run(format!("diff old new {flags}").trim_end(), "")
}

/// Each change as its path and its effect, with a `+` if it changes the prompt.
#[track_caller]
fn changes(old: &Value, new: &Value, flags: &str) -> String {
    let outcome = diff(old, new, &format!("--json {flags}"));
    let report: Value = outcome.data.parse().expect(&outcome.notes);
    assert_eq!(outcome.status, i32::from(report["effect"] != "passes"));
    assert_eq!(outcome.data.lines().count(), 1);
    let brief = |change: &Value| {
        let effect = change["effect"].as_str().unwrap().replace("may_break", "may");
        let prompt = if change["changes_prompt"] == true { "+" } else { "" };
        format!("{} {effect}{prompt}", change["path"].as_str().unwrap()).trim().to_owned()
    };
    report["changes"].as_array().unwrap().iter().map(brief).collect::<Vec<_>>().join(", ")
}

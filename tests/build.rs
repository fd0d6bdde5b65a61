//! Takes the Rust program out of each recipe, so that the tests run the very text of the page.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

/// Each recipe that has a Rust program, and the function at which that starts.
const PROGRAMS: [(&str, &str); 5] = [
    ("README.md", "main"),
    ("docs/recipes/task.md", "main"),
    ("docs/recipes/refund.md", "main"),
    ("docs/recipes/own-client.md", "main"),
    ("docs/recipes/replay.md", "reads_a_booking"),
];
const OLLAMA: &str = "\"http://localhost:11434";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut modules, mut arms) = (String::new(), String::new());
    for (index, (page, start)) in PROGRAMS.into_iter().enumerate() {
        println!("cargo::rerun-if-changed=../{page}");
        let program = first_program(&fs::read_to_string(Path::new("..").join(page))?)
            .ok_or_else(|| format!("{page} has no Rust program"))?;
        // A client with no address would call whatever listens on Ollama's own port.
        if program.contains("Client::new(\"") && !program.contains(OLLAMA) {
            return Err(format!("{page} must name the address of its server").into());
        }
        let program = program.replace("#[test]\n", "");
        let program = with_mock_address(&program);
        writeln!(
            modules,
            "mod recipe_{index} {{\n{program}\npub fn run() -> std::process::ExitCode {{ \
             crate::status_of({start}) }}\n}}"
        )?;
        writeln!(arms, "{page:?} => Some(recipe_{index}::run()),")?;
    }
    let run = format!(
        "fn run(page: &str) -> Option<std::process::ExitCode> {{ match page {{\n{arms}_ => None }} }}"
    );
    fs::write(Path::new(&env::var("OUT_DIR")?).join("recipes.rs"), modules + &run)?;
    Ok(())
}

fn first_program(page: &str) -> Option<String> {
    let (_, rest) = page.split_once("```rust\n")?;
    Some(rest.split_once("\n```")?.0.to_owned())
}

/// Turns the literal `"http://localhost:11434/path"` into `crate::mock("/path")`.
fn with_mock_address(program: &str) -> String {
    let Some((before, rest)) = program.split_once(OLLAMA) else { return program.to_owned() };
    let (path, after) = rest.split_once('"').unwrap_or((rest, ""));
    format!("{before}crate::mock({path:?}){}", with_mock_address(after))
}

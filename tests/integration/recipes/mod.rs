//! The README's first example and each recipe, followed as a reader would follow them.

mod ollama;
mod page;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use self::page::{Page, Step, fits};
use crate::providers::server::Server;
use crate::support::file;

/// An empty folder in which `cargo` starts the page's program, and `contract` asks the mock.
struct Terminal {
    folder: tempfile::TempDir,
    page: Page,
    server: Server,
}

const CARGO: &str = r#"#!/bin/sh
while [ $# -gt 0 ] && [ "$1" != -- ]; do shift; done
[ $# -eq 0 ] || shift
exec "$RECIPE_PROGRAM" "$@"
"#;

const CONTRACT: &str = r#"#!/bin/sh
case " $* " in
  *" --model "*) exec "$RECIPE_COMMAND" "$@" --base-url "$RECIPE_SERVER" ;;
  *) exec "$RECIPE_COMMAND" "$@" ;;
esac
"#;

impl Terminal {
    fn at(path: &'static str) -> Self {
        let page = Page::read(path);
        let terminal =
            Self { folder: tempfile::tempdir().unwrap(), server: ollama::for_page(path), page };
        for (name, script) in [(".bin/cargo", CARGO), (".bin/contract", CONTRACT)] {
            terminal.save(name, script);
            let executable = fs::Permissions::from_mode(0o755);
            fs::set_permissions(terminal.folder.path().join(name), executable).unwrap();
        }
        for (name, content) in terminal.page.files() {
            terminal.save(name, content);
        }
        terminal
    }

    fn save(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// All that `command` prints, on either stream.
    fn type_in(&self, command: &str) -> String {
        let output = Command::new("sh")
            .args(["-c", &format!("PATH=$PWD/.bin:$PATH; exec 2>&1; {command}")])
            .current_dir(self.folder.path())
            .env("RECIPE_PAGE", self.page.path)
            .env("RECIPE_SERVER", &self.server.url)
            .env("RECIPE_PROGRAM", env!("CARGO_BIN_EXE_recipe-under-test"))
            .env("RECIPE_COMMAND", env!("CARGO_BIN_EXE_contract-under-test"))
            .env("NO_PROXY", "127.0.0.1")
            .env_remove("CLICOLOR_FORCE")
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap()
    }

    /// Types in each command of the page, and compares what it prints with what the page shows.
    fn follow(&self) {
        let steps = self.page.steps();
        assert!(!steps.is_empty(), "{} shows no command", self.page.path);
        let (mut printed, mut differences) = (String::new(), Vec::new());
        for Step { command, shown } in steps {
            // A digest differs in each run, so a reader copies it from the output before.
            let digest = printed.lines().find_map(|line| line.strip_prefix("digest"));
            printed = self.type_in(&command.replace("DIGEST", digest.unwrap_or_default()));
            if !fits(&printed, &shown) {
                differences.push(format!("$ {command}{printed}"));
            }
        }
        assert!(differences.is_empty(), "the page shows other output:\n{}", differences.concat());
    }
}

#[test]
fn the_first_example_prints_what_the_readme_shows_and_is_under_25_lines() {
    let terminal = Terminal::at("README.md");
    assert_eq!(terminal.type_in("cargo run"), terminal.page.first_block("text"));
    assert!(terminal.page.first_block("rust").lines().count() < 25);
}

#[test]
fn a_request_becomes_a_task() {
    Terminal::at("docs/recipes/task.md").follow();
}

#[test]
fn a_folder_of_invoices_becomes_a_table_and_a_page() {
    let terminal = Terminal::at("docs/recipes/invoices.md");
    for entry in fs::read_dir(file("fixtures/documents/inbox")).unwrap().map(Result::unwrap) {
        let name = format!("inbox/{}", entry.file_name().display());
        terminal.save(&name, fs::read(entry.path()).unwrap());
    }
    terminal.follow();

    // Rows are written as their files finish, so their order varies.
    let table = terminal.type_in("cat invoices.csv");
    let shown = terminal.page.first_block("csv");
    assert_eq!(table.lines().count(), shown.lines().count());
    for row in shown.lines() {
        let mut rows = table.trim_start_matches('\u{feff}').lines();
        assert!(rows.any(|written| fits(written, row)), "{row} is not in\n{table}");
    }
    assert!(terminal.type_in("cat invoices.html").contains("Harbour Lane Stationers"));
}

#[test]
fn a_refund_waits_for_approval_and_is_paid_once() {
    Terminal::at("docs/recipes/refund.md").follow();
}

#[test]
fn a_program_keeps_its_own_http_client() {
    Terminal::at("docs/recipes/own-client.md").follow();
}

#[test]
fn a_test_asks_the_model_only_the_first_time() {
    let terminal = Terminal::at("docs/recipes/replay.md");
    for _ in 0..2 {
        assert_eq!(terminal.type_in("cargo test && ls tests"), "booking.jsonl\nbooking.rs\n");
        assert_eq!(terminal.server.received().len(), 1);
    }
}

#[test]
fn two_models_are_scored_and_compared() {
    Terminal::at("docs/recipes/choose-model.md").follow();
}

#[test]
#[ignore = "needs python3"]
fn python_calls_the_command() {
    Terminal::at("docs/recipes/python.md").follow();
}

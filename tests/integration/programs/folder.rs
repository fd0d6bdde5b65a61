//! A folder with a schema in it, in which the command runs.

use std::process::Command;

use super::{Outcome, run};

pub const PERSON: &str = r#"{"title": "person", "type": "object", "properties": {"name": {"type": "string"}, "age": {"type": "integer", "maximum": 150}}, "required": ["name", "age"]}"#;

pub struct Folder(pub tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap()).with("person.json", PERSON)
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.0.path().join(name), content).unwrap();
        self
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_contract-under-test"));
        command.current_dir(self.0.path()).args(line.split(' ')).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, line: &str, input: &str) -> Outcome {
        run(&mut self.command(line), input)
    }
}

//! Runs the user's own OCR program on a picture.

use std::io::{self, Write};
use std::process::{Command, Output, Stdio};
use std::str::FromStr;

use contract_core::Picture;
use contract_io::files;

use crate::input::MOST_MEBIBYTES;
use crate::output::Stop;

/// What stands for the picture's file among the arguments.
const PLACEHOLDER: &str = "{}";

#[derive(Clone)]
pub(super) struct Ocr {
    program: String,
    arguments: Vec<String>,
}

pub(super) enum OcrError {
    /// Every other picture would meet it too.
    Setup(Stop),
    Picture(String),
}

impl FromStr for Ocr {
    type Err = &'static str;

    fn from_str(command: &str) -> Result<Self, Self::Err> {
        let mut words = shlex::split(command).ok_or("a quote is not closed")?.into_iter();
        let program = words.next().ok_or("name a program, as in 'tesseract {} -'")?;
        Ok(Self { program, arguments: words.collect() })
    }
}

impl Ocr {
    pub(super) fn read(&self, picture: &Picture) -> Result<String, OcrError> {
        const LONGEST_COMPLAINT: usize = 200;
        let program = &self.program;
        let output = self.run(picture).map_err(|error| {
            OcrError::Setup(Stop(format!("--ocr: {program} cannot be run: {error}")))
        })?;
        if !output.status.success() {
            let words = String::from_utf8_lossy(&output.stderr);
            let last = words.trim().lines().next_back().unwrap_or_default();
            let last: String = last.chars().take(LONGEST_COMPLAINT).collect();
            return Err(OcrError::Picture(format!("{program} failed ({}): {last}", output.status)));
        }
        let text = files::text(&output.stdout[..], MOST_MEBIBYTES);
        let text =
            text.map_err(|error| OcrError::Picture(format!("the output of {program}: {error}")))?;
        // Tesseract ends each page with a form feed, and the source counts its pages itself.
        Ok(text.trim_end().to_owned())
    }

    /// No shell is asked, and the file's name is ours, so nothing in a document can become a command.
    fn run(&self, picture: &Picture) -> io::Result<Output> {
        let extension = picture.media_type().rsplit('/').next().unwrap_or_default();
        let mut file = tempfile::Builder::new().suffix(&format!(".{extension}")).tempfile()?;
        file.write_all(picture.bytes())?;
        let name = file.path().to_string_lossy();
        let takes_name = self.arguments.iter().any(|argument| argument.contains(PLACEHOLDER));
        Command::new(&self.program)
            .args(self.arguments.iter().map(|argument| argument.replace(PLACEHOLDER, &name)))
            .stdin(if takes_name { Stdio::null() } else { file.reopen()?.into() })
            .output()
    }
}

//! Runs the user's own OCR program on a picture.

use std::io::{self, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::str::FromStr;
use std::time::{Duration, Instant};

use contract_core::Picture;
use contract_io::files;
use tempfile::NamedTempFile;

use crate::input::MOST_MEBIBYTES;
use crate::output::Stop;
use crate::signals;

/// What stands for the picture's file among the arguments.
const PLACEHOLDER: &str = "{}";

#[derive(Clone)]
pub(super) struct Ocr {
    program: String,
    arguments: Vec<String>,
}

impl FromStr for Ocr {
    type Err = &'static str;

    fn from_str(command: &str) -> Result<Self, Self::Err> {
        let mut words = shlex::split(command).ok_or("a quote is not closed")?.into_iter();
        let program = words.next().ok_or("name a program, as in 'tesseract {} - --psm 6'")?;
        Ok(Self { program, arguments: words.collect() })
    }
}

impl Ocr {
    pub(super) fn words(&self) -> Vec<&String> {
        std::iter::once(&self.program).chain(&self.arguments).collect()
    }

    /// The text, or why this picture gave none.
    ///
    /// # Errors
    /// The program cannot be run at all.
    pub(super) fn read(
        &self,
        picture: &Picture,
        limit: Duration,
    ) -> Result<Result<String, String>, Stop> {
        let program = &self.program;
        self.run(picture, limit)
            .map_err(|error| Stop(format!("--ocr: {program} cannot be run: {error}")))
    }

    /// No shell is asked, and the file's name is ours, so nothing in a document can become a command.
    fn run(&self, picture: &Picture, limit: Duration) -> io::Result<Result<String, String>> {
        const LONGEST_COMPLAINT: usize = 200;
        let extension = picture.media_type().rsplit('/').next().unwrap_or_default();
        let mut file = tempfile::Builder::new().suffix(&format!(".{extension}")).tempfile()?;
        file.write_all(picture.bytes())?;
        let (program, name) = (&self.program, file.path().to_string_lossy());
        let takes_name = self.arguments.iter().any(|argument| argument.contains(PLACEHOLDER));
        // Files, since a pipe that nobody reads during the wait would stall the program.
        let (text, complaints) = (NamedTempFile::new()?, NamedTempFile::new()?);
        let child = Command::new(program)
            .args(self.arguments.iter().map(|argument| argument.replace(PLACEHOLDER, &name)))
            .stdin(if takes_name { Stdio::null() } else { file.reopen()?.into() })
            .stdout(text.reopen()?)
            .stderr(complaints.reopen()?)
            .spawn()?;
        Ok(match wait(child, limit)? {
            None => Err(format!("{program} had not ended after {limit:?}; raise --read-timeout")),
            // Tesseract ends each page with a form feed, and the source counts its pages itself.
            Some(status) if status.success() => files::text(text, MOST_MEBIBYTES)
                .map(|text| text.trim_end().to_owned())
                .map_err(|error| format!("the output of {program}: {error}")),
            Some(status) => {
                let words = files::text(complaints, MOST_MEBIBYTES).unwrap_or_default();
                let last = words.trim().lines().next_back().unwrap_or_default();
                Err(format!("{program} failed ({status}): {last:.LONGEST_COMPLAINT$}"))
            }
        })
    }
}

/// `None` if it had to be killed.
fn wait(mut child: Child, limit: Duration) -> io::Result<Option<ExitStatus>> {
    const PAUSE: Duration = Duration::from_millis(10);
    let start = Instant::now();
    while start.elapsed() < limit && signals::exit_status().is_none() {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        std::thread::sleep(PAUSE);
    }
    child.kill()?;
    child.wait().map(|_| None)
}

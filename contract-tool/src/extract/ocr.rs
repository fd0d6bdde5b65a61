//! Runs the user's own OCR program on a picture.

use std::io::{self, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::str::FromStr;
use std::time::{Duration, Instant};

use contract_core::Picture;
use contract_io::files;
use tempfile::NamedTempFile;

use super::no_text::NoText;
use crate::input::MOST_MEBIBYTES;
use crate::output::Stop;
use crate::signals;

/// What stands for the picture's file among the arguments.
const PLACEHOLDER: &str = "{}";

const USUAL_LIMIT: Duration = Duration::from_mins(1);

#[derive(Clone)]
pub(super) struct Ocr {
    program: String,
    arguments: Vec<String>,
}

/// What the program left behind.
struct Run {
    /// `None` if it had to be killed.
    status: Option<ExitStatus>,
    text: NamedTempFile,
    complaints: NamedTempFile,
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

    pub(super) fn read(
        &self,
        picture: &Picture,
        limit: Option<Duration>,
    ) -> Result<String, NoText> {
        const LONGEST_COMPLAINT: usize = 200;
        let (program, limit) = (&self.program, limit.unwrap_or(USUAL_LIMIT));
        let Run { status, text, complaints } = self.run(picture, limit).map_err(|error| {
            NoText::Setup(Stop(format!("--ocr: {program} cannot be run: {error}")))
        })?;
        let text = match status {
            None => Err(format!("{program} had not ended after {limit:?}; raise --file-timeout")),
            // Tesseract ends each page with a form feed, and the source counts its pages itself.
            Some(status) if status.success() => files::text(text, MOST_MEBIBYTES)
                .map(|text| text.trim_end().to_owned())
                .map_err(|error| format!("the output of {program}: {error}")),
            Some(status) => {
                let words = files::text(complaints, MOST_MEBIBYTES).unwrap_or_default();
                let last = words.trim().lines().next_back().unwrap_or_default();
                Err(format!("{program} failed ({status}): {last:.LONGEST_COMPLAINT$}"))
            }
        };
        text.map_err(NoText::Document)
    }

    /// No shell is asked, and the file's name is ours, so nothing in a document can become a command.
    fn run(&self, picture: &Picture, limit: Duration) -> io::Result<Run> {
        let extension = picture.media_type().rsplit('/').next().unwrap_or_default();
        let mut file = tempfile::Builder::new().suffix(&format!(".{extension}")).tempfile()?;
        file.write_all(picture.bytes())?;
        let name = file.path().to_string_lossy();
        let takes_name = self.arguments.iter().any(|argument| argument.contains(PLACEHOLDER));
        // Files, since a pipe that nobody reads during the wait would stall the program.
        let (text, complaints) = (NamedTempFile::new()?, NamedTempFile::new()?);
        let child = Command::new(&self.program)
            .args(self.arguments.iter().map(|argument| argument.replace(PLACEHOLDER, &name)))
            .stdin(if takes_name { Stdio::null() } else { file.reopen()?.into() })
            .stdout(text.reopen()?)
            .stderr(complaints.reopen()?)
            .spawn()?;
        Ok(Run { status: wait(child, limit)?, text, complaints })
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

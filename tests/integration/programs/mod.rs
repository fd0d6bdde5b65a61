//! The command and the replay program, run as users run them.

#[cfg(feature = "tool")]
mod call;
#[cfg(feature = "tool")]
mod command;
#[cfg(feature = "tool")]
mod diff;
#[cfg(feature = "tool")]
mod doubts;
#[cfg(feature = "tool")]
mod eval;
#[cfg(feature = "tool")]
mod extract;
#[cfg(feature = "tool")]
mod folder;
#[cfg(all(feature = "tool", feature = "gate"))]
pub mod gate;
#[cfg(feature = "tool")]
mod gold;
#[cfg(feature = "tool")]
mod models;
mod replay;
#[cfg(feature = "tool")]
mod review;
#[cfg(feature = "tool")]
mod stored;
#[cfg(feature = "desk")]
mod support_desk;

use std::io::Write;
use std::process::{Command, Stdio};

struct Outcome {
    status: i32,
    data: String,
    notes: String,
}

fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Outcome {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A wrong call ends before it reads.
    _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    Outcome {
        status: output.status.code().unwrap(),
        data: String::from_utf8(output.stdout).unwrap(),
        notes: String::from_utf8(output.stderr).unwrap(),
    }
}

/// As PowerShell's `>` saves it.
fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

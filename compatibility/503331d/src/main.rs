//! A program that was written against release 503331d. It is frozen: later releases must build and
//! run it unchanged. It asserts nothing about the wording of prompts and messages.
//!
//! With no argument it uses the API and opens the files in `stored`. With `write` it makes those
//! files, which only the release itself may do.

mod checking;
mod client;
mod contracts;
mod extracting;
mod gate;
mod stored;
mod traits;

use std::path::Path;

type Outcome = Result<(), Box<dyn std::error::Error>>;

fn main() -> Outcome {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("stored");
    if std::env::args().nth(1).as_deref() == Some("write") {
        return stored::write(&folder);
    }
    traits::hold();
    checking::run()?;
    extracting::run()?;
    client::run()?;
    gate::run()?;
    stored::open(&folder)?;
    println!("The program of 503331d ran, and its files opened.");
    Ok(())
}

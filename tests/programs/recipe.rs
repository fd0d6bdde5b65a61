//! Runs the program of the page in `RECIPE_PAGE`, against the server in `RECIPE_SERVER`.
#![allow(clippy::unused_async, reason = "a recipe's handler stands for one that waits")]

use std::env;
use std::process::{ExitCode, Termination};

include!(concat!(env!("OUT_DIR"), "/recipes.rs"));

fn mock(path: &str) -> String {
    env::var("RECIPE_SERVER").expect("the test names its server") + path
}

fn status_of<T: Termination>(program: fn() -> T) -> ExitCode {
    program().report()
}

fn main() -> ExitCode {
    let page = env::var("RECIPE_PAGE").expect("the test names a page");
    run(&page).expect("build.rs lists the page")
}

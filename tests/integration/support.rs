//! What many topics need.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use contract_core::{Accepted, Contract, Finish, Rejection, Reply, Value};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// Each fault as `path code`.
pub fn listed(rejection: &Rejection) -> Vec<String> {
    rejection
        .violations()
        .iter()
        .map(|violation| format!("{} {}", violation.path(), violation.code()).trim().to_owned())
        .collect()
}

/// The faults of a verdict; none if it is accepted.
pub fn faults_of<T>(verdict: Result<Accepted<T>, Rejection>) -> Vec<String> {
    verdict.err().as_ref().map(listed).unwrap_or_default()
}

pub fn faults<T: Contract>(reply: &str) -> Vec<String> {
    faults_of(T::from_reply(reply))
}

#[track_caller]
pub fn read<T: Contract>(reply: &str) -> T {
    T::from_reply(reply).unwrap().into_inner()
}

pub fn stopped(text: &str) -> Reply<'_> {
    Reply::new(text).finish(Finish::Stop)
}

pub fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

pub fn text(name: &str) -> String {
    std::fs::read_to_string(file(name)).unwrap()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}

pub fn corpus(name: &str) -> Vec<Value> {
    json_lines(&text(&format!("corpus/{name}.jsonl")))
}

/// A variable that an ignored test needs.
pub fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("set {name}; see CONTRIBUTING.md"))
}

/// The JSON files of a public suite, by name.
pub fn suite(name: &str) -> Vec<(String, String)> {
    let paths = std::fs::read_dir(Path::new(&setting("CONTRACT_SUITES")).join(name))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let documents =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    let mut files: Vec<_> = documents
        .map(|path| {
            (
                path.file_stem().unwrap().to_str().unwrap().to_owned(),
                std::fs::read_to_string(&path).unwrap(),
            )
        })
        .collect();
    files.sort();
    files
}

/// JSON equality in which 7 is 7.0 and an absent member is null.
pub fn same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Object(one), Value::Object(other)) => {
            one.keys().chain(other.keys()).all(|key| same(&left[key], &right[key]))
        }
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| same(one, other))
        }
        (Value::Number(one), Value::Number(other)) => one.as_f64() == other.as_f64(),
        _ => left == right,
    }
}

/// Holds a property on the same cases each time.
#[track_caller]
pub fn for_all<V: Debug>(cases: u32, values: impl Strategy<Value = V>, property: impl Fn(V)) {
    let config = Config {
        cases: cases * scale(),
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&values, |value| {
        property(value);
        Ok(())
    });
    outcome.unwrap();
}

/// The message with which `action` panics.
pub fn panic_of(action: impl FnOnce() + std::panic::UnwindSafe) -> String {
    *std::panic::catch_unwind(action).unwrap_err().downcast().unwrap()
}

/// A writer whose clones share what was written.
#[derive(Clone, Default)]
pub struct Written(std::sync::Arc<std::sync::Mutex<Vec<u8>>>);

impl Written {
    pub fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }
}

impl std::io::Write for Written {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// What `CONTRACT_CASES` multiplies the size of a seeded test by.
pub fn scale() -> u32 {
    std::env::var("CONTRACT_CASES").map_or(1, |factor| factor.parse().unwrap())
}

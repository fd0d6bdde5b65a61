//! Goes through files, folders, spreadsheets and batches, one document at a time.

use std::io;
use std::path::{Component, Path, PathBuf};

use contract_core::Value;
use contract_document::{Document, ErrorKind, Format};
use contract_io::files::{self, Line};
use walkdir::{DirEntry, WalkDir};

use super::documents::{DocumentFlags, Unreadable, Whole, is_batch_file};
use super::shard::Shard;
use crate::output::Stop;
use crate::{exact, input};

#[derive(Clone, Copy)]
pub(super) struct Inputs<'a> {
    pub(super) paths: &'a [PathBuf],
    /// Whether each path is a batch in JSON Lines, whatever its name.
    pub(super) are_lines: bool,
    pub(super) documents: &'a DocumentFlags,
}

pub(super) enum Found {
    /// A line of a batch.
    Line {
        id: Value,
        text: String,
        is_numbered: bool,
    },
    /// A text that is all of a file.
    Text {
        id: Value,
        text: String,
    },
    Document {
        id: Value,
        document: Document,
    },
    Unread {
        id: Value,
        kind: ErrorKind,
        message: String,
    },
    /// A line of a batch that is none.
    Complaint(String),
}

/// A file to read.
struct Listed {
    path: PathBuf,
    /// As results name it.
    name: String,
    /// Whether it is the run's one input, so that its rows need not repeat its name.
    is_alone: bool,
    is_in_folder: bool,
    /// Why it cannot be listed.
    trouble: Option<String>,
}

/// Unlike in a `SourceLine`, `gold` and `unscored` are the user's own here, and may hold anything.
#[derive(serde::Deserialize)]
struct Item {
    id: Option<Value>,
    #[serde(alias = "text")]
    source: String,
}

type Finds<'a> = Box<dyn Iterator<Item = Result<Found, Stop>> + 'a>;

impl Inputs<'_> {
    /// A mistyped name must not first show after hours.
    pub(super) fn check(&self) -> Result<(), Stop> {
        let is_one = matches!(self.paths, [path] if !self.documents.holds_many(path));
        if self.documents.has_transcript() && (self.are_lines || !is_one) {
            return Err(Stop("--transcript is for one document; for many, use --ocr".to_owned()));
        }
        if self.documents.has_column() && self.paths.iter().any(|path| path == "-") {
            return Err(Stop(
                "--column needs a CSV or XLSX file, and not standard input".to_owned(),
            ));
        }
        let mut files = self.paths.iter().filter(|path| *path != "-");
        files.try_for_each(|path| {
            path.metadata().map(drop).map_err(|error| input::about(path, error))
        })
    }

    /// How many documents there seem to be. A spreadsheet or a mailbox counts as one until it is read.
    pub(super) fn estimate(&self, shard: Shard, own: &[PathBuf]) -> usize {
        let count = |file: Listed| match self.is_batch(&file) {
            false => usize::from(shard.holds(&file.name.into())),
            // A pipe can be read only once.
            true if !file.path.is_file() => 0,
            true => {
                let lines = files::open(&file.path).into_iter().flat_map(files::lines);
                shard.share_of(lines.map_while(Result::ok).count())
            }
        };
        self.files(own).map(count).sum()
    }

    /// The documents of `shard`. The run's `own` files are no input, even inside a folder.
    pub(super) fn read<'a>(
        &'a self,
        shard: Shard,
        own: &'a [PathBuf],
    ) -> impl Iterator<Item = Result<Found, Stop>> + 'a {
        let is_ours = move |found: &Result<Found, Stop>| match found {
            Ok(Found::Complaint(_)) | Err(_) => true,
            Ok(
                Found::Line { id, .. }
                | Found::Text { id, .. }
                | Found::Document { id, .. }
                | Found::Unread { id, .. },
            ) => shard.holds(id),
        };
        // Only a file that surely is one document can be passed over unread.
        let may_be_ours = move |file: &Listed| {
            Format::of(&file.path).is_none_or(Format::holds_many)
                || self.is_batch(file)
                || shard.holds(&file.name.as_str().into())
        };
        self.files(own).filter(may_be_ours).flat_map(|file| self.open(file)).filter(is_ours)
    }

    fn files<'a>(&'a self, own: &'a [PathBuf]) -> impl Iterator<Item = Listed> + 'a {
        let is_only_input = self.paths.len() == 1;
        self.paths.iter().flat_map(move |path| -> Box<dyn Iterator<Item = Listed>> {
            if path.is_dir() {
                return Box::new(walk(path, is_only_input, own));
            }
            let (path, name) = (path.clone(), plain_name(path));
            let file =
                Listed { path, name, is_alone: is_only_input, is_in_folder: false, trouble: None };
            Box::new(std::iter::once(file))
        })
    }

    fn is_batch(&self, file: &Listed) -> bool {
        !file.is_in_folder && (self.are_lines || is_batch_file(&file.path))
    }

    fn open(&self, file: Listed) -> Finds<'_> {
        let id = Value::from(file.name.as_str());
        let unread = |kind, message| Found::Unread { id: id.clone(), kind, message };
        let found = match &file.trouble {
            Some(trouble) => unread(ErrorKind::Io, input::about(&file.path, trouble).0),
            None if self.is_batch(&file) => return lines(file),
            // It may well be the results of another run.
            None if is_batch_file(&file.path) => {
                let advice = "a batch inside a folder is not read; name it by itself";
                unread(ErrorKind::Unsupported, input::about(&file.path, advice).0)
            }
            None if !file.path.is_file() || self.documents.is_one_table(&file.path) => {
                match self.documents.read_whole(&file.path) {
                    Ok(Whole::Text(text)) => Found::Text { id, text },
                    Ok(Whole::Document(document)) => Found::Document { id, document },
                    Err(Unreadable { kind, message }) => unread(kind, message),
                }
            }
            None => return self.documents_in(file),
        };
        Box::new(std::iter::once(Ok(found)))
    }

    fn documents_in(&self, file: Listed) -> Finds<'_> {
        let documents = self.documents.reader().read_all(&file.path);
        Box::new(documents.map(move |document| match document {
            Ok(document) => {
                Ok(Found::Document { id: file.id(document.id(), document.number()), document })
            }
            // With one spreadsheet, a wrong column is a wrong call.
            Err(error)
                if file.is_alone
                    && error.number().is_none()
                    && error.kind() == ErrorKind::Column =>
            {
                Err(Stop(format!(
                    "{error}\nthe flags for that are --column, --id-column and --sheet"
                )))
            }
            Err(error) => Ok(Found::Unread {
                id: file.id(error.id(), error.number()),
                kind: error.kind(),
                message: error.to_string(),
            }),
        }))
    }
}

impl Listed {
    fn id(&self, own: Option<&str>, number: Option<usize>) -> Value {
        own.map(Value::from)
            .or(number.map(Value::from))
            .map_or_else(|| self.name.as_str().into(), |id| self.within(id))
    }

    fn within(&self, id: Value) -> Value {
        match id {
            _ if self.is_alone => id,
            Value::String(id) => format!("{}#{id}", self.name).into(),
            id => format!("{}#{id}", self.name).into(),
        }
    }
}

fn lines<'a>(file: Listed) -> Finds<'a> {
    const EXPECTED: &str = r#"expected one object with a "source" text, and maybe an "id""#;
    let lines: Box<dyn Iterator<Item = io::Result<Line>>> = match files::open(&file.path) {
        Ok(input) => Box::new(files::lines(input)),
        Err(error) => Box::new(std::iter::once(Err(error))),
    };
    Box::new(lines.map(move |line| {
        let Line { number, text } = line.map_err(|error| input::about(&file.path, error))?;
        let item = text.map_err(|error| error.to_string()).and_then(|text| {
            // Only the id and the source are read, so a `stamp` may be the user's own.
            serde_json::from_str(&text).map_err(|error| exact::complaint(EXPECTED, &error))
        });
        Ok(match item {
            Ok(Item { id, source }) => {
                let is_numbered = id.is_none();
                Found::Line {
                    id: file.within(id.unwrap_or(number.into())),
                    text: source,
                    is_numbered,
                }
            }
            Err(error) => Found::Complaint(input::about_line(&file.path, number, error).0),
        })
    }))
}

/// The files under `folder`, by name. With one folder, their names start inside it, so that results
/// and shards do not depend on where a machine has it.
fn walk<'a>(
    folder: &'a Path,
    is_only_input: bool,
    own: &'a [PathBuf],
) -> impl Iterator<Item = Listed> + 'a {
    let is_own = |entry: &DirEntry| {
        let is_namesake = |path: &&PathBuf| path.file_name() == Some(entry.file_name());
        let mut namesakes = own.iter().filter(is_namesake);
        namesakes.any(|path| path.canonicalize().ok() == entry.path().canonicalize().ok())
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(move |it| it.depth() == 0 || !(is_litter(it) || is_own(it)));
    entries.filter_map(move |entry| {
        let (path, trouble) = match entry {
            Ok(entry) if entry.file_type().is_dir() => return None,
            Ok(entry) if entry.file_type().is_file() => (entry.into_path(), None),
            Ok(entry) => (entry.into_path(), Some("it is no regular file".to_owned())),
            // Its files are read under their other name.
            Err(error) if error.loop_ancestor().is_some() => return None,
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                (path, Some(format!("cannot be read: {}", error.io_error()?)))
            }
        };
        let name =
            plain_name(path.strip_prefix(folder).ok().filter(|_| is_only_input).unwrap_or(&path));
        Some(Listed { path, name, is_alone: false, is_in_folder: true, trouble })
    })
}

/// What systems and editors leave in a folder.
fn is_litter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    name.starts_with('.')
        || name.starts_with("~$")
        || matches!(&*name, "thumbs.db" | "desktop.ini" | "__macosx")
}

/// With `/` between its parts on any system, and without `./`.
fn plain_name(path: &Path) -> String {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    let part = |part: Component<'_>| match part {
        Component::RootDir => String::new(),
        part => part.as_os_str().to_string_lossy().into_owned(),
    };
    parts.map(part).collect::<Vec<_>>().join("/")
}

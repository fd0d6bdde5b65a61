//! Keeps a flag such as `--out` from destroying a file.

use std::io;
use std::path::{Path, PathBuf};

use crate::input;
use crate::output::Stop;

/// A file that the command is about to write.
pub(crate) struct Target<'a> {
    pub(crate) flag: &'a str,
    pub(crate) path: &'a Path,
}

impl Target<'_> {
    /// Fails if it is one of `others` under any name, even if neither file exists yet.
    pub(crate) fn spare(&self, others: &[impl AsRef<Path>]) -> Result<(), Stop> {
        let Self { flag, path } = self;
        let own = place_of(path).map_err(|error| input::about(path, error))?;
        if others.iter().any(|other| place_of(other.as_ref()).is_ok_and(|it| it == own)) {
            let trouble = format!("{flag} would overwrite an input, or another file of this run");
            return Err(input::about(path, trouble));
        }
        Ok(())
    }

    /// Fails if it has content, unless `is_own` says that the same flag wrote that. `kind` names such
    /// a file.
    pub(crate) fn replace_only(&self, kind: &str, is_own: fn(&Path) -> bool) -> Result<(), Stop> {
        let Self { flag, path } = self;
        if has_content(path) && !is_own(path) {
            let trouble = format!(
                "{flag} would overwrite a file that is no {kind}; name another file, or remove it"
            );
            return Err(input::about(path, trouble));
        }
        Ok(())
    }
}

pub(crate) fn has_content(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}

/// The one name of a file that may not exist yet. Its folder must.
fn place_of(path: &Path) -> io::Result<PathBuf> {
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    let in_folder = |_| Ok(folder.canonicalize()?.join(path.file_name().unwrap_or_default()));
    path.canonicalize().or_else(in_folder)
}

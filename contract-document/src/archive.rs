//! The ZIP archive around a DOCX or XLSX file. Sizes are counted as parts unpack, since headers lie.

use std::io::{self, Cursor, Read, Write};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::cause::Cause;
use crate::limits::Budget;

pub(crate) struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Result<Self, Cause> {
        ZipArchive::new(Cursor::new(bytes))
            .map(Self)
            .map_err(|_| Cause::damaged("its archive is cut off or broken"))
    }

    /// `None` if there is no part of this name.
    pub(crate) fn part(
        &mut self,
        name: &str,
        budget: &mut Budget,
    ) -> Result<Option<Vec<u8>>, Cause> {
        let Some(index) = self.0.index_for_name(name) else { return Ok(None) };
        let mut bytes = Vec::new();
        self.unpack(index, &mut bytes, budget)?;
        Ok(Some(bytes))
    }

    /// The names of the parts in this folder.
    pub(crate) fn names_in(&self, folder: &str) -> Vec<String> {
        self.0
            .file_names()
            .flatten()
            .filter(|name| name.starts_with(folder))
            .map(Into::into)
            .collect()
    }

    /// Unpacks every part and keeps none, before a library that has no limit does the same.
    pub(crate) fn measure(&mut self, budget: &mut Budget) -> Result<(), Cause> {
        (0..self.0.len()).try_for_each(|index| self.unpack(index, &mut io::sink(), budget))
    }

    fn unpack(
        &mut self,
        index: usize,
        out: &mut impl Write,
        budget: &mut Budget,
    ) -> Result<(), Cause> {
        let part = self.0.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Cause::needs_password(),
            error => Cause::damaged(error),
        })?;
        let room = budget.room() as u64;
        if part.size() > room {
            return Err(budget.limits.past_unpacked());
        }
        let size = io::copy(&mut part.take(room.saturating_add(1)), out).map_err(Cause::damaged)?;
        budget.spend(usize::try_from(size).unwrap_or(usize::MAX))
    }
}

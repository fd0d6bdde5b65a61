//! The parts of a Word file, and how they refer to one another.

use std::collections::HashMap;

use super::xml::{self, Step};
use crate::archive::Archive;
use crate::cause::Cause;
use crate::limits::Budget;
use crate::plain;
use crate::quote::quoted;

pub(super) struct Package<'a> {
    archive: Archive<'a>,
    pub(super) budget: &'a mut Budget,
    main: String,
    /// The parts that the main one refers to, by their ids.
    links: HashMap<String, Link>,
}

struct Link {
    /// The last word of its type, such as `styles`.
    kind: String,
    part: String,
}

impl<'a> Package<'a> {
    pub(super) fn new(bytes: &'a [u8], budget: &'a mut Budget) -> Result<Self, Cause> {
        let mut package = Self {
            archive: Archive::new(bytes)?,
            budget,
            main: String::new(),
            links: HashMap::new(),
        };
        let main = package.links_of("")?.into_values().find(|link| link.kind == "officeDocument");
        let main = main.ok_or_else(|| Cause::damaged("it holds no Word document"))?.part;
        package.links = package.links_of(&main)?;
        Ok(Self { main, ..package })
    }

    pub(super) fn main(&mut self) -> Result<String, Cause> {
        plain::decoded(&self.part(&self.main.clone())?)
    }

    /// The XML of the one part of this kind. It is empty if there is none.
    pub(super) fn of_kind(&mut self, kind: &str) -> Result<String, Cause> {
        match self.links.values().find(|link| link.kind == kind) {
            Some(link) => plain::decoded(&self.part(&link.part.clone())?),
            None => Ok(String::new()),
        }
    }

    /// The name and the bytes of the part with this id, unless it is outside the file.
    pub(super) fn linked(&mut self, id: &str) -> Result<Option<(String, Vec<u8>)>, Cause> {
        let Some(name) = self.links.get(id).map(|link| link.part.clone()) else { return Ok(None) };
        let bytes = self.part(&name)?;
        Ok(Some((name, bytes)))
    }

    fn part(&mut self, name: &str) -> Result<Vec<u8>, Cause> {
        let part = self.archive.part(name, self.budget)?;
        part.ok_or_else(|| Cause::damaged(format!("its part {} is missing", quoted(name))))
    }

    fn links_of(&mut self, part: &str) -> Result<HashMap<String, Link>, Cause> {
        let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let list = self.archive.part(&format!("{folder}_rels/{file}.rels"), self.budget)?;
        let mut links = HashMap::new();
        xml::walk(&plain::decoded(&list.unwrap_or_default())?, |step| {
            if let Step::Open("Relationship", link) = step
                && let (Some(id), Some(kind), Some(target)) =
                    (link.get("Id"), link.get("Type"), link.get("Target"))
                && link.get("TargetMode").is_none_or(|mode| mode != "External")
            {
                let part = match target.strip_prefix('/').or(target.strip_prefix("../")) {
                    Some(from_root) => from_root.to_owned(),
                    None => format!("{folder}{target}"),
                };
                links.insert(
                    id,
                    Link { kind: kind.rsplit('/').next().unwrap_or_default().to_owned(), part },
                );
            }
        })?;
        Ok(links)
    }
}

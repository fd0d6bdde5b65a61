//! A spreadsheet's rows as documents.

use super::heading::Heading;
use super::record::{self, Record};
use crate::cause::Cause;
use crate::content::Content;
use crate::document::Document;
use crate::error::{Error, ErrorKind};
use crate::quote::quoted;
use crate::whereabouts::{Place, Whereabouts};

/// The documents in the rows below the heading. A sheet with none gives an error.
pub(super) fn documents(
    mut records: impl Iterator<Item = Record>,
    heading: Heading,
    whereabouts: Whereabouts,
) -> impl Iterator<Item = Result<Document, Error>> {
    let mut is_first = true;
    std::iter::from_fn(move || match (records.next(), std::mem::take(&mut is_first)) {
        (Some(record), _) => Some(document(record, &heading, &whereabouts)),
        (None, true) => {
            let reason = format!(
                "has no rows under the heading {}; check that it is the right file",
                quoted(&heading.name)
            );
            Some(Err(whereabouts.error(Cause::new(ErrorKind::Empty, reason))))
        }
        (None, false) => None,
    })
}

fn document(record: Record, heading: &Heading, file: &Whereabouts) -> Result<Document, Error> {
    let cell = |column: usize| {
        record.cells().get(column).map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    };
    let id = heading.id_column.and_then(cell).map(str::to_owned);
    let whereabouts = Whereabouts { id, ..file.at(Place::Row(record.number)) };
    let text = cell(heading.column).map(|text| text.replace("\r\n", "\n"));
    let content = record.cells.and_then(|_| {
        if record.unsolved.contains(&heading.column) {
            return Err(record::unsolved(&format!("its cell under {}", quoted(&heading.name))));
        }
        let reason = || {
            format!(
                "its cell under {} is empty; fill it in, or remove the row",
                quoted(&heading.name)
            )
        };
        text.map(Content::of_text).ok_or_else(|| Cause::new(ErrorKind::Empty, reason()))
    });
    Document::new(&whereabouts, content)
}

//! Takes what is at fault out of a merged answer, and lists it.

use super::find::{Content, Find};
use super::write::plain_json;
use crate::ground::Source;
use crate::outcome::{Doubt, DoubtReason, LeftOut, labelled};
use crate::text::{Path, Phrase, Segment};

/// Writes the entries of the list of what is left out.
#[derive(Clone, Copy)]
pub(super) struct Clerk<'a> {
    pub(super) source: &'a Source,
}

impl Clerk<'_> {
    pub(super) fn entry(self, find: &Find) -> LeftOut {
        let byte = find.any_spot().map_or(find.witness.chunk.start, |spot| spot.bytes.start);
        let location = self.source.location(byte, None);
        let fault = Phrase::from_fn(|language| {
            let words =
                |(path, fault): (Path, &Doubt)| labelled(&path, fault.message(language), language);
            first_fault(find, Path::default()).map(words).unwrap_or_default()
        });
        let json = plain_json(find);
        LeftOut { path: Path::default(), json, line: location.line, page: location.page, fault }
    }

    /// Removes the innermost item around each fault, and says whether there was any.
    pub(super) fn leave_out_items(self, find: &mut Find) -> bool {
        let mut has_changed = false;
        for inner in find.inner_mut() {
            has_changed |= self.leave_out_items(inner);
        }
        let Content::List(items) = &mut find.content else { return has_changed };
        for mut item in items.extract_if(.., |item| item.has_fault()) {
            find.left_out.push(self.entry(&item));
            take_entries(&mut item, &mut find.left_out);
            has_changed = true;
        }
        has_changed
    }

    /// Puts `null` for each faulty value that is in no list.
    pub(super) fn leave_out_values(self, find: &mut Find) {
        if let Content::Record(record) = &mut find.content {
            record.members.iter_mut().for_each(|member| self.leave_out_values(&mut member.value));
        } else if !find.says_nothing() && find.has_fault() {
            let left_out = vec![self.entry(find)];
            *find = Find { left_out, ..Find::nothing(find.witness.clone()) };
        }
    }
}

/// The list of an item that is left out must not vanish with it.
fn take_entries(find: &mut Find, entries: &mut Vec<LeftOut>) {
    entries.append(&mut find.left_out);
    find.inner_mut().into_iter().for_each(|inner| take_entries(inner, entries));
}

pub(super) fn forget_faults(find: &mut Find) {
    find.doubts.retain(|doubt| doubt.reason() != DoubtReason::Fault);
    find.inner_mut().into_iter().for_each(forget_faults);
}

fn first_fault(find: &Find, path: Path) -> Option<(Path, &Doubt)> {
    if let Some(fault) = find.own_fault() {
        return Some((path.join(fault.path()), fault));
    }
    match &find.content {
        Content::Leaf(_) => None,
        Content::Record(record) => {
            record.members.iter().find_map(|it| first_fault(&it.value, path.child(it.step.clone())))
        }
        Content::List(items) | Content::Tuple(items) => (items.iter().enumerate())
            .find_map(|(at, item)| first_fault(item, path.child(Segment::Index(at)))),
        Content::Conflict(rivals) => first_fault(&rivals[0], path),
    }
}

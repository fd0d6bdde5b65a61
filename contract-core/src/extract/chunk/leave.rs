//! Takes what is at fault out of a merged answer, and lists it.

use super::find::{Content, Find, Member};
use super::write::plain_json;
use crate::ground::Source;
use crate::outcome::feedback::labelled;
use crate::outcome::{Doubt, DoubtReason, LeftOut};
use crate::text::{Path, Phrase, Segment};

pub(super) fn entry(find: &Find, source: &Source) -> LeftOut {
    let byte = find.any_spot().map_or(find.witness.chunk.start, |spot| spot.bytes.start);
    let location = source.location(byte);
    let fault = Phrase::from_fn(|language| {
        let words =
            |(path, fault): (Path, &Doubt)| labelled(&path, fault.message(language), language);
        first_fault(find, Path::default()).map(words).unwrap_or_default()
    });
    let json = plain_json(find);
    LeftOut { path: Path::default(), json, line: location.line, page: location.page, fault }
}

/// Removes the innermost item around each fault, and says whether there was any.
pub(super) fn leave_out_items(find: &mut Find, source: &Source) -> bool {
    let mut has_changed = false;
    for inner in find.inner_mut() {
        has_changed |= leave_out_items(inner, source);
    }
    let Content::List(items) = &mut find.content else { return has_changed };
    for mut item in items.extract_if(.., |item| item.has_fault()) {
        find.left_out.push(entry(&item, source));
        take_entries(&mut item, &mut find.left_out);
        has_changed = true;
    }
    has_changed
}

/// Puts `null` for each faulty value that is in no list. An entry of a map goes as a whole.
pub(super) fn leave_out_values(find: &mut Find, source: &Source) {
    let find = find.chosen_mut();
    if let Content::Record(record) = &mut find.content {
        let is_map = record.is_map();
        for Member { value, .. } in &mut record.members {
            if is_map && !value.holds_list() {
                replace_if_faulty(value, source);
            }
            leave_out_values(value, source);
        }
    } else {
        replace_if_faulty(find, source);
    }
}

fn replace_if_faulty(find: &mut Find, source: &Source) {
    if !find.says_nothing() && find.has_fault() {
        let left_out = vec![entry(find, source)];
        let null = Find { left_out, ..Find::nothing(find.witness.clone()) };
        let faulty = std::mem::replace(find, null);
        find.replaced = Some(Box::new(faulty));
    }
}

/// Puts each faulty value back whose `null` is a fault too, and says whether there was any.
pub(super) fn put_back(find: &mut Find) -> bool {
    if find.own_fault().is_some()
        && let Some(faulty) = find.replaced.take()
    {
        *find = *faulty;
        return true;
    }
    find.inner_mut().into_iter().fold(false, |any, inner| put_back(inner) | any)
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

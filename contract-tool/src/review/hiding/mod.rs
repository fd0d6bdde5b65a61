//! Takes sensitive values out of records: from their own places, and from wherever else they stand.

mod masks;
mod patterns;
mod spellings;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use contract_core::{Redactor, Value};

use super::record::{Note, Record, Status};
use crate::arguments::Origin;
use crate::exact::Json;
use crate::output::{self, MASK, Stop};
use crate::pointer;
use crate::subschemas::Subschemas;
use masks::Masks;
use patterns::{Patterns, Secret};
use spellings::Finder;

/// A secret of this many bytes is hidden in every record. A shorter one, such as an age, occurs in
/// others by chance.
const DISTINCTIVE_BYTES: usize = 6;

pub(super) struct Hiding<'a> {
    patterns: Patterns<'a>,
    schema: Option<&'a Value>,
    origin: &'a Origin,
}

/// The sensitive values of one record.
struct Secrets {
    /// Each value, and each way in which the source writes it.
    texts: BTreeSet<String>,
    /// Where the source has them.
    spans: Vec<Range<usize>>,
    are_all_found: bool,
    /// The paths that have one or hold one.
    paths: HashSet<String>,
}

struct Redactors<'r> {
    own: Redactor,
    everywhere: &'r Redactor,
}

impl<'a> Hiding<'a> {
    pub(super) fn new(
        pointers: &'a [String],
        schema: Option<&'a Value>,
        origin: &'a Origin,
    ) -> Self {
        Self { patterns: Patterns::new(pointers, schema), schema, origin }
    }

    pub(super) fn hide(&self, records: &mut [Record]) -> Result<(), Stop> {
        if self.schema.is_none() {
            self.refuse_idle_pointers(records)?;
        }
        let finder = Finder::new()?;
        let secrets: Vec<_> =
            records.iter().map(|record| self.secrets_of(record, &finder)).collect();
        let texts = secrets.iter().flat_map(|secrets| &secrets.texts);
        let everywhere = &Redactor::new(texts.filter(|text| text.len() >= DISTINCTIVE_BYTES));
        let (mut withheld, mut unfound) = (0, 0);
        for (record, secrets) in records.iter_mut().zip(secrets) {
            if self.is_unsafe(record, &secrets) {
                withhold(record);
                withheld += 1;
            } else {
                unfound += usize::from(!secrets.are_all_found);
            }
            let redactors = Redactors { own: Redactor::new(&secrets.texts), everywhere };
            mask_source(record, &redactors, secrets);
            self.mask_values(record, &redactors);
            self.mask_words(record, &redactors);
        }
        tell(withheld, unfound);
        Ok(())
    }

    /// With a schema, the guard refuses a misspelt pointer.
    fn refuse_idle_pointers(&self, records: &[Record]) -> Result<(), Stop> {
        let values: Vec<_> =
            records.iter().flat_map(|it| it.value.iter().chain(&it.gold)).collect();
        match self.patterns.first_idle(&values).filter(|_| !values.is_empty()) {
            Some(idle) => Err(Stop(format!(
                "--sensitive {idle} names no value in the run; \
                 write `*` for the items of a list, or give --schema"
            ))),
            None => Ok(()),
        }
    }

    fn secrets_of(&self, record: &Record, finder: &Finder) -> Secrets {
        let source = record.source.as_deref().unwrap_or_default();
        let values = record.value.iter().chain(&record.gold);
        let all: Vec<Secret<'_>> =
            values.flat_map(|value| self.patterns.secrets_in(value)).collect();
        let proved = record.evidence.iter().filter(|it| self.patterns.covers(&it.path));
        let proved_paths: HashSet<_> = proved.clone().map(|it| it.path.as_str()).collect();
        let mut spans: Vec<_> = proved.map(|evidence| evidence.span.clone()).collect();

        let found = finder.find(&all, source, self.origin);
        spans.extend(found.spans);
        let is_found = |(secret, is_spelled): (&Secret<'_>, &bool)| {
            *is_spelled || proved_paths.contains(secret.path.as_str())
        };
        let are_all_found = all.iter().zip(&found.is_found).all(is_found);
        let spellings = spans.iter().filter_map(|span| source.get(span.clone()));
        let texts = all.iter().map(|secret| secret.text).chain(spellings);
        let texts = texts.filter(|text| *text != MASK).map(str::to_owned).collect();
        let paths =
            all.iter().flat_map(|it| pointer::lineage(&it.path)).map(str::to_owned).collect();
        Secrets { texts, spans, are_all_found, paths }
    }

    /// Whether the source may hold a sensitive value that nobody has named.
    fn is_unsafe(&self, record: &Record, secrets: &Secrets) -> bool {
        let has_label = record.gold.is_some() && record.unscored.is_empty();
        if has_label {
            return false;
        }
        if record.status != Status::Failed {
            // The model gave none, and there is a doubt that the source has none.
            let is_missed = |note: &Note| {
                self.patterns.covers(&note.path) && !secrets.paths.contains(&note.path)
            };
            return record.notes.iter().any(is_missed);
        }
        let is_in_doubt = |fault: &Note| {
            self.patterns.touches(&fault.path)
                || (self.patterns.is_beside(&fault.path) && self.is_undeclared(&fault.path))
        };
        record.value.is_none()
            || !secrets.are_all_found
            || record.notes.iter().filter(|note| note.is_fault()).any(is_in_doubt)
    }

    /// A member that the schema lacks may be a sensitive one under a wrong name.
    fn is_undeclared(&self, path: &str) -> bool {
        self.schema.is_some_and(|schema| {
            let steps = pointer::steps(path);
            steps
                .iter()
                .fold(Subschemas::of_root(schema), |at, step| at.child(step))
                .all()
                .is_empty()
        })
    }

    fn mask_values(&self, record: &mut Record, redactors: &Redactors<'_>) {
        for value in record.value.iter_mut().chain(&mut record.gold) {
            self.mask_value(value, String::new(), redactors, &mut record.hidden);
        }
    }

    fn mask_value(
        &self,
        value: &mut Json,
        path: String,
        redactors: &Redactors<'_>,
        hidden: &mut Vec<String>,
    ) {
        let is_changed = |text: &str| Some(redactors.redact(text)).filter(|masked| masked != text);
        let has_secret_key = |(key, _): &(String, Json)| {
            self.patterns.is_data(key) && redactors.everywhere.redact(key) != *key
        };
        let masked = match &*value {
            Json::Null => None,
            _ if self.patterns.covers(&path) => Some(MASK.to_owned()),
            Json::Text(text) => is_changed(text),
            Json::Number(digits) => is_changed(digits).map(|_| MASK.to_owned()),
            Json::Object(members) => members.iter().any(has_secret_key).then(|| MASK.to_owned()),
            Json::Boolean(_) | Json::List(_) => None,
        };
        if let Some(masked) = masked {
            *value = Json::Text(masked);
            return hidden.push(path);
        }
        for (step, child) in value.children_mut() {
            self.mask_value(child, pointer::child(&path, &step), redactors, hidden);
        }
    }

    /// Ids, paths and messages.
    fn mask_words(&self, record: &mut Record, redactors: &Redactors<'_>) {
        let id = record.id.to_string();
        if redactors.everywhere.redact(&id) != id {
            record.id = format!("line {}", record.line).into();
        }
        // It may quote any attempt, and the earlier ones may have had other secrets.
        record.message = None;
        let hidden: HashSet<_> = record.hidden.iter().map(String::as_str).collect();
        let mask_path = |path: &mut String| {
            let is_masked = |outer: &&str| hidden.contains(outer) || self.patterns.covers(outer);
            let outermost = pointer::lineage(path).find(is_masked).unwrap_or(path);
            *path = redactors.everywhere.redact(outermost);
        };
        for note in &mut record.notes {
            // A doubt about a secret may quote its rival, such as a second opinion's.
            let message = note.message.take().filter(|_| !self.patterns.touches(&note.path));
            note.message = message.map(|message| redactors.redact(&message));
            mask_path(&mut note.path);
        }
        record.evidence.iter_mut().for_each(|evidence| mask_path(&mut evidence.path));
    }
}

impl Redactors<'_> {
    /// Both search the text as it is, so that one does not cut a secret of the other in two.
    fn masks(&self, text: &str) -> Vec<Range<usize>> {
        [&self.own, self.everywhere].into_iter().flat_map(|it| masks::found_by(it, text)).collect()
    }

    fn redact(&self, text: &str) -> String {
        Masks::new(self.masks(text)).apply(text)
    }
}

fn mask_source(record: &mut Record, redactors: &Redactors<'_>, secrets: Secrets) {
    let Some(source) = &mut record.source else { return };
    let masks = Masks::new([secrets.spans, redactors.masks(source)].concat());
    *source = masks.apply(source);
    for evidence in &mut record.evidence {
        evidence.span = masks.moved(&evidence.span);
    }
}

fn withhold(record: &mut Record) {
    (record.source, record.value, record.gold) = (None, None, None);
    record.evidence.clear();
    record.notes.iter_mut().for_each(|note| note.message = None);
}

fn tell(withheld: usize, unfound: usize) {
    output::note(
        "note: sensitive values are hidden, so the download has *** for them, in its sources too; \
         --show-sensitive shows them",
    );
    if withheld > 0 {
        output::note(format_args!(
            "note: {withheld} of the records cannot be reviewed, \
             since their sensitive values are not known and so cannot be hidden"
        ));
    }
    if unfound > 0 {
        output::note(format_args!(
            "note: in {unfound} of the records a sensitive value was not found in the source, \
             which may still say it in other words"
        ));
    }
}

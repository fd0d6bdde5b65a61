//! Marks each value of one answer against the gold.

use std::collections::{BTreeSet, HashMap, HashSet};

use clap::Args;
use contract_core::Shape;

use super::pairing::partners;
use crate::equality::{TextMatch, is_empty};
use crate::exact::Json;
use crate::output::{self, MASK};
use crate::pointer;
use crate::source_line::GoldLine;
use crate::subschemas::field_names;
use crate::verdict::Verdict;

#[derive(Args, Clone)]
#[command(next_help_heading = "Scoring")]
pub(super) struct Scheme {
    /// How closely a string must match the string in the gold answer
    #[arg(long = "match", value_name = "HOW", default_value = "folded")]
    text: TextMatch,
    /// Compare lists item by item; otherwise their order does not count
    #[arg(long)]
    ordered: bool,
    /// A field not to score, such as the free text in /summary or '/lines/*/note'; may be repeated
    #[arg(long, value_name = "POINTER", value_delimiter = ',')]
    unscored: Vec<String>,
    /// With `sensitive` values, the only names to print. Any other may be a secret key of a map.
    #[arg(skip)]
    public_names: Option<HashSet<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Right,
    /// The gold and the answer both say that there is no value.
    RightlyEmpty,
    Wrong,
    Missing,
}

pub(super) struct Marked<'a> {
    /// Its pointer, with `*` for the items of a list.
    pub(super) field: String,
    /// The same for a report, with secret keys masked.
    pub(super) shown: String,
    pub(super) mark: Mark,
    /// Those of its own doubts, and of the doubts about a list or object that it is in.
    pub(super) reasons: BTreeSet<&'a str>,
}

/// One text's values.
pub(super) struct Sheet<'a> {
    pub(super) verdict: &'a Verdict,
    pub(super) values: Vec<Marked<'a>>,
    /// The fields that `--unscored` took out.
    skipped: HashSet<String>,
}

/// Where a value stands in the gold and in the answer, which differs inside lists.
#[derive(Default)]
struct Place {
    field: String,
    shown: String,
    in_gold: String,
    in_answer: String,
}

struct Marker<'a, 'v> {
    scheme: &'a Scheme,
    skipped: HashSet<String>,
    unscored_values: HashSet<&'a str>,
    doubts: HashMap<&'v str, Vec<&'v str>>,
    has_answer: bool,
    values: Vec<Marked<'v>>,
}

impl Scheme {
    pub(super) fn for_contract(&self, shape: &Shape) -> Self {
        let whole = |field: &String| {
            pointer::steps(field).iter().fold(String::new(), |at, step| pointer::child(&at, step))
        };
        let public_names = shape.has_sensitive_values().then(|| {
            field_names(shape.schema().as_value()).into_iter().map(str::to_owned).collect()
        });
        Self { unscored: self.unscored.iter().map(whole).collect(), public_names, ..*self }
    }

    /// `None` for a text without a verdict.
    pub(super) fn mark_all<'a>(
        &self,
        texts: &[GoldLine],
        verdicts: &'a [Option<Verdict>],
    ) -> Vec<Option<Sheet<'a>>> {
        let mark = |(text, verdict): (&GoldLine, &'a Option<Verdict>)| {
            Some(self.mark(text, verdict.as_ref()?))
        };
        texts.iter().zip(verdicts).map(mark).collect()
    }

    pub(super) fn note_idle_pointers(&self, sheets: &[Option<Sheet<'_>>]) {
        for field in &self.unscored {
            if !sheets.iter().flatten().any(|sheet| sheet.skipped.contains(field)) {
                output::note(format_args!("note: --unscored names {field}, which no text has"));
            }
        }
    }

    fn mark<'a>(&self, text: &GoldLine, verdict: &'a Verdict) -> Sheet<'a> {
        let answer = verdict.accepted.as_ref().or(verdict.draft.as_ref());
        let mut doubts: HashMap<_, Vec<_>> = HashMap::new();
        for doubt in &verdict.doubts {
            // A masked key could be any of its map's.
            let path = doubt.path.split_once("/***").map_or(&*doubt.path, |(map, _)| map);
            doubts.entry(path).or_default().push(doubt.reason.as_str());
        }
        if answer.is_none() {
            doubts.insert("", vec!["fault"]);
        }
        let mut marker = Marker {
            scheme: self,
            skipped: HashSet::new(),
            unscored_values: text.unscored.iter().map(String::as_str).collect(),
            doubts,
            has_answer: answer.is_some(),
            values: Vec::new(),
        };
        marker.value(&Place::default(), &text.gold, answer.unwrap_or(&Json::Null));
        Sheet { verdict, values: marker.values, skipped: marker.skipped }
    }
}

impl Marker<'_, '_> {
    fn skips(&mut self, field: &String) -> bool {
        let is_unscored = self.scheme.unscored.contains(field);
        self.skipped.extend(is_unscored.then(|| field.clone()));
        is_unscored
    }

    fn value(&mut self, place: &Place, gold: &Json, answer: &Json) {
        if self.skips(&place.field) || self.unscored_values.contains(place.in_gold.as_str()) {
            return;
        }
        let has_members =
            |value: &Json| matches!(value, Json::Object(members) if !members.is_empty());
        match (gold, answer) {
            _ if is_empty(gold) && is_empty(answer) => {
                // An empty list belongs with the lists that have items.
                let is_list = [gold, answer].iter().any(|value| matches!(value, Json::List(_)));
                let items = is_list.then(|| place.item(None, None));
                let place = items.as_ref().unwrap_or(place);
                if !self.skips(&place.field) {
                    self.add(
                        place,
                        if self.has_answer { Mark::RightlyEmpty } else { Mark::Missing },
                    );
                }
            }
            (Json::List(gold), Json::List(answer)) => self.items(place, gold, answer),
            (Json::List(gold), Json::Null) => self.items(place, gold, &[]),
            (Json::Null, Json::List(answer)) => self.items(place, &[], answer),
            (Json::Object(_) | Json::Null, Json::Object(_) | Json::Null)
                if has_members(gold) || has_members(answer) =>
            {
                self.members(place, gold, answer)
            }
            _ if is_empty(answer) => self.add(place, Mark::Missing),
            _ => {
                let is_right = self.scheme.text.key(gold) == self.scheme.text.key(answer);
                self.add(place, if is_right { Mark::Right } else { Mark::Wrong });
            }
        }
    }

    fn members(&mut self, place: &Place, gold: &Json, answer: &Json) {
        let mut given: HashMap<_, _> = answer.children().into_iter().collect();
        for (name, gold) in gold.children() {
            self.value(
                &place.member(&name, self.scheme),
                gold,
                given.remove(&name).unwrap_or(&Json::Null),
            );
        }
        // An empty member that the gold leaves out would count only for the models that write it.
        for (name, value) in answer.children() {
            if given.contains_key(&name) && !is_empty(value) {
                self.value(&place.member(&name, self.scheme), &Json::Null, value);
            }
        }
    }

    fn items(&mut self, place: &Place, gold: &[Json], answer: &[Json]) {
        let partners = if self.scheme.ordered {
            (0..gold.len()).map(|index| (index < answer.len()).then_some(index)).collect()
        } else {
            partners(gold, answer, self.scheme.text)
        };
        for (index, partner) in partners.iter().enumerate() {
            let item = partner.map_or(&Json::Null, |partner| &answer[partner]);
            self.value(&place.item(Some(index), *partner), &gold[index], item);
        }
        let taken: HashSet<_> = partners.into_iter().flatten().collect();
        for (index, item) in answer.iter().enumerate().filter(|(index, _)| !taken.contains(index)) {
            self.value(&place.item(None, Some(index)), &Json::Null, item);
        }
    }

    fn add(&mut self, place: &Place, mark: Mark) {
        let doubts = pointer::lineage(&place.in_answer).filter_map(|outer| self.doubts.get(outer));
        let (field, shown) = (place.field.clone(), place.shown.clone());
        self.values.push(Marked {
            field,
            shown,
            mark,
            reasons: doubts.flatten().copied().collect(),
        });
    }
}

impl Place {
    fn member(&self, name: &str, scheme: &Scheme) -> Self {
        let is_public = scheme.public_names.as_ref().is_none_or(|names| names.contains(name));
        Self {
            field: pointer::child(&self.field, name),
            shown: pointer::child(&self.shown, if is_public { name } else { MASK }),
            in_gold: pointer::child(&self.in_gold, name),
            in_answer: pointer::child(&self.in_answer, name),
        }
    }

    /// In a pointer, `-` is the item that a list does not have.
    fn item(&self, in_gold: Option<usize>, in_answer: Option<usize>) -> Self {
        let step = |index: Option<usize>| index.map_or("-".to_owned(), |index| index.to_string());
        Self {
            field: pointer::child(&self.field, "*"),
            shown: pointer::child(&self.shown, "*"),
            in_gold: pointer::child(&self.in_gold, &step(in_gold)),
            in_answer: pointer::child(&self.in_answer, &step(in_answer)),
        }
    }
}

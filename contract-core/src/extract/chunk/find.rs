//! What replies say, as a tree in which each value knows its place and its chunk.

use std::collections::HashMap;
use std::ops::Range;

use crate::ground::{Inquiry, Source, Spot};
use crate::guard::Reading;
use crate::json::{Canonical, Kind, Node};
use crate::outcome::{Doubt, DoubtReason, LeftOut};
use crate::shape::{Absence, Field, Form, Part};
use crate::text::{Path, Segment, pointer_token};
use crate::validate::{Visit, visit};

/// One value, from one reply or merged from several.
pub(super) struct Find {
    pub(super) content: Content,
    pub(super) spot: Option<Spot>,
    pub(super) witness: Witness,
    /// Their paths start at this value.
    pub(super) doubts: Vec<Doubt>,
    /// What would have stood here, or in this list. Their paths are set when the answer is written.
    pub(super) left_out: Vec<LeftOut>,
    /// The faulty value that this `null` stands for.
    pub(super) replaced: Option<Box<Self>>,
}

pub(super) enum Content {
    /// A scalar, or a list or object that is not taken apart.
    Leaf(Leaf),
    Record(Record),
    List(Vec<Find>),
    /// Its items have their meaning from their positions, so it is taken whole or not at all.
    Tuple(Vec<Find>),
    /// Different values for one place, the likeliest first. There are at least two.
    Conflict(Vec<Find>),
}

pub(super) struct Leaf {
    pub(super) json: String,
    /// What equal values share, whatever their case and spacing.
    pub(super) key: String,
    /// Whether it stands where the contract has a list or an object.
    pub(super) is_misplaced: bool,
}

pub(super) struct Record {
    /// Tells the variants of a union apart.
    pub(super) variant: String,
    pub(super) members: Vec<Member>,
    /// Whether it lacks a required field, and has a list or an object under a name that is no field.
    pub(super) is_misnamed: bool,
}

pub(super) struct Member {
    pub(super) name: String,
    /// The name as a path may show it.
    pub(super) step: Segment,
    pub(super) value: Find,
}

/// The reply that a value is from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Witness {
    pub(super) chunk: Range<usize>,
    /// Whether another reply about the same chunk counts for more.
    pub(super) is_superseded: bool,
}

/// What the contract says of a node.
struct Description {
    form: Arrangement,
    variant: String,
    is_misnamed: bool,
    step: Option<Segment>,
}

#[derive(PartialEq, Eq)]
enum Arrangement {
    Object,
    List,
    Tuple,
    Any,
    Scalar,
}

impl Record {
    pub(super) fn is_map(&self) -> bool {
        self.variant.is_empty()
    }
}

impl Find {
    pub(super) fn new(content: Content, witness: Witness) -> Self {
        Self {
            content,
            spot: None,
            witness,
            doubts: Vec::new(),
            left_out: Vec::new(),
            replaced: None,
        }
    }

    pub(super) fn nothing(witness: Witness) -> Self {
        let null = || "null".to_owned();
        Self::new(Content::Leaf(Leaf { json: null(), key: null(), is_misplaced: false }), witness)
    }

    /// `source` is that of the chunk.
    pub(super) fn of(reading: &Reading, source: &Source, witness: Witness) -> Self {
        let shape = &reading.shape;
        let mut find = reading.with_answer(|answer| {
            let mut descriptions = HashMap::new();
            visit(shape, shape.answer(), answer, &mut |visit: &Visit<'_>| {
                descriptions.insert(visit.node.index(), Description::of(visit));
            });
            let spots = Inquiry { shape, answer, source, today: None, is_item: true }.spots();
            Converter { descriptions, spots, witness }.convert(answer)
        });
        let is_kept = |doubt: &&Doubt| doubt.reason() == DoubtReason::Fault || doubt.is_of_reply();
        find.attach(reading.doubts().iter().filter(is_kept).cloned().collect(), 0);
        find.forget_what_merging_mends();
        find
    }

    /// Hands each doubt down to the value that it is about. Their paths start `depth` steps above.
    pub(super) fn attach(&mut self, doubts: Vec<Doubt>, depth: usize) {
        if doubts.is_empty() {
            return;
        }
        let mut by_step: HashMap<Option<String>, Vec<Doubt>> = HashMap::new();
        for doubt in doubts {
            let step = doubt.path().segments().get(depth).map(Segment::name);
            by_step.entry(step).or_default().push(doubt);
        }
        let mut hand = |step: String, inner: &mut Self| {
            inner.attach(by_step.remove(&Some(step)).unwrap_or_default(), depth + 1);
        };
        match &mut self.chosen_mut().content {
            Content::Record(record) => {
                record.members.iter_mut().for_each(|it| hand(it.name.clone(), &mut it.value));
            }
            Content::List(items) | Content::Tuple(items) => {
                items.iter_mut().enumerate().for_each(|(at, item)| hand(at.to_string(), item));
            }
            Content::Leaf(_) | Content::Conflict(_) => {}
        }
        let mut own: Vec<_> = by_step.into_values().flatten().collect();
        own.sort_by_cached_key(|doubt| (doubt.position, doubt.path().to_string()));
        for mut doubt in own {
            doubt.path = doubt.path().segments().iter().skip(depth).cloned().collect::<Path>();
            self.doubts.push(doubt);
        }
    }

    /// The faults of a list or an object are found again in the merged answer, if they are left. An
    /// item that a correction dropped is taken from the reply before.
    fn forget_what_merging_mends(&mut self) {
        if !matches!(self.content, Content::Leaf(_)) {
            self.doubts.retain(|doubt| doubt.reason() != DoubtReason::Fault);
        }
        if matches!(self.content, Content::List(_)) {
            self.doubts.retain(|doubt| doubt.reason() != DoubtReason::Changed);
        }
        self.inner_mut().into_iter().for_each(Self::forget_what_merging_mends);
    }

    /// Itself, or in a conflict the value that goes into the answer.
    pub(super) fn chosen_mut(&mut self) -> &mut Self {
        if let Content::Conflict(ref mut rivals) = self.content {
            rivals[0].chosen_mut()
        } else {
            self
        }
    }

    /// The values directly inside it.
    pub(super) fn inner(&self) -> Vec<&Self> {
        match &self.content {
            Content::Leaf(_) => Vec::new(),
            Content::Record(record) => record.members.iter().map(|member| &member.value).collect(),
            Content::List(items) | Content::Tuple(items) => items.iter().collect(),
            Content::Conflict(rivals) => vec![&rivals[0]],
        }
    }

    pub(super) fn inner_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.content {
            Content::Leaf(_) => Vec::new(),
            Content::Record(record) => record.members.iter_mut().map(|it| &mut it.value).collect(),
            Content::List(items) | Content::Tuple(items) => items.iter_mut().collect(),
            Content::Conflict(rivals) => vec![&mut rivals[0]],
        }
    }

    /// Whether it is how a model says that a chunk lacks a value.
    pub(super) fn says_nothing(&self) -> bool {
        match &self.content {
            Content::Leaf(leaf) => leaf.key == "null" || leaf.key == "\"\"",
            Content::Record(record) => record.members.iter().all(|it| it.value.says_nothing()),
            Content::List(items) => items.is_empty(),
            Content::Tuple(_) | Content::Conflict(_) => false,
        }
    }

    pub(super) fn own_fault(&self) -> Option<&Doubt> {
        self.doubts.iter().find(|doubt| doubt.reason() == DoubtReason::Fault)
    }

    /// Whether it or any value in it is at fault.
    pub(super) fn has_fault(&self) -> bool {
        self.own_fault().is_some() || self.inner().into_iter().any(Self::has_fault)
    }

    /// The first place that it or any value in it has.
    pub(super) fn any_spot(&self) -> Option<&Spot> {
        self.spot.as_ref().or_else(|| self.inner().into_iter().find_map(Self::any_spot))
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(&self.content, Content::Leaf(leaf) if leaf.json == "null")
    }

    /// Whether it is an object of which no chunk has any value.
    pub(super) fn is_empty_record(&self) -> bool {
        matches!(self.content, Content::Record(_)) && self.says_nothing()
    }

    pub(super) fn holds_list(&self) -> bool {
        matches!(self.content, Content::List(_)) || self.inner().into_iter().any(Self::holds_list)
    }

    /// The key of each value of an object that is given and not at fault, by its pointer.
    pub(super) fn sound_values(&self) -> HashMap<String, String> {
        let Content::Record(record) = &self.content else {
            let is_sound = !self.says_nothing() && !self.has_fault();
            return is_sound.then(|| (String::new(), self.key())).into_iter().collect();
        };
        let under = |member: &Member| {
            let (step, values) = (pointer_token(&member.name), member.value.sound_values());
            values.into_iter().map(move |(rest, key)| (format!("/{step}{rest}"), key))
        };
        record.members.iter().flat_map(under).collect()
    }

    /// Whether the reply has something else where a list or an object of the answer should be, so
    /// that nobody knows what the chunk holds.
    pub(super) fn lacks_frame(&self) -> bool {
        match &self.content {
            Content::Leaf(leaf) => leaf.is_misplaced && !self.is_null(),
            Content::Record(record) => {
                record.is_misnamed || record.members.iter().any(|it| it.value.lacks_frame())
            }
            Content::List(_) | Content::Tuple(_) | Content::Conflict(_) => false,
        }
    }

    /// What equal values share.
    pub(super) fn key(&self) -> String {
        match &self.content {
            Content::Leaf(leaf) => leaf.key.clone(),
            Content::Record(record) => {
                let given = record.members.iter().filter(|member| !member.value.says_nothing());
                let mut members: Vec<_> =
                    given.map(|it| format!("{:?}:{}", it.name, it.value.key())).collect();
                members.sort_unstable();
                format!("{{{}}}", members.join(","))
            }
            Content::List(items) | Content::Tuple(items) => {
                format!("[{}]", items.iter().map(Self::key).collect::<Vec<_>>().join(","))
            }
            Content::Conflict(rivals) => rivals[0].key(),
        }
    }
}

impl Description {
    fn of(visit: &Visit<'_>) -> Self {
        let part = visit.part;
        let form = match &part.form {
            Form::Object(_) => Arrangement::Object,
            Form::List(_) if part.leading.is_empty() => Arrangement::List,
            Form::List(_) | Form::Tuple(_) => Arrangement::Tuple,
            Form::Any => Arrangement::Any,
            Form::Null
            | Form::Boolean
            | Form::Integer { .. }
            | Form::Number(_)
            | Form::Text
            | Form::Choice(_)
            | Form::Nullable(_)
            | Form::Union(_)
            | Form::Reference(_) => Arrangement::Scalar,
        };
        let is_misnamed = is_misnamed(part, visit.node);
        Self { form, variant: variant(part), is_misnamed, step: visit.trail.last_step() }
    }
}

fn is_misnamed(part: &Part, node: Node<'_>) -> bool {
    let Some(object) = part.as_object().filter(|_| node.kind() == Kind::Object) else {
        return false;
    };
    let is_given = |field: &Field| node.members().any(|(key, _)| field.answers_to(key.text()));
    node.members().any(|(key, value)| !value.is_leaf() && object.field(key.text()).is_none())
        && object.fields.iter().any(|field| field.absence == Absence::Refused && !is_given(field))
}

/// The names of the fields, each with its value if it can have only one.
fn variant(part: &Part) -> String {
    let mut fields: Vec<_> = (part.fields().iter())
        .map(|field| match field.part.choices() {
            [tag] => format!("{}={}", field.name, tag.value),
            _ => field.name.clone(),
        })
        .collect();
    fields.sort_unstable();
    fields.join(",")
}

struct Converter {
    descriptions: HashMap<usize, Description>,
    spots: HashMap<usize, Spot>,
    witness: Witness,
}

impl Converter {
    fn convert(&mut self, node: Node<'_>) -> Find {
        use Arrangement::{Any, List, Object, Scalar, Tuple};
        let spot = self.spots.remove(&node.index());
        let description = self.descriptions.remove(&node.index());
        let is_misnamed = description.as_ref().is_some_and(|it| it.is_misnamed);
        let (form, variant) =
            description.map_or((Scalar, String::new()), |it| (it.form, it.variant));
        let mut items = || node.items().map(|item| self.convert(item)).collect();
        let content = match (node.kind(), &form) {
            (Kind::List, List | Any) => Content::List(items()),
            (Kind::List, Tuple) => Content::Tuple(items()),
            // An object with a place of its own is one value, as a duration is.
            (Kind::Object, Object | Any) if spot.is_none() => {
                Content::Record(Record { variant, members: self.members(node), is_misnamed })
            }
            _ => Content::Leaf(Leaf {
                json: node.to_json(),
                key: key(node),
                is_misplaced: matches!(form, Object | List) && spot.is_none(),
            }),
        };
        Find { spot, ..Find::new(content, self.witness.clone()) }
    }

    fn members(&mut self, object: Node<'_>) -> Vec<Member> {
        let member = |(key, value): (Node<'_>, Node<'_>)| {
            let step = self.descriptions.get_mut(&value.index()).and_then(|it| it.step.take());
            let step = step.unwrap_or_else(|| Segment::Key(key.shown_key().to_owned()));
            Member { name: key.text().to_owned(), step, value: self.convert(value) }
        };
        object.kept_members().map(member).collect()
    }
}

fn key(node: Node<'_>) -> String {
    if node.kind() != Kind::Text {
        return Canonical::from(node).to_string();
    }
    let words: Vec<_> = node.text().split_whitespace().collect();
    format!("{:?}", words.join(" ").to_lowercase())
}

//! All of a reply that was read, but its typed value.

use std::sync::OnceLock;

use serde_json::Value;

use crate::ground::Evidence;
use crate::json::{Canonical, Document, Node, Tree};
use crate::outcome::{Attempt, Doubt, DoubtReason, LeftOut, Repair};
use crate::read::Answer;
use crate::shape::Shape;
use crate::text::Trail;
use crate::validate::Judged;

#[derive(Clone)]
pub(crate) struct Reading {
    pub(crate) shape: Shape,
    pub(crate) text: String,
    pub(crate) tree: Tree,
    pub(crate) repairs: Vec<Repair>,
    pub(crate) evidence: Vec<Evidence>,
    doubts: Vec<Doubt>,
    /// Whether it is a draft of a reply that was cut off.
    pub(crate) is_cut: bool,
    pub(crate) left_out: Vec<LeftOut>,
    /// The text of the source, if the extraction has put transcripts into it.
    pub(crate) transcript: Option<String>,
    pub(crate) attempts: Vec<Attempt>,
    pub(crate) consultations: Vec<Attempt>,
    json: OnceLock<Value>,
}

impl Reading {
    #[inline]
    pub(super) fn new(shape: &Shape, text: &str, Answer { tree, repairs }: Answer) -> Self {
        Self {
            shape: shape.clone(),
            text: text.to_owned(),
            tree,
            repairs,
            evidence: Vec::new(),
            doubts: Vec::new(),
            is_cut: false,
            left_out: Vec::new(),
            transcript: None,
            attempts: Vec::new(),
            consultations: Vec::new(),
            json: OnceLock::new(),
        }
    }

    pub(crate) fn document(&self) -> Document<'_> {
        Document { reply: &self.text, tree: &self.tree }
    }

    /// Calls `read` with the answer's node, which is inside any wrapper.
    pub(crate) fn with_answer<R>(&self, read: impl FnOnce(Node<'_>) -> R) -> R {
        read(self.shape.answer_node(self.document().root()))
    }

    /// Calls `read` with the answer, to place what the user's code says about it.
    pub(crate) fn with_judged<R>(&self, read: impl FnOnce(&Judged<'_>) -> R) -> R {
        let (shape, path) = (&self.shape, self.shape.answer_path());
        self.with_answer(|answer| {
            read(&Judged::new(shape, shape.answer(), answer, &Trail::From(&path)))
        })
    }

    pub(crate) fn doubts(&self) -> &[Doubt] {
        &self.doubts
    }

    /// Keeps the doubts in the order of the answer, and each once.
    pub(crate) fn doubt(&mut self, doubts: Vec<Doubt>) {
        if doubts.is_empty() {
            return;
        }
        self.doubts.extend(doubts);
        self.doubts.sort_by_cached_key(|it| (it.position, it.path().to_string(), it.reason()));
        self.doubts.dedup_by(|later, kept| {
            later.reason() == kept.reason() && later.words == kept.words && later.path == kept.path
        });
    }

    pub(crate) fn forget(&mut self, reason: DoubtReason) {
        self.doubts.retain(|doubt| doubt.reason() != reason);
    }

    #[expect(clippy::redundant_closure_for_method_calls, reason = "a method names one lifetime")]
    pub(crate) fn json(&self) -> &Value {
        self.json.get_or_init(|| self.with_answer(|answer| answer.to_value()))
    }

    #[expect(clippy::redundant_closure_for_method_calls, reason = "a method names one lifetime")]
    pub(crate) fn json_text(&self) -> String {
        self.with_answer(|answer| answer.to_json())
    }

    pub(crate) fn canonical_json(&self) -> String {
        self.with_answer(|answer| Canonical::from(answer).to_string())
    }

    #[expect(clippy::redundant_closure_for_method_calls, reason = "a method names one lifetime")]
    pub(super) fn masked_json(&self) -> Value {
        self.with_answer(|answer| answer.masked())
    }
}

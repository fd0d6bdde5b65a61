//! The sound items of a list, beside the faults of the others.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::de::DeserializeOwned;

use super::Guard;
use super::check::Basis;
use crate::ground::Source;
use crate::guard::Accepted;
use crate::json::{Document, Kind, Node, Tree};
use crate::outcome::{
    Code, Grounds, Rejection, RejectionKind, Repair, Reply, Violation, Violations,
};
use crate::read::{Answer, Unread};
use crate::shape::{Outline, Part, Shape};
use crate::text::{Path, Segment};
use crate::validate::validate;

/// The items of a list, sorted into accepted items and rejected items with their faults.
#[derive(Debug, Clone)]
pub struct Items<T> {
    accepted: Vec<(usize, Accepted<T>)>,
    rejected: Vec<usize>,
    rejection: Option<Rejection>,
}

impl<T> Items<T> {
    /// The accepted items, each with its index in the reply.
    pub fn accepted(&self) -> &[(usize, Accepted<T>)] {
        &self.accepted
    }

    /// Returns the [`accepted`](Self::accepted) items by value.
    pub fn into_accepted(self) -> Vec<(usize, Accepted<T>)> {
        self.accepted
    }

    /// The index of each rejected item.
    pub fn rejected(&self) -> &[usize] {
        &self.rejected
    }

    /// The faults of the rejected items, with paths that start at the list.
    pub fn violations(&self) -> &[Violation] {
        self.rejection.as_ref().map_or(&[], Rejection::violations)
    }

    /// The faults of the rejected items as a rejection with feedback, if any item was rejected.
    pub fn rejection(&self) -> Option<&Rejection> {
        self.rejection.as_ref()
    }
}

impl<T: DeserializeOwned> Guard<T> {
    /// Reads a reply that is a list of `T`, and checks each item separately.
    ///
    /// Observers get one event for the reply, which counts as accepted only if every item is
    /// accepted.
    ///
    /// ```
    /// let items = contract_core::Guard::<u8>::new().check_items("[1, 300, 3]", None)?;
    /// assert_eq!(items.accepted().len(), 2);
    /// assert_eq!(items.violations()[0].path(), "/1");
    /// # Ok::<(), contract_core::Rejection>(())
    /// ```
    ///
    /// # Errors
    /// The reply does not hold exactly one complete list. A list that was cut off is rejected,
    /// because nobody knows which items it lacks.
    pub fn check_items<'a>(
        &self,
        reply: impl Into<Reply<'a>>,
        source: Option<&Source>,
    ) -> Result<Items<T>, Rejection> {
        let reply = reply.into();
        let list = self
            .read_list(&reply)
            .inspect_err(|rejection| self.publish(Err(rejection), &reply, source))?;
        let items = self.check_each(&reply, &list, source);
        self.publish(items.rejection().map_or(Ok(&list.repairs), Err), &reply, source);
        Ok(items)
    }

    /// The one whole list in a reply, whatever faults its items have.
    fn read_list(&self, reply: &Reply<'_>) -> Result<Answer, Rejection> {
        let item = self.plain.outline();
        let list = Shape::new(Outline { root: Part::list(item.root.clone()), ..item.clone() });
        let unread = match self.read(&list, reply) {
            Ok(answer) => return Ok(answer),
            Err(unread) => *unread,
        };
        let is_echo = unread.violations.stored.iter().any(|fault| fault.code() == Code::SchemaEcho);
        let is_list =
            unread.faulty_answer().is_some_and(|answer| answer.tree.entries[0].kind == Kind::List);
        match unread {
            Unread { answer: Some(answer), .. } if is_list && !is_echo => Ok(answer),
            unread => Err(self.reject(reply.text(), unread)),
        }
    }

    fn check_each(&self, reply: &Reply<'_>, list: &Answer, source: Option<&Source>) -> Items<T> {
        let text = reply.text();
        let cap = self.settings.limits.violations;
        let (mut accepted, mut rejected) = (Vec::new(), Vec::new());
        let (mut violations, mut kinds) = (Violations::new(cap), BTreeSet::new());
        let document = Document { reply: text, tree: &list.tree };
        for (index, node) in document.root().items().enumerate() {
            let repairs = repairs_within(&list.repairs, &node.span());
            match self.check_item(reply, node, repairs, source, cap - violations.stored.len()) {
                Ok(item) => accepted.push((index, item)),
                Err((kind, faults)) => {
                    rejected.push(index);
                    kinds.insert(kind);
                    violations.count += faults.count - faults.stored.len();
                    for fault in faults.stored {
                        let path = Path::default().child(Segment::Index(index)).join(fault.path());
                        violations.add(|| fault.with_path(path));
                    }
                }
            }
        }
        // The kinds are in the order of the layers.
        let rejection = kinds.pop_first().map(|kind| {
            Rejection::from(Grounds {
                kind,
                violations,
                raw: text.to_owned(),
                repairs: list.repairs.clone(),
                partial: None,
                language: self.settings.language,
            })
        });
        Items { accepted, rejected, rejection }
    }

    fn check_item(
        &self,
        reply: &Reply<'_>,
        node: Node<'_>,
        repairs: Vec<Repair>,
        source: Option<&Source>,
        cap: usize,
    ) -> Result<Accepted<T>, (RejectionKind, Violations)> {
        // The copy holds its own text, so an item does not keep the whole reply.
        let mut tree = Tree::default();
        tree.push_copy(node, None);
        let faults =
            validate(&self.plain, Document { reply: "", tree: &tree }.root(), cap).violations;
        if !faults.is_empty() {
            return Err((RejectionKind::Structure, faults));
        }
        let verdict = self
            .build_and_ground(
                &self.plain,
                reply,
                Answer { tree, repairs },
                Basis { source, is_item: true },
            )
            .and_then(|item| self.apply_rules(item));
        self.heed_doubts(verdict)
            .map_err(|rejection| (rejection.kind(), rejection.faults().clone()))
    }
}

fn repairs_within(repairs: &[Repair], span: &Range<usize>) -> Vec<Repair> {
    let count_before = |end: usize| repairs.partition_point(|repair| repair.span().start < end);
    repairs[count_before(span.start)..count_before(span.end)].to_vec()
}

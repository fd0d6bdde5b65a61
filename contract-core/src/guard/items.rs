//! The sound items of a list, beside the faults of the others.

use serde::de::DeserializeOwned;

use super::Guard;
use crate::ground::Source;
use crate::guard::Accepted;
use crate::json::{Document, Kind, Node, Tree};
use crate::outcome::{Code, Grounds, Rejection, RejectionKind, Reply, Violation, Violations};
use crate::read::{Answer, Unread};
use crate::shape::{Outline, Part, Shape};
use crate::text::{Path, Segment};
use crate::validate::validate;

/// The items of a list, each either accepted or accounted for by its violations.
#[derive(Debug, Clone)]
pub struct Items<T> {
    accepted: Vec<(usize, Accepted<T>)>,
    rejected: Vec<usize>,
    rejection: Option<Rejection>,
}

impl<T> Items<T> {
    /// The sound items, each with its index in the reply.
    pub fn accepted(&self) -> &[(usize, Accepted<T>)] {
        &self.accepted
    }

    /// As [`accepted`](Self::accepted), by value.
    pub fn into_accepted(self) -> Vec<(usize, Accepted<T>)> {
        self.accepted
    }

    /// The index of every other item.
    pub fn rejected(&self) -> &[usize] {
        &self.rejected
    }

    /// The faults of those items, with paths that start at the list.
    pub fn violations(&self) -> &[Violation] {
        self.rejection.as_ref().map_or(&[], Rejection::violations)
    }

    /// The same faults with their feedback, if there are any.
    pub fn rejection(&self) -> Option<&Rejection> {
        self.rejection.as_ref()
    }
}

impl<T: DeserializeOwned> Guard<T> {
    /// Reads a reply that is a list of `T`, and takes each item through every layer by itself.
    ///
    /// ```
    /// let items = contract_core::Guard::<u8>::new().check_items("[1, 300, 3]", None)?;
    /// assert_eq!(items.accepted().len(), 2);
    /// assert_eq!(items.violations()[0].path(), "/1");
    /// # Ok::<(), contract_core::Rejection>(())
    /// ```
    ///
    /// # Errors
    /// The reply holds no single, whole list. Nobody knows what a cut-off list lacks.
    pub fn check_items<'a>(
        &self,
        reply: impl Into<Reply<'a>>,
        source: Option<&Source>,
    ) -> Result<Items<T>, Rejection> {
        let (reply, item) = (reply.into(), self.plain.outline());
        let (text, cap) = (reply.text(), self.settings.limits.violations);
        let list = Shape::new(Outline { root: Part::list(item.root.clone()), ..item.clone() });
        let answer = match self.read(&list, &reply).map_err(|unread| *unread) {
            Ok(answer) => answer,
            Err(Unread { kind: RejectionKind::Structure, answer: Some(answer), violations })
                if answer.tree.entries[0].kind == Kind::List
                    && violations
                        .stored
                        .iter()
                        .all(|violation| violation.code() != Code::SchemaEcho) =>
            {
                answer
            }
            Err(unread) => return Err(self.reject(text, unread)),
        };
        let (mut accepted, mut rejected, mut violations, mut kind) =
            (Vec::new(), Vec::new(), Violations::new(cap), None);
        let document = Document { reply: text, tree: &answer.tree };
        for (index, node) in document.root().items().enumerate() {
            let first =
                answer.repairs.partition_point(|repair| repair.span().start < node.span().start);
            let repairs = answer.repairs[first..]
                .iter()
                .take_while(|repair| repair.span().start < node.span().end)
                .cloned()
                .collect();
            match self.check_item(node, repairs, source, cap - violations.stored.len()) {
                Ok(item) => accepted.push((index, item)),
                Err((its_kind, faults)) => {
                    rejected.push(index);
                    kind = kind.into_iter().chain([its_kind]).min();
                    violations.count += faults.count - faults.stored.len();
                    for fault in faults.stored {
                        let path = Path::default().child(Segment::Index(index)).join(fault.path());
                        violations.add(|| fault.with_path(path));
                    }
                }
            }
        }
        let grounds = |kind| Grounds {
            kind,
            violations,
            raw: text.to_owned(),
            repairs: answer.repairs.clone(),
            partial: None,
            language: self.settings.language,
        };
        Ok(Items { accepted, rejected, rejection: kind.map(grounds).map(Rejection::from) })
    }

    fn check_item(
        &self,
        node: Node<'_>,
        repairs: Vec<crate::outcome::Repair>,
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
            .build_and_ground(&self.plain, "", Answer { tree, repairs }, source)
            .and_then(|item| self.apply_rules(item));
        verdict.map_err(|rejection| (rejection.kind(), rejection.faults().clone()))
    }
}

//! The source as lines of tokens, with what a label's search asks of each.

use std::ops::Range;

use crate::ground::index::{Index, Wanted};
use crate::ground::lexicon::Term;
use crate::ground::mention::{Mention, Value};
use crate::ground::token::{Class, Gap, Tokens};

/// The most tokens between a label and its value.
pub(super) const REACH: usize = 48;

/// The kind of value that a label stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::ground) enum Sought {
    Text,
    Number,
    Date,
    Time,
}

impl Sought {
    pub(in crate::ground) fn of(wanted: &Wanted) -> Self {
        wanted.meaning().as_ref().map_or(Self::Text, Self::of_value)
    }

    pub(in crate::ground) fn of_value(value: &Value) -> Self {
        match value {
            Value::Number(_) | Value::Length(_) => Self::Number,
            Value::Date(_) | Value::Moment(_) | Value::Instant(_) => Self::Date,
            Value::Time(_) => Self::Time,
        }
    }
}

pub(super) struct Sheet<'a> {
    pub(super) index: &'a Index,
    pub(super) tokens: &'a Tokens,
    pub(super) sought: Sought,
    /// The first token of each line that has any, and then the end.
    starts: Vec<usize>,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(index: &'a Index, sought: Sought) -> Self {
        let tokens = index.tokens();
        let starts = (0..=tokens.len()).filter(|at| tokens.gap(*at) >= Gap::Line).collect();
        Self { index, tokens, sought, starts }
    }

    pub(super) fn line_of(&self, token: usize) -> usize {
        self.starts.partition_point(|start| *start <= token) - 1
    }

    pub(super) fn line(&self, line: usize) -> Option<Range<usize>> {
        Some(*self.starts.get(line)?..*self.starts.get(line + 1)?)
    }

    /// The mention of the sought kind that starts at this token.
    pub(super) fn value_at(&self, token: usize) -> Option<&'a Mention> {
        let mut mentions = self.index.mentions_in(token..token + 1).iter();
        mentions
            .find(|mention| mention.values().any(|value| Sought::of_value(value) == self.sought))
    }

    pub(super) fn means(&self, token: usize, term: Term) -> bool {
        self.index.phrase_end(token, |own| own == term).is_some()
    }

    /// Where the mark or the currency at this token ends. Neither says anything by itself.
    pub(super) fn past_filler(&self, token: usize) -> Option<usize> {
        let currency = self.index.phrase_end(token, |term| matches!(term, Term::Currency(_)));
        currency.or_else(|| (self.tokens.class(token)? == Class::Mark).then_some(token + 1))
    }

    /// Whether these tokens are more than marks and currencies.
    pub(super) fn says_something(&self, tokens: &Range<usize>) -> bool {
        self.past_fillers(tokens.clone()) < tokens.end
    }

    /// Where the first token is that is no mark or currency, or else the end. It looks only as far
    /// as a long rule between the rows of a table goes.
    pub(super) fn past_fillers(&self, tokens: Range<usize>) -> usize {
        let mut at = tokens.start;
        while at < tokens.end.min(tokens.start + 4 * REACH)
            && self.value_at(at).is_none()
            && let Some(next) = self.past_filler(at)
        {
            at = next;
        }
        at.min(tokens.end)
    }

    pub(super) fn has_digits(&self, mut tokens: Range<usize>) -> bool {
        tokens.any(|at| self.tokens.class(at) == Some(Class::Digits))
    }

    /// Whether the line sums a table up, as "Subtotal" and "Cash" do.
    pub(super) fn is_summary(&self, line: Range<usize>) -> bool {
        self.says_something(&line) && self.means(self.past_fillers(line), Term::Summary)
    }
}

/// A word such as "is", "of" or "the", which leads from a label to its value in running text.
pub(super) fn is_small_word(term: Term) -> bool {
    use Term::{A, At, In, Of, On, Past, Plain, The};
    matches!(term, Plain | A | The | Of | On | In | At | Past)
}

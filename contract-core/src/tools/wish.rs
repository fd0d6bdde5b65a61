//! What one message of a user says about how often an action is wanted.

use super::action::Action;
use crate::text::{Wording, vocabularies, whole_matches};

pub(super) struct Wish<'a> {
    whole: Wording,
    /// Without those that have a negation.
    clauses: Vec<Wording>,
    action: &'a Action,
}

impl<'a> Wish<'a> {
    pub(super) fn new(text: &str, action: &'a Action) -> Self {
        let whole = Wording::new(text);
        let clauses =
            whole.clauses().filter(|clause| !clause.has(|words| words.negations)).collect();
        Self { whole, clauses, action }
    }

    /// As in "twice", "3 refunds" and 两笔, and not as in "I was charged twice". It is at least 1.
    pub(super) fn count(&self, tool: &str) -> usize {
        let plurals: Vec<_> = words_of(tool).into_iter().map(|word| word + "s").collect();
        let requests = self.clauses.iter().filter(|clause| !clause.has(|words| words.past));
        requests.filter_map(|clause| stated_count(clause.text(), &plurals)).max().unwrap_or(1)
    }

    /// As in "5 each", and "5 for the mug and 5 for the plate".
    pub(super) fn speaks_of_several(&self) -> bool {
        let is_repeated = |number: String| whole_matches(self.whole.text(), &number).count() > 1;
        self.clauses.iter().any(|clause| clause.has(|words| words.several))
            || self.action.numbers().any(is_repeated)
    }

    pub(super) fn says_again(&self) -> bool {
        self.clauses.iter().any(|clause| clause.has(|words| words.again))
    }

    /// Whether it names all values of the action, or the tool and one of them, and does not only give
    /// thanks or ask about it.
    pub(super) fn names_action(&self, tool: &str) -> bool {
        let whole = &self.whole;
        let is_question = whole.text().contains(['?', '？']) || whole.has(|words| words.questions);
        let has = |word: &String| {
            self.clauses.iter().any(|it| whole_matches(it.text(), word).next().is_some())
        };
        let values: Vec<_> = self.action.texts().chain(self.action.numbers()).collect();
        !whole.has(|words| words.thanks)
            && (!is_question || whole.has(|words| words.requests))
            && values.iter().any(has)
            && (values.iter().all(has) || words_of(tool).first().is_some_and(has))
    }

    pub(super) fn assents(&self) -> bool {
        self.whole.starts_with(|words| words.assents) && !self.whole.has(|words| words.negations)
    }
}

/// A derived contract is named as its type is, such as `IssueRefund`.
fn words_of(tool: &str) -> Vec<String> {
    let (mut spaced, mut is_after_lowercase) = (String::new(), false);
    for letter in tool.chars() {
        if is_after_lowercase && letter.is_uppercase() {
            spaced.push('_');
        }
        spaced.push(letter);
        is_after_lowercase = letter.is_lowercase();
    }
    spaced.to_lowercase().split(['_', '-', '.']).map(str::to_owned).collect()
}

fn stated_count(clause: &str, plurals: &[String]) -> Option<usize> {
    const NEAR: usize = 40;
    let counters = || {
        vocabularies()
            .flat_map(|words| words.counters)
            .copied()
            .chain(plurals.iter().map(String::as_str))
    };
    // One word may stand between, as in "two separate refunds".
    let is_counted = |after: &str| {
        let after = &after[..after.floor_char_boundary(NEAR)];
        let places = [after, after.split_once(' ').map_or("", |(_, rest)| rest)];
        places
            .iter()
            .any(|rest| counters().any(|counter| whole_matches(rest, counter).next() == Some(0)))
    };
    let count = |&(numeral, count): &(&str, usize)| {
        let is_sum = |at: usize| clause[..at].ends_with(['$', '€', '£', '¥', '.', '-']);
        let mut places = whole_matches(clause, numeral).filter(|at| !is_sum(*at));
        places.any(|at| is_counted(clause[at + numeral.len()..].trim_start())).then_some(count)
    };
    let adverbs = vocabularies().flat_map(|words| words.multiples);
    let multiples = adverbs
        .filter(|(word, _)| whole_matches(clause, word).next().is_some())
        .map(|(_, count)| *count);
    vocabularies().flat_map(|words| words.numerals).filter_map(count).chain(multiples).max()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_has_the_same_words_in_each_style() {
        for name in ["issue_refund", "IssueRefund", "issueRefund", "issue-refund", "ISSUE_REFUND"] {
            assert_eq!(super::words_of(name), ["issue", "refund"], "{name}");
        }
    }
}

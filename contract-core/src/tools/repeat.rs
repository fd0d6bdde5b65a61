//! Tells a second action that the user asked for from a model that repeats itself.
//!
//! Where the user's words leave it open, the call is held back. That costs one question, and a wrong
//! guess costs a payment.

use super::action::Action;
use super::tool::Tool;
use super::wish::Wish;
use crate::extract::{Conversation, Deed, Entry};

pub(super) enum Novelty<'a> {
    New,
    /// It is much like an earlier one, and seems to be wanted all the same.
    Second,
    /// With the result of the same action.
    Repeats(&'a Entry),
    /// With the result of an action that differs only in wording. The model may insist.
    Resembles(&'a Entry, &'a Deed),
}

#[derive(Clone, Copy)]
pub(super) struct Past<'a> {
    pub(super) chat: &'a Conversation,
    /// The results of the calls before this one in its reply.
    pub(super) siblings: &'a [Entry],
    pub(super) tool: &'a Tool<'a>,
}

/// An earlier action that resembles the call.
struct Like<'a> {
    /// Past the end of the history, if it is a sibling.
    place: usize,
    result: &'a Entry,
    deed: &'a Deed,
    is_equal: bool,
}

impl<'a> Past<'a> {
    pub(super) fn judge(self, action: &Action) -> Novelty<'a> {
        let history = &self.chat.entries;
        let last_words = history.iter().rposition(Entry::is_from_user).unwrap_or(0);
        let insists = history[last_words..].iter().any(|entry| self.has_held(entry, action));
        let likes = self.likes(action);
        let Some(last) = likes.last() else {
            return if insists { Novelty::Second } else { Novelty::New };
        };
        let is_wanted = if last.place > last_words {
            self.is_wanted_several_times(action, &likes, last_words)
        } else if likes.iter().any(|like| like.deed.stands) {
            self.is_asked_again(last.place, action)
        } else {
            // Nothing has taken effect, so it is enough that the user has heard that and written again.
            let told = history[last.place..].iter().position(Entry::ends_turn);
            if told.is_some_and(|told| last.place + told < last_words) {
                return Novelty::New;
            }
            false
        };
        match likes.iter().rfind(|like| like.is_equal) {
            _ if is_wanted => Novelty::Second,
            Some(equal) => Novelty::Repeats(equal.result),
            None if insists => Novelty::Second,
            None => Novelty::Resembles(last.result, last.deed),
        }
    }

    fn likes(self, action: &Action) -> Vec<Like<'a>> {
        let like = |(place, result): (usize, &'a Entry)| {
            let deed = result.deed.as_ref().filter(|_| self.is_of_tool(result))?;
            let forms = || [&deed.arguments].into_iter().chain(&deed.corrected);
            let is_equal = forms().any(|form| *form == action.canonical);
            let is_like =
                forms().any(|form| action.resembles(&Action::of_json(&self.tool.guard, form)));
            (is_equal || is_like).then_some(Like { place, result, deed, is_equal })
        };
        self.chat.entries.iter().chain(self.siblings).enumerate().filter_map(like).collect()
    }

    fn is_of_tool(self, entry: &Entry) -> bool {
        entry.message.answers.as_ref().is_some_and(|call| call.name == self.tool.name)
    }

    fn has_held(self, entry: &Entry, action: &Action) -> bool {
        self.is_of_tool(entry) && entry.held.as_ref() == Some(&action.canonical)
    }

    /// A model that loops makes one call after another, so that needs a count from the user. One that
    /// lists equal calls in one reply needs only a hint.
    fn is_wanted_several_times(
        self,
        action: &Action,
        likes: &[Like<'_>],
        last_words: usize,
    ) -> bool {
        let history = &self.chat.entries;
        let made = likes.iter().filter(|like| like.place > last_words).count();
        let is_listed = likes.last().is_some_and(|like| like.place >= history.len());
        // After an earlier turn's action, "again" has asked for the first of these.
        let is_first_request = made == likes.len();
        let mut requests =
            history[self.chat.turn_start()..].iter().filter(|entry| entry.is_from_user());
        requests.any(|entry| {
            let wish = Wish::new(&entry.message.content, action);
            let hints =
                || wish.speaks_of_several() || (is_first_request && made == 1 && wish.says_again());
            made < wish.count(&self.tool.name) || (is_listed && hints())
        })
    }

    /// Whether the user has asked for `action` after the entry at `place`.
    pub(super) fn is_asked_again(self, place: usize, action: &Action) -> bool {
        let (before, since) = self.chat.entries.split_at(place);
        let request = before.iter().rfind(|entry| entry.is_from_user());
        let (mut has_turn_ended, mut may_confirm) = (false, false);
        since.iter().any(|entry| {
            has_turn_ended |= entry.ends_turn();
            may_confirm |= self.has_held(entry, action);
            let text = &entry.message.content;
            // A history that the program puts together has only the question that the model then asked.
            may_confirm |= entry.ends_turn()
                && text.contains(['?', '？'])
                && Wish::new(text, action).says_again();
            if !entry.is_from_user() {
                false
            } else if request.is_some_and(|request| request.message.content == *text) {
                // Before an answer, the same words are a program's retry.
                has_turn_ended
            } else {
                let wish = Wish::new(text, action);
                wish.says_again()
                    || (has_turn_ended && wish.names_action(&self.tool.name))
                    || (may_confirm && wish.assents())
            }
        })
    }
}

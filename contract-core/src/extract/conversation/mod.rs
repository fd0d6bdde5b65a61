//! A history of messages that outlives a turn and a process.

mod entry;
mod source;
mod stored;

use std::fmt;
use std::hash::{BuildHasher, RandomState};

use jiff::civil::Date;

pub(crate) use entry::{Author, Deed, Entry, Status};

use super::message::{Message, Role};
use crate::ground::Locale;

/// The messages that a user, a model and its tools have exchanged so far.
///
/// [`run`](Self::run) lets a model take its turn. An [`Extractor`](crate::Extractor) can also take
/// a conversation as its source.
///
/// ```
/// use contract_core::testing::ScriptedModel;
/// use contract_core::{Conversation, Date, Extractor, Guard};
///
/// let mut chat = Conversation::new("You book saunas.");
/// chat.user("Book one for 4 March 2027.").assistant("Done.").user("Make it 5 March 2027.");
/// let extractor = Extractor::new(Guard::<Vec<Date>>::new().ground("/*"));
/// let days = extractor.extract(&ScriptedModel::new([r#"["2027-03-05"]"#]), &chat)?;
/// assert_eq!(days.evidence()[0].message_index(), Some(2));
/// # Ok::<(), contract_core::Failure>(())
/// ```
///
/// A conversation serializes with a format version, and later releases can read all of it. The
/// serialized form holds every message unmasked, including `sensitive` values. `Debug` leaves the
/// text out.
#[derive(Clone)]
pub struct Conversation {
    pub(crate) id: String,
    pub(crate) instructions: String,
    locale: Option<Locale>,
    /// With the corrections of a turn that has not ended.
    pub(crate) entries: Vec<Entry>,
}

impl Conversation {
    /// Creates an empty conversation with a random id.
    ///
    /// The instructions become the system message. They do not count as evidence for a `grounded`
    /// value.
    pub fn new(instructions: impl Into<String>) -> Self {
        // The standard library seeds each of these from the system.
        let random = || RandomState::new().hash_one(jiff::Timestamp::now());
        let id = format!("{:016x}{:016x}", random(), random());
        Self { id, instructions: instructions.into(), locale: None, entries: Vec::new() }
    }

    /// Replaces the random id with an id of your own.
    ///
    /// No other conversation may ever have this id, not even after you delete this conversation.
    /// For example, a ticket number is a good id, and a customer number is not.
    ///
    /// The idempotency keys of gated actions are derived from the id. With your own id, a turn is
    /// safe to retry even if the conversation was never saved.
    #[must_use]
    pub fn with_id(self, id: impl Into<String>) -> Self {
        Self { id: id.into(), ..self }
    }

    /// Sets how the user writes numbers and dates; see [`Source::locale`](crate::Source::locale).
    #[must_use]
    pub fn locale(self, locale: Locale) -> Self {
        Self { locale: Some(locale), ..self }
    }

    /// The conversation's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Adds a message that the user has just written.
    ///
    /// A relative date in the message, such as "tomorrow", counts from the system's date at the
    /// time of this call. There is one exception, which helps in tests: if you run the turn on that
    /// same day and the guard has a [`today`](crate::Guard::today), the date counts from the
    /// guard's `today`. So with `today` set to 4 March, "tomorrow" is 5 March. To set the message's
    /// date yourself, use [`user_on`](Self::user_on).
    ///
    /// While a tool call waits for approval, the message gets no answer. After the decision, the
    /// model sees the call's result and the message together.
    pub fn user(&mut self, text: impl Into<String>) -> &mut Self {
        let entry = Entry::new(Message::new(Role::User, text));
        self.entries.push(Entry { day: Some(entry::system_day()), ..entry });
        self
    }

    /// Adds a message that the user wrote on `day`.
    ///
    /// A relative date in the message, such as "tomorrow", counts from `day`.
    pub fn user_on(&mut self, day: Date, text: impl Into<String>) -> &mut Self {
        let entry = Entry::new(Message::new(Role::User, text));
        self.entries.push(Entry { day: Some(day), is_day_fixed: true, ..entry });
        self
    }

    /// Adds a message from the assistant, for example from a history that you keep yourself.
    ///
    /// The message does not count as evidence for a `grounded` value. It ends the turn, unless the
    /// turn is paused.
    pub fn assistant(&mut self, text: impl Into<String>) -> &mut Self {
        let author = if self.waiting().is_empty() { Author::Program } else { Author::Interim };
        self.entries.push(Entry { author, ..Entry::new(Message::new(Role::Assistant, text)) });
        self
    }

    /// Returns the history, without the instructions, faulty replies and their feedback.
    ///
    /// The result of a tool call that waits for approval is still empty.
    pub fn messages(&self) -> Vec<Message> {
        self.lasting().into_iter().map(|entry| entry.message).collect()
    }

    /// Returns the ids of the gate's records that the conversation is waiting for.
    ///
    /// The conversation is paused until this list is empty.
    pub fn waiting(&self) -> Vec<&str> {
        let waiting = self.entries.iter().filter(|entry| entry.status == Status::Waiting);
        waiting.filter_map(|entry| Some(entry.deed.as_ref()?.id.as_str())).collect()
    }

    pub(crate) fn lasting(&self) -> Vec<Entry> {
        entry::without_corrections(&self.entries)
    }

    /// Where the turn starts that has not ended in an answer.
    pub(crate) fn turn_start(&self) -> usize {
        self.entries.iter().rposition(Entry::ends_turn).map_or(0, |last| last + 1)
    }

    /// The entries that must be kept. A provider may have signed a reply together with all before it,
    /// so the corrections up to there stay until their turn ends.
    pub(crate) fn kept(&self) -> Vec<Entry> {
        let (ended, open) = self.entries.split_at(self.turn_start());
        let mut signed = 0;
        let mut end = 0;
        for exchange in open.chunk_by(|_, next| next.message.role == Role::Tool) {
            end += exchange.len();
            if exchange[0].message.reasoning.is_some() && !exchange[0].is_correction {
                signed = end;
            }
        }
        let (signed, rest) = open.split_at(signed);
        [entry::without_corrections(ended), signed.to_vec(), entry::without_corrections(rest)]
            .concat()
    }
}

impl fmt::Debug for Conversation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Conversation");
        fields.field("id", &self.id).field("messages", &self.messages()).finish_non_exhaustive()
    }
}

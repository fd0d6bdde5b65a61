//! The words of a language that are read in a reply: signs of a gap, of reasoning and of an example.
//! A few are read in what a user asks for. All are in lower case. The words that are read in a source are in `ground/lexicon`.

pub(crate) struct Vocabulary {
    /// Without quotes these stand for no value, so reading them as text would be a guess.
    pub(crate) placeholders: &'static [&'static str],
    /// In a comment, each of these whole words says that items were left out.
    pub(crate) elision_words: &'static [&'static str],
    /// The same, wherever they stand in the comment.
    pub(crate) elision_phrases: &'static [&'static str],
    /// A marker with a word that begins like one of these holds a model's reasoning.
    pub(crate) reasoning_stems: &'static [&'static str],
    /// So does one with no other name than this. `<sentiment_analysis>` may hold an answer.
    pub(crate) reasoning_names: &'static [&'static str],
    /// A marker with one of these words holds the answer, whatever else its name says.
    pub(crate) answer_words: &'static [&'static str],
    /// After one of these, a value in the same sentence is an example.
    pub(crate) example_phrases: &'static [&'static str],
    /// After one of these, it may be.
    pub(crate) format_phrases: &'static [&'static str],
    /// After one of these, it is what the model means as its answer.
    pub(crate) answer_phrases: &'static [&'static str],
    /// Each of these says that the answer comes now, whatever it then is.
    pub(crate) answer_labels: &'static [&'static str],
    /// After one of these it does not, as in "tell me if the answer is wrong".
    pub(crate) conditions: &'static [&'static str],
    /// A heading with one of these words ends the reasoning that an earlier heading opened.
    pub(crate) answer_headings: &'static [&'static str],
    /// These hold a word of the lists below, and do not mean it.
    pub(crate) set_phrases: &'static [&'static str],
    pub(crate) negations: &'static [&'static str],
    /// With one of these, a model says that the tool call which follows is its own.
    pub(crate) intentions: &'static [&'static str],
    /// With one of these beside a call, it may only be speaking of the call.
    pub(crate) reservations: &'static [&'static str],
    /// With one of these, it may be waiting for the user's word.
    pub(crate) consents: &'static [&'static str],
    /// With one of these, what it means to do is not to make the call.
    pub(crate) other_aims: &'static [&'static str],
    /// What a model says before a call without announcing it.
    pub(crate) courtesies: &'static [&'static str],
    /// A sentence with one of these asks the user about something else than the call.
    pub(crate) offers_of_help: &'static [&'static str],
    /// With one of these anywhere beside a call, that is an example.
    pub(crate) example_nouns: &'static [&'static str],
    /// What a model says after a call that it has made.
    pub(crate) sign_offs: &'static [&'static str],
    /// With one of these, a user may ask for an action once more.
    pub(crate) again: &'static [&'static str],
    /// With one of these, a user may ask for several like it.
    pub(crate) several: &'static [&'static str],
    /// Each says how often.
    pub(crate) multiples: &'static [(&'static str, usize)],
    /// Each does so before one of the counters.
    pub(crate) numerals: &'static [(&'static str, usize)],
    pub(crate) counters: &'static [&'static str],
    /// A clause with one of these tells what has happened, and asks for nothing.
    pub(crate) past: &'static [&'static str],
    /// These make a question, even without its mark.
    pub(crate) questions: &'static [&'static str],
    /// These make a question into a request.
    pub(crate) requests: &'static [&'static str],
    pub(crate) thanks: &'static [&'static str],
    /// A message that starts with one of these says yes.
    pub(crate) assents: &'static [&'static str],
}

/// Picks one list of phrases from each language's vocabulary.
pub(crate) type Phrases = fn(&Vocabulary) -> &'static [&'static str];

//! The words of a language that are read in a reply: signs of a gap, and of reasoning. All are in
//! lower case. The words that are read in a source are in `ground/lexicon`.

pub(crate) struct Vocabulary {
    /// Without quotes these stand for no value, so reading them as text would be a guess.
    pub(crate) placeholders: &'static [&'static str],
    /// In a comment, each of these whole words says that items were left out.
    pub(crate) elision_words: &'static [&'static str],
    /// The same, wherever they stand in the comment.
    pub(crate) elision_phrases: &'static [&'static str],
    /// The names of tags and fences that hold a model's reasoning.
    pub(crate) reasoning_tags: &'static [&'static str],
}

//! One line of a listing, such as `$."lines"[]."price": number, >= 0, or null`.

pub(super) struct Line<'a> {
    pub(super) place: &'a str,
    /// The place without its last step.
    pub(super) parent: &'a str,
    pub(super) step: Step,
    /// All that follows the colon.
    pub(super) said: &'a str,
}

pub(super) enum Step {
    Root,
    Definition(usize),
    Field(String),
    Item(usize),
    EachItem,
    EachKey,
    EachValue,
    /// A variant without a tag, or a part of a condition.
    Numbered(usize),
    Labelled(String),
    /// An outer condition holds for `null` too.
    Condition {
        is_outer: bool,
    },
}

/// What a line says about a value.
pub(super) struct Words<'a> {
    pub(super) form: &'a str,
    pub(super) is_nullable: bool,
    pub(super) is_required: bool,
    /// As JSON text.
    pub(super) aliases: Vec<&'a str>,
    pub(super) facts: Vec<&'a str>,
}

impl<'a> Line<'a> {
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        let (colon, _) = unquoted(text).find(|(_, byte)| *byte == b':')?;
        let (place, said) = (&text[..colon], text[colon..].strip_prefix(": ")?);
        let (start, _) = unquoted(place).filter(|(_, byte)| b"$#.[{<&".contains(byte)).last()?;
        let (parent, last) = place.split_at(start);
        let step = match last.split_at(1) {
            ("$", "") => Step::Root,
            ("#", number) => Step::Definition(number.parse().ok()?),
            (".", name) => Step::Field(serde_json::from_str(name).ok()?),
            ("[", "]") => Step::EachItem,
            ("[", index) => Step::Item(index.strip_suffix(']')?.parse().ok()?),
            ("{", "key}") => Step::EachKey,
            ("{", "}") => Step::EachValue,
            ("<", label) => {
                let label = label.strip_suffix('>')?;
                label.parse().map_or_else(|_| Step::Labelled(label.to_owned()), Step::Numbered)
            }
            ("&", _) => Step::Condition { is_outer: parent.ends_with('?') },
            _ => return None,
        };
        Some(Self { place, parent: parent.trim_end_matches('?'), step, said })
    }

    pub(super) fn words(&self) -> Words<'a> {
        let said = self.said;
        let commas = unquoted(said).map(|(at, _)| at).filter(|at| said[*at..].starts_with(", "));
        let mut start = 0;
        let mut pieces = commas.chain([said.len()]).map(|end| {
            let piece = &said[start..end];
            start = end + ", ".len();
            piece
        });
        let mut words = Words {
            form: pieces.next().unwrap_or_default(),
            is_nullable: false,
            is_required: true,
            aliases: Vec::new(),
            facts: Vec::new(),
        };
        for piece in pieces {
            match (piece, piece.strip_prefix("alias ")) {
                (_, Some(alias)) => words.aliases.push(alias),
                ("or null", _) => words.is_nullable = true,
                ("may be absent", _) => words.is_required = false,
                _ => words.facts.push(piece),
            }
        }
        words
    }
}

/// The ASCII bytes outside JSON strings, with their positions.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    text.bytes().enumerate().filter(move |(_, byte)| {
        is_quoted ^= *byte == b'"' && !is_escaped;
        is_escaped = is_quoted && *byte == b'\\' && !is_escaped;
        !is_quoted && byte.is_ascii()
    })
}

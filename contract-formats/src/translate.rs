//! Rewrites an ECMAScript pattern in Rust's regex syntax, where the same text often means more.

use std::str::Chars;

const SPACE: &str =
    r"\t-\r \u{a0}\u{1680}\u{2000}-\u{200a}\u{2028}\u{2029}\u{202f}\u{205f}\u{3000}\u{feff}";

enum Atom {
    Character(char),
    /// A class, in Rust's regex syntax.
    Set(String),
}

impl Atom {
    fn written(self) -> String {
        match self {
            Self::Character(character) => format!("\\u{{{:x}}}", u32::from(character)),
            Self::Set(set) => set,
        }
    }
}

pub(crate) fn translate(source: &str) -> Result<String, String> {
    let mut output = String::new();
    let mut rest = source.chars();
    while let Some(character) = rest.next() {
        match character {
            '\\' if eat(&mut rest, "b") => output += r"(?-u:\b)",
            '\\' if eat(&mut rest, "B") => output += r"(?-u:\B)",
            '\\' => output += &escape(&mut rest)?.written(),
            '[' => output += &class(&mut rest)?,
            '.' => output += r"[^\n\r\u{2028}\u{2029}]",
            '(' if eat(&mut rest, "?") => output += group(&mut rest)?,
            '{' if !starts_count(rest.as_str()) => output += r"\{",
            _ => output.push(character),
        }
    }
    Ok(output)
}

fn eat(rest: &mut Chars<'_>, prefix: &str) -> bool {
    rest.as_str().strip_prefix(prefix).map(|after| *rest = after.chars()).is_some()
}

fn starts_count(rest: &str) -> bool {
    rest.starts_with(|first: char| first.is_ascii_digit())
        && rest
            .trim_start_matches(|next: char| next.is_ascii_digit() || next == ',')
            .starts_with('}')
}

fn group(rest: &mut Chars<'_>) -> Result<&'static str, String> {
    if ["=", "!", "<=", "<!"].iter().any(|opening| rest.as_str().starts_with(opening)) {
        Err("lookaround is not supported".to_owned())
    } else if eat(rest, ":") || (eat(rest, "<") && rest.any(|character| character == '>')) {
        Ok("(?:")
    } else {
        Err("JSON Schema's patterns have no flags; for either case write a class such as `[Aa]`"
            .to_owned())
    }
}

fn class(rest: &mut Chars<'_>) -> Result<String, String> {
    let is_negated = eat(rest, "^");
    let mut members = String::new();
    while !eat(rest, "]") {
        let first = class_atom(rest)?;
        if rest.as_str().starts_with("-]") || !eat(rest, "-") {
            members += &first.written();
            continue;
        }
        let last = class_atom(rest)?;
        let is_range = matches!((&first, &last), (Atom::Character(_), Atom::Character(_)));
        members.extend([
            first.written().as_str(),
            if is_range { "-" } else { r"\-" },
            &last.written(),
        ]);
    }
    Ok(match (members.is_empty(), is_negated) {
        (true, true) => "(?s:.)".to_owned(),
        (true, false) => "[a&&b]".to_owned(),
        (false, true) => format!("[^{members}]"),
        (false, false) => format!("[{members}]"),
    })
}

fn class_atom(rest: &mut Chars<'_>) -> Result<Atom, String> {
    match rest.next() {
        Some('\\') if eat(rest, "b") => Ok(Atom::Character('\u{8}')),
        Some('\\') => escape(rest),
        Some(character) => Ok(Atom::Character(character)),
        None => Err("unclosed character class".to_owned()),
    }
}

fn escape(rest: &mut Chars<'_>) -> Result<Atom, String> {
    let letter = rest.next().ok_or("the pattern ends in a backslash")?;
    let negation = if letter.is_uppercase() { "^" } else { "" };
    let character = match letter {
        'd' | 'D' => return Ok(Atom::Set(format!("[{negation}0-9]"))),
        'w' | 'W' => return Ok(Atom::Set(format!("[{negation}0-9A-Za-z_]"))),
        's' | 'S' => return Ok(Atom::Set(format!("[{negation}{SPACE}]"))),
        'p' | 'P' if eat(rest, "{") => {
            return Ok(Atom::Set(format!("\\{letter}{{{}}}", braced(rest))));
        }
        '1'..='9' | 'k' => return Err("backreferences are not supported".to_owned()),
        '0' => Some('\0'),
        'f' => Some('\u{c}'),
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        'v' => Some('\u{b}'),
        'c' => rest
            .next()
            .filter(char::is_ascii_alphabetic)
            .and_then(|key| char::from_u32(u32::from(key) % 32)),
        'x' => hexadecimal(rest, 2).and_then(|unit| char::from_u32(unit.into())),
        'u' if eat(rest, "{") => {
            u32::from_str_radix(&braced(rest), 16).ok().and_then(char::from_u32)
        }
        'u' => utf16(rest),
        _ => (!letter.is_ascii_alphanumeric()).then_some(letter),
    };
    character
        .map(Atom::Character)
        .ok_or_else(|| format!("`\\{letter}` is no escape in JSON Schema's patterns"))
}

fn braced(rest: &mut Chars<'_>) -> String {
    rest.take_while(|character| *character != '}').collect()
}

fn hexadecimal(rest: &mut Chars<'_>, count: usize) -> Option<u16> {
    let (digits, after) = rest.as_str().split_at_checked(count)?;
    *rest = after.chars();
    u16::from_str_radix(digits, 16).ok()
}

fn utf16(rest: &mut Chars<'_>) -> Option<char> {
    let first = hexadecimal(rest, 4)?;
    let second = if (0xd800..0xdc00).contains(&first) && eat(rest, "\\u") {
        hexadecimal(rest, 4)
    } else {
        None
    };
    char::decode_utf16([first].into_iter().chain(second)).next()?.ok()
}

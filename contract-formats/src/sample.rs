//! Makes text for a pattern, for schemas that bring no example.

use regex_syntax::hir::{Class, Hir, HirKind};

const READABLE: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890";

pub(crate) fn sample(regex: &str, length: usize, variation: usize) -> Option<String> {
    let tree = regex_syntax::parse(regex).ok()?;
    let grown = |spare| {
        let mut sampler = Sampler { text: String::new(), spare, variation };
        sampler.write(&tree).map(|()| sampler.text)
    };
    grown(length.saturating_sub(grown(0)?.chars().count()))
}

struct Sampler {
    text: String,
    /// Characters still to add through optional repeats.
    spare: usize,
    /// Read as a number in mixed radix, one digit for each choice.
    variation: usize,
}

impl Sampler {
    fn choose<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        let choice = &choices[self.variation.checked_rem(choices.len())?];
        self.variation /= choices.len();
        Some(choice)
    }

    fn write(&mut self, tree: &Hir) -> Option<()> {
        match tree.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => self.text += str::from_utf8(&literal.0).ok()?,
            HirKind::Class(Class::Bytes(_)) => return None,
            HirKind::Class(Class::Unicode(class)) => {
                let holds = |character: &char| {
                    class.iter().any(|range| (range.start()..=range.end()).contains(character))
                };
                let mut choices: Vec<char> = READABLE.chars().filter(holds).collect();
                if choices.is_empty() {
                    choices.extend(
                        class.iter().flat_map(|range| range.start()..=range.end()).take(64),
                    );
                }
                let character = *self.choose(&choices)?;
                self.text.push(character);
            }
            HirKind::Capture(capture) => self.write(&capture.sub)?,
            HirKind::Concat(parts) => parts.iter().try_for_each(|part| self.write(part))?,
            HirKind::Alternation(choices) => {
                let choice = self.choose(choices)?;
                self.write(choice)?;
            }
            HirKind::Repetition(repetition) => {
                (0..repetition.min).try_for_each(|_| self.write(&repetition.sub))?;
                for _ in repetition.min..repetition.max.unwrap_or(u32::MAX) {
                    if self.spare == 0 {
                        break;
                    }
                    let (start, spare) = (self.text.len(), std::mem::take(&mut self.spare));
                    self.write(&repetition.sub)?;
                    self.spare = spare.saturating_sub(self.text[start..].chars().count().max(1));
                }
            }
        }
        Some(())
    }
}

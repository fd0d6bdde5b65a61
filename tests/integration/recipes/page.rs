//! What a page tells its reader to save and to type.

use crate::support::text;

pub struct Page {
    pub path: &'static str,
    blocks: Vec<Block>,
}

struct Block {
    /// The words before it.
    lead: String,
    language: String,
    content: String,
}

/// A command of a `console` block, and the output below it.
pub struct Step {
    pub command: String,
    pub shown: String,
}

impl Page {
    pub fn read(path: &'static str) -> Self {
        let text = text(&format!("../{path}"));
        let pieces: Vec<_> = text.split("```").collect();
        let block = |pair: &[&str]| {
            let (language, content) = pair[1].split_once('\n').unwrap();
            Block { lead: pair[0].into(), language: language.into(), content: content.into() }
        };
        Self { path, blocks: pieces.chunks_exact(2).map(block).collect() }
    }

    pub fn first_block(&self, language: &str) -> &str {
        &self.blocks.iter().find(|block| block.language == language).unwrap().content
    }

    /// The name and the content of each block whose lead ends in "as `NAME`:".
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.blocks.iter().filter_map(|block| {
            let (words, name) = block.lead.trim_end().strip_suffix("`:")?.rsplit_once('`')?;
            words.trim_end().ends_with("as").then_some((name, block.content.as_str()))
        })
    }

    pub fn steps(&self) -> Vec<Step> {
        let consoles = self.blocks.iter().filter(|block| block.language == "console");
        let mut steps: Vec<Step> = Vec::new();
        for line in consoles.flat_map(|block| block.content.split_inclusive('\n')) {
            if let Some(command) = line.strip_prefix("$ ") {
                steps.push(Step { command: command.into(), shown: String::new() });
                continue;
            }
            let step = steps.last_mut().unwrap();
            let continues = step.command.ends_with("\\\n");
            if continues { step.command.push_str(line) } else { step.shown.push_str(line) }
        }
        steps
    }
}

/// Whether `printed` is `shown`, in which `…` stands for any text.
pub fn fits(printed: &str, shown: &str) -> bool {
    let Some((start, rest)) = shown.split_once('…') else { return printed == shown };
    printed.strip_prefix(start).is_some_and(|printed| {
        (0..=printed.len()).filter_map(|at| printed.get(at..)).any(|end| fits(end, rest))
    })
}

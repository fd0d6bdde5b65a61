//! Cuts a text into chunks that overlap, at the strongest boundary near each size.

use std::ops::Range;

/// A shorter chunk without a line break or a full stop is not split again.
const SHORTEST_RUN: usize = 400;

/// A longer line is running text, and heads no table.
const LONGEST_HEADING: usize = 400;

/// What ends before a byte. A later case is the better place for a cut.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Boundary {
    Character,
    Word,
    Sentence,
    Line,
    Paragraph,
    Heading,
    Page,
}

/// Chunks of at most `size` characters, which together hold all of `text`. There is at least one.
pub(super) fn chunks(text: &str, size: usize) -> Vec<Range<usize>> {
    let (mut chunks, mut start) = (Vec::new(), 0);
    loop {
        let limit = text[start..].char_indices().nth(size).map_or(text.len(), |(at, _)| start + at);
        if text[limit..].trim_start().is_empty() {
            chunks.push(start..text.len());
            return chunks;
        }
        let longest = start..limit;
        let end = best(text, share(text, &longest, 60)..limit).0;
        chunks.push(start..end);
        start = overlap(text, &(start..end));
    }
}

/// Two shorter chunks in place of one. `None` if it is too short to hold two items.
pub(super) fn halves(text: &str, chunk: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let content = text[chunk.clone()].trim();
    let start = chunk.start + text[chunk.clone()].len() - text[chunk.clone()].trim_start().len();
    let trimmed = start..start + content.len();
    let middle = best(text, share(text, &trimmed, 40)..share(text, &trimmed, 65));
    let wider = || best(text, share(text, &trimmed, 15)..share(text, &trimmed, 85));
    let (end, boundary) = if middle.1 >= Boundary::Sentence { middle } else { wider() };
    let end = match boundary {
        Boundary::Character | Boundary::Word if content.len() < SHORTEST_RUN => return None,
        Boundary::Character | Boundary::Word => middle.0,
        _ => end,
    };
    (trimmed.start < end && end < trimmed.end)
        .then(|| [chunk.start..end, overlap(text, &(trimmed.start..end))..chunk.end])
}

/// Where the chunk after this one starts: a tenth to a fifth before its end, or further back if that
/// would be inside a sentence.
fn overlap(text: &str, chunk: &Range<usize>) -> usize {
    let late = share(text, chunk, 90);
    let usual = best(text, share(text, chunk, 80)..late);
    let wider = best(text, share(text, chunk, 55)..late);
    let start = match (usual, wider) {
        ((start, Boundary::Sentence), (_, Boundary::Sentence)) => start,
        ((start, Boundary::Line), (_, Boundary::Line | Boundary::Heading | Boundary::Page)) => {
            start
        }
        ((start, boundary), _) if boundary >= Boundary::Paragraph => start,
        (_, (start, boundary)) if boundary >= Boundary::Sentence => start,
        // The chunk ends with a whole line, too long to be said again.
        _ if boundary_at(text, chunk.end) >= Boundary::Line => chunk.end,
        ((start, _), _) => start,
    };
    if start > chunk.start { start } else { chunk.end }
}

/// The byte so many percent into `bytes`.
fn share(text: &str, bytes: &Range<usize>, percent: usize) -> usize {
    text.ceil_char_boundary(bytes.start + bytes.len() * percent / 100)
}

/// The last of the strongest boundaries from the start of `bytes` to their end.
fn best(text: &str, bytes: Range<usize>) -> (usize, Boundary) {
    let places = (bytes.start..=bytes.end).filter(|at| text.is_char_boundary(*at));
    let ranked = places.map(|at| (at, boundary_at(text, at)));
    ranked.max_by_key(|(_, boundary)| *boundary).unwrap_or((bytes.end, Boundary::Character))
}

fn boundary_at(text: &str, at: usize) -> Boundary {
    let (before, after) = text.split_at(at);
    let Some(last) = before.chars().next_back() else { return Boundary::Character };
    match last {
        '\u{c}' => Boundary::Page,
        '\n' | '\r' if after.starts_with(['\n', '\r', '\u{c}']) => Boundary::Character,
        '\n' | '\r' => {
            let earlier = before.strip_suffix("\r\n").unwrap_or(&before[..before.len() - 1]);
            let follows_blank = earlier.trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
            match (is_heading(after), follows_blank) {
                (true, true) => Boundary::Heading,
                (_, true) => Boundary::Paragraph,
                _ if after.starts_with("# ") || after.starts_with("## ") => Boundary::Heading,
                _ => Boundary::Line,
            }
        }
        '。' | '！' | '？' | '；' => Boundary::Sentence,
        ' ' if before[..at - 1].ends_with(['.', '!', '?', ';']) => Boundary::Sentence,
        // A comma between digits is inside a number.
        '，' | '、' => Boundary::Word,
        _ if last.is_whitespace() => Boundary::Word,
        _ => Boundary::Character,
    }
}

/// Whether the text starts with a Markdown heading, or with that of a numbered chapter.
fn is_heading(text: &str) -> bool {
    const OPENINGS: [&str; 6] = ["#", "Chapter ", "Section ", "Article ", "Part ", "Appendix "];
    let is_chapter = text.starts_with('第') && text.chars().take(8).any(|it| "章节条".contains(it));
    is_chapter || OPENINGS.iter().any(|opening| text.starts_with(opening))
}

/// The line that heads each table, so that a chunk that starts among the rows can show it.
pub(super) struct Tables(Vec<Table>);

struct Table {
    heading: Range<usize>,
    end: usize,
}

impl Tables {
    /// A heading is a line of several cells and no digits, and the next such line has digits. Its
    /// table goes on across a few other lines, such as the footer of a page.
    pub(super) fn of(text: &str) -> Self {
        const MOST_STRAYS: usize = 4;
        let (mut tables, mut heading) = (Vec::<Table>::new(), None);
        let (mut start, mut strays) = (0, MOST_STRAYS);
        for line in text.split_inclusive('\n') {
            let bytes = start..start + line.len();
            start = bytes.end;
            if !line.contains(char::is_alphanumeric) {
                continue;
            }
            let is_row = line.len() <= LONGEST_HEADING && has_cells(line);
            if is_row && !line.contains(|it: char| it.is_ascii_digit()) {
                heading = Some(bytes);
            } else if let Some(heading) = heading.take().filter(|_| is_row) {
                tables.push(Table { heading, end: bytes.end });
                strays = 0;
            } else if let Some(table) = tables.last_mut().filter(|_| is_row && strays < MOST_STRAYS)
            {
                (table.end, strays) = (bytes.end, 0);
            } else {
                strays += 1;
            }
        }
        Self(tables)
    }

    /// Empty, unless `byte` is among the rows of a table.
    pub(super) fn heading_over(&self, byte: usize) -> Range<usize> {
        let before = self.0.partition_point(|table| table.heading.end <= byte);
        let table = before.checked_sub(1).map(|last| &self.0[last]);
        table.filter(|table| byte < table.end).map_or(0..0, |table| table.heading.clone())
    }
}

fn has_cells(line: &str) -> bool {
    let line = line.trim();
    let is_tight_list = |mark: char| line.contains(mark) && !line.contains(&format!("{mark} "));
    line.contains(['|', '\t']) || line.contains("  ") || is_tight_list(',') || is_tight_list(';')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str, size: usize) -> Vec<&str> {
        chunks(text, size).into_iter().map(|chunk| &text[chunk]).collect()
    }

    #[test]
    fn chunks_cover_any_text_and_keep_to_their_size() {
        let pieces = ["word ", "。", "字", "\n", "\r\n", "\n\n", ". ", "\u{c}", "# ", "12,5", "🙂"];
        for seed in 0..300_usize {
            let pick = |at: usize| pieces[(at * at * 7 + at * seed + seed) % (2 + seed % 10)];
            let text: String = (0..seed * 2).map(pick).collect();
            let size = 1 + seed % 60;
            let chunks = chunks(&text, size);
            assert_eq!((chunks[0].start, chunks[chunks.len() - 1].end), (0, text.len()));
            for pair in chunks.windows(2) {
                assert!(pair[0].start < pair[1].start && pair[1].start <= pair[0].end, "{seed}");
            }
            for chunk in &chunks {
                assert!(text[chunk.clone()].trim_end().chars().count() <= size);
                for half in halves(&text, chunk).into_iter().flatten() {
                    assert!(half.len() < chunk.len() && text.get(half).is_some(), "{seed}");
                }
            }
        }
    }

    #[test]
    fn a_cut_takes_the_strongest_boundary() {
        let (line, size) = ("Some words stand here. And more.\n", 330);
        let ends_after = |mark: &str, next: &str| {
            let text = format!("{}{mark}{next}{}", line.repeat(7), line.repeat(9));
            texts(&text, size)[0].len() == line.len() * 7 + mark.len()
        };
        assert!(ends_after("\u{c}", "") && ends_after("\n", "") && ends_after("", "# Two\n"));
        assert!(texts(&line.repeat(30), size).iter().all(|chunk| chunk.starts_with("Some")));
        assert!(texts(&"这是一句话。".repeat(90), 100).iter().all(|it| it.starts_with('这')));
    }

    #[test]
    fn neighbours_share_a_whole_record() {
        let text = "Name: Ann\nRole: cook\nPay: 12\nSince: May\n\n".repeat(20);
        let chunks = chunks(&text, 200);
        assert!(chunks.windows(2).all(|pair| pair[1].start < pair[0].end));
        assert!(chunks.iter().all(|chunk| text[chunk.clone()].starts_with("Name")));
    }

    #[test]
    fn a_table_lends_its_heading_to_its_rows_only() {
        let text =
            "Stock, by shelf\nItem | Count\n--- | ---\nBolt | 4\nPage 1\nNut | 9\nThat is all.";
        let heading = |word| &text[Tables::of(text).heading_over(text.find(word).unwrap())];
        assert_eq!([heading("Item"), heading("Nut"), heading("That")], ["", "Item | Count\n", ""]);
    }
}

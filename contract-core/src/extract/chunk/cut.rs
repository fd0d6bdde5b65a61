//! Cuts a text into chunks that overlap, at the strongest boundary near each size.

use std::ops::Range;

/// A shorter chunk without a line break or a full stop is not split again.
const SHORTEST_RUN: usize = 400;

/// In percent of its size: how long a chunk is at least, so that the cut can take a strong boundary.
const SHORTEST_CHUNK: usize = 60;

/// In percent of a chunk: where it is split, and where else if no sentence or line ends there.
const MIDDLE: Range<usize> = 40..65;
const WIDE_MIDDLE: Range<usize> = 15..85;

/// In percent of a chunk: how much of it the next one repeats.
const USUAL_OVERLAP: usize = 15;
const LONGEST_OVERLAP: usize = 55;

/// In bytes: a record of a few lines, which even a short chunk repeats if that is at most so many
/// percent of it.
const RECORD: usize = 300;
const RECORD_SHARE: usize = 35;

/// What ends before a byte. A later case is the better place for a cut.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Boundary {
    Character,
    /// A comma or the like with no space after it, which may be inside a number.
    Mark,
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
        let chunk = start..best(text, share(text, &(start..limit), SHORTEST_CHUNK)..limit).0;
        start = next_start(text, &chunk, RECORD.min(chunk.len() * RECORD_SHARE / 100));
        chunks.push(chunk);
    }
}

/// Two shorter chunks in place of one. `None` if it is too short to hold two items.
pub(super) fn halves(text: &str, chunk: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let start = chunk.end - text[chunk.clone()].trim_start().len();
    let content = start..start + text[start..chunk.end].trim_end().len();
    let best_in = |part: Range<usize>| {
        best(text, share(text, &content, part.start)..share(text, &content, part.end))
    };
    let cuts = [best_in(MIDDLE), best_in(WIDE_MIDDLE)];
    let clean = cuts.into_iter().find(|(_, boundary)| *boundary >= Boundary::Sentence);
    let (end, _) = clean.or((content.len() >= SHORTEST_RUN).then_some(cuts[0]))?;
    (content.start < end && end < content.end)
        .then(|| [chunk.start..end, next_start(text, &(content.start..end), 0)..chunk.end])
}

/// Where the chunk after this one starts, so that it repeats `least` bytes or the usual share, and
/// more or less if it can then start with a sentence, a line or a paragraph.
fn next_start(text: &str, chunk: &Range<usize>, least: usize) -> usize {
    let wanted = least.max(chunk.len() * USUAL_OVERLAP / 100).max(1);
    let back = |bytes: usize| text.floor_char_boundary(chunk.end.saturating_sub(bytes));
    let earliest = share(text, chunk, 100 - LONGEST_OVERLAP);
    let latest = back(wanted).max(earliest);
    // A record goes on across the end of a page, so that is no better a start than any line.
    let rank = |boundary| if boundary == Boundary::Page { Boundary::Line } else { boundary };
    let starts =
        [back(2 * wanted).max(earliest)..latest, earliest..latest, latest..back(1).max(latest)]
            .map(|bytes| best_by(text, bytes, rank));
    let strong = [Boundary::Line, Boundary::Sentence]
        .into_iter()
        .find_map(|least| starts.into_iter().find(|(_, boundary)| *boundary >= least));
    let ends_line = boundary_at(text, chunk.end) >= Boundary::Line;
    // The piece of a line with no sentence in it would only be taken for another item.
    let start = strong.map_or(if ends_line { chunk.end } else { starts[0].0 }, |(start, _)| start);
    if start > chunk.start { start } else { chunk.end }
}

/// The first character that starts at least so many percent into `bytes`.
fn share(text: &str, bytes: &Range<usize>, percent: usize) -> usize {
    text.ceil_char_boundary(bytes.start + (bytes.len() * percent).div_ceil(100))
}

/// The last of the strongest boundaries from the start of `bytes` to their end.
fn best(text: &str, bytes: Range<usize>) -> (usize, Boundary) {
    best_by(text, bytes, |boundary| boundary)
}

fn best_by(text: &str, bytes: Range<usize>, rank: fn(Boundary) -> Boundary) -> (usize, Boundary) {
    let places = (bytes.start..=bytes.end).filter(|at| text.is_char_boundary(*at));
    let ranked = places.map(|at| (at, rank(boundary_at(text, at))));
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
        ',' | ';' | '|' => Boundary::Mark,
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
}

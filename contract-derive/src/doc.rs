//! Makes a description of a doc comment, less what is there for Rust programmers.

use syn::{Attribute, Expr, ExprLit, Lit, Meta};

/// The sections that rustdoc's conventions give to the API, and not to the data.
const API_SECTIONS: [&str; 7] =
    ["example", "examples", "errors", "panics", "safety", "aborts", "示例"];

pub(crate) fn description(attributes: &[Attribute]) -> Option<String> {
    let comments: Vec<_> = attributes.iter().filter_map(comment).collect();
    let text = comments.join("\n");
    let lines = without_api_sections(&lines(&text));
    let prose: Vec<_> = lines.into_iter().filter_map(Line::prose).collect();
    Some(prose.join("\n").trim().to_owned()).filter(|text| !text.is_empty())
}

#[derive(Clone, Copy, PartialEq)]
enum Line<'a> {
    Prose(&'a str),
    Code,
}

impl<'a> Line<'a> {
    fn prose(self) -> Option<&'a str> {
        if let Self::Prose(text) = self { Some(text) } else { None }
    }
}

fn comment(attribute: &Attribute) -> Option<String> {
    let Meta::NameValue(pair) = &attribute.meta else { return None };
    let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = &pair.value else { return None };
    pair.path.is_ident("doc").then(|| without_stars(&text.value()))
}

/// A block comment may have a column of stars down its side.
fn without_stars(comment: &str) -> String {
    let Some((first, rest)) = comment.split_once('\n') else { return comment.to_owned() };
    let lines = rest.lines().map(str::trim).filter(|line| !line.is_empty());
    match lines.map(|line| line.strip_prefix('*')).collect::<Option<Vec<_>>>() {
        Some(lines) => format!("{first}\n{}", lines.join("\n")),
        None => comment.to_owned(),
    }
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let mut open_fence = None;
    let lines = text.lines().map(str::trim).map(|line| {
        let fence = ["```", "~~~"].into_iter().find(|fence| line.starts_with(fence));
        let was_in_code = open_fence.is_some();
        if !was_in_code {
            open_fence = fence;
        } else if fence == open_fence {
            open_fence = None;
        }
        if was_in_code || fence.is_some() { Line::Code } else { Line::Prose(line) }
    });
    lines.collect()
}

/// The level and the title of a heading such as `## Errors`.
fn heading(line: &str) -> Option<(usize, &str)> {
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    (level > 0 && title.starts_with(' '))
        .then(|| (level, title.trim_matches([' ', '#', ':', '：'])))
}

/// The same for a title with `===` or `---` under it.
fn underlined_heading<'a>(lines: &[Line<'a>]) -> Option<(usize, &'a str)> {
    let [Line::Prose(title), Line::Prose(rule), ..] = lines else { return None };
    let level = ["===", "---"].iter().position(|start| rule.starts_with(start))? + 1;
    (!title.is_empty()).then_some((level, title))
}

fn without_api_sections<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let mut kept = Vec::new();
    let mut skipped_level = None;
    for (index, &line) in lines.iter().enumerate() {
        if let Some((level, title)) =
            line.prose().and_then(heading).or(underlined_heading(&lines[index..]))
            && skipped_level.is_none_or(|skipped| level <= skipped)
        {
            drop_section_of_code(&mut kept);
            let is_api = API_SECTIONS.iter().any(|name| name.eq_ignore_ascii_case(title));
            skipped_level = is_api.then_some(level);
        }
        if skipped_level.is_none() {
            kept.push(line);
        }
    }
    drop_section_of_code(&mut kept);
    kept
}

/// Takes the last heading away if only code stands under it. One with nothing under it stays, since
/// `# of nights` is no heading.
fn drop_section_of_code(lines: &mut Vec<Line<'_>>) {
    let has_words = |line: &Line<'_>| line.prose().is_some_and(|text| !text.is_empty());
    if let Some(last) = lines.iter().rposition(has_words)
        && lines[last].prose().and_then(heading).is_some()
        && lines[last..].contains(&Line::Code)
    {
        lines.truncate(last);
    }
}

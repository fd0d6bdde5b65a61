//! Makes a description of a doc comment, less what is there for Rust programmers.

use syn::{Attribute, Expr, ExprLit, Lit, Meta};

/// The sections that rustdoc's conventions give to the API, and not to the data.
const API_SECTIONS: [&str; 12] = [
    "example", "examples", "usage", "errors", "panics", "safety", "aborts", "see also", "示例",
    "例子", "用法", "错误",
];

pub(crate) fn description(attributes: &[Attribute]) -> Option<String> {
    let comments: Vec<_> = attributes.iter().filter_map(comment).collect();
    let text = comments.join("\n");
    let lines = without_api_sections(without_code(&text));
    Some(lines.join("\n").trim().to_owned()).filter(|text| !text.is_empty())
}

fn comment(attribute: &Attribute) -> Option<String> {
    let Meta::NameValue(pair) = &attribute.meta else { return None };
    let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = &pair.value else { return None };
    pair.path.is_ident("doc").then(|| text.value())
}

fn without_code(text: &str) -> Vec<&str> {
    let mut open_fence = None;
    let is_prose = |line: &&str| {
        let fence = ["```", "~~~"].into_iter().find(|fence| line.starts_with(fence));
        let was_in_code = open_fence.is_some();
        if !was_in_code {
            open_fence = fence;
        } else if fence == open_fence {
            open_fence = None;
        }
        !was_in_code && fence.is_none()
    };
    text.lines().map(str::trim).filter(is_prose).collect()
}

/// The level and the title of a heading such as `## Errors`.
fn heading(line: &str) -> Option<(usize, &str)> {
    let title = line.trim_start_matches('#');
    let level = line.len() - title.len();
    (level > 0 && title.starts_with(' '))
        .then(|| (level, title.trim_matches([' ', '#', ':', '：'])))
}

/// Also leaves out a heading that had only code under it.
fn without_api_sections(lines: Vec<&str>) -> Vec<&str> {
    let mut kept: Vec<&str> = Vec::new();
    let mut skipped_level = None;
    for line in lines {
        if let Some((level, title)) = heading(line)
            && skipped_level.is_none_or(|skipped| level <= skipped)
        {
            drop_empty_sections(&mut kept, level);
            let is_api = API_SECTIONS.iter().any(|name| name.eq_ignore_ascii_case(title));
            skipped_level = is_api.then_some(level);
        }
        if skipped_level.is_none() {
            kept.push(line);
        }
    }
    drop_empty_sections(&mut kept, 0);
    kept
}

/// Takes away each last heading of `level` or below that has no text under it.
fn drop_empty_sections(lines: &mut Vec<&str>, level: usize) {
    while let Some(last) = lines.iter().rposition(|line| !line.is_empty())
        && heading(lines[last]).is_some_and(|(own, _)| own >= level)
    {
        lines.truncate(last);
    }
}

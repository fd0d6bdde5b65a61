//! The manual's links lead somewhere, and none of its code escapes the compiler.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{file, text};

fn pages() -> Vec<PathBuf> {
    let folders = ["..", "../docs", "../docs/recipes"].map(|folder| fs::read_dir(file(folder)));
    let paths = folders.into_iter().flat_map(Result::unwrap).map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension() == Some("md".as_ref())).collect()
}

/// The page without its blocks of code.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// As git hosts make them from headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|sign: char| !sign.is_alphanumeric() && !"-_".contains(sign), "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        let prose = prose(&page);
        let links = prose.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.contains("://")) {
            let (name, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if name.is_empty() { page.clone() } else { page.with_file_name(name) };
            let has_anchor = || anchor.is_empty() || anchors(&target).contains(&anchor.to_owned());
            if !(target.exists() && has_anchor()) {
                broken.push(format!("{}: {link}", page.file_name().unwrap().display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn each_page_is_in_the_map_and_its_rust_is_compiled() {
    let (readme, compiled) = (text("../README.md"), text("src/lib.rs") + &text("build.rs"));
    for page in pages().into_iter().filter(|page| !page.ends_with("README.md")) {
        let name = page.strip_prefix(file("..")).unwrap().display().to_string().replace('\\', "/");
        assert!(readme.contains(&format!("]({name})")), "the README does not link to {name}");
        let has_rust = fs::read_to_string(&page).unwrap().contains("```rust");
        assert!(!has_rust || compiled.contains(&name), "no test compiles {name}");
    }
}

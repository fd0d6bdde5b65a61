//! The page: its frame, and the style, script and data that go into it.

mod data;

use std::fmt::Write;

use contract_core::{Language, Value, json};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::record::Record;
use crate::output::{Stop, acts_on_terminal};
use crate::stamp::Stamp;

/// A page is known by this, so it must stay the same in every release.
pub(super) const GENERATOR: &str = r#"<meta name="generator" content="contract review">"#;

/// The browser refuses every request, and every way to turn a string into markup.
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; \
    img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

const STYLE: &str = include_str!("../../../page/style.css");

/// Each file uses only those before it.
const SCRIPT: &str = concat!(
    include_str!("../../../page/script/run.js"),
    include_str!("../../../page/script/json.js"),
    include_str!("../../../page/script/forms.js"),
    include_str!("../../../page/script/rows.js"),
    include_str!("../../../page/script/problems.js"),
    include_str!("../../../page/script/edits.js"),
    include_str!("../../../page/script/work.js"),
    include_str!("../../../page/script/download.js"),
    include_str!("../../../page/script/source.js"),
    include_str!("../../../page/script/controls.js"),
    include_str!("../../../page/script/editor.js"),
    include_str!("../../../page/script/records.js"),
    include_str!("../../../page/script/keys.js"),
);

/// The keys, and the name of the words that explain them.
const KEYS: [(&[&str], &str); 14] = [
    (&["↓", "↑", "J", "K"], "key_values"),
    (&["Enter"], "key_edit"),
    (&["Space"], "key_tick"),
    (&["C", "Ctrl+Enter"], "key_confirm"),
    (&["→", "←", "N", "P"], "key_records"),
    (&["Esc"], "key_cancel"),
    (&["Shift+Enter"], "key_break"),
    (&["-"], "key_null"),
    (&["X", "Delete"], "key_remove"),
    (&["A"], "key_add"),
    (&["G"], "key_gold"),
    (&["U", "Ctrl+Z"], "key_undo"),
    (&["D"], "key_download"),
    (&["?"], "key_help"),
];

/// How many of them stay in sight.
const MAIN_KEYS: usize = 5;

pub(super) struct Page<'a> {
    /// Of the run's file.
    pub(super) name: Option<&'a str>,
    pub(super) language: Language,
    pub(super) schema: Option<&'a Value>,
    pub(super) is_hiding: bool,
    pub(super) records: &'a [Record],
}

struct Words(Value);

impl Words {
    fn get(&self, name: &str) -> &str {
        self.0[name].as_str().unwrap_or_default()
    }
}

impl Page<'_> {
    pub(super) fn html(&self) -> Result<String, Stop> {
        let words = Words(serde_json::from_str(match self.language {
            Language::Chinese => include_str!("../../../page/words/chinese.json"),
            _ => include_str!("../../../page/words/english.json"),
        })?);
        let run = json!({
            "name": self.name,
            "stamp": Stamp::new(),
            "words": words.0,
            "schema": self.schema.map(Value::to_string),
            "records": data::of(self.records),
        });
        let page = html! {
            (DOCTYPE)
            html lang=(words.get("language")) {
                head {
                    meta charset="utf-8";
                    (PreEscaped(GENERATOR))
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    // Without an icon of its own, a page that is served asks for one.
                    link rel="icon" href="data:,";
                    title { (words.get("title")) @if let Some(name) = self.name { " · " (name) } }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    (self.header(&words))
                    (workplace(&words))
                    (keys(&words))
                    script #run type="application/json" { (PreEscaped(inert(&run))) }
                    script { (PreEscaped(SCRIPT)) }
                }
            }
        };
        Ok(page.into_string())
    }

    fn header(&self, words: &Words) -> Markup {
        html! {
            header {
                h1 { (words.get("title")) @if let Some(name) = self.name { " " bdi { (name) } } }
                progress #bar value="0" aria-labelledby="progress" {}
                span #progress {}
                label .option { input #everything type="checkbox"; (words.get("everything")) }
                button #download type="button" { (words.get("download")) }
                button #help type="button" { (words.get("keys")) }
            }
            noscript { p .banner { (words.get("needs_script")) } }
            p #unsaved .banner role="alert" hidden { (words.get("unsaved")) }
            @if self.is_hiding {
                p #hiding .banner { (words.get("hiding")) }
            }
        }
    }
}

fn workplace(words: &Words) -> Markup {
    html! {
        div #workplace {
            nav aria-label=(words.get("records")) {
                select #filter aria-label=(words.get("records")) {
                    @for filter in ["all", "flagged", "unconfirmed"] {
                        option value=(filter) { (words.get(filter)) }
                    }
                }
                div #records {}
            }
            main {
                div #heading {
                    h2 #name {}
                    span #state {}
                    span #model {}
                    button #previous type="button" aria-label=(words.get("previous")) { "←" }
                    button #next type="button" aria-label=(words.get("next")) { "→" }
                    button #confirm type="button" {}
                }
                div #notes {}
                div #panes {
                    section {
                        h3 { (words.get("source")) span #transcript hidden { " · " (words.get("transcript")) } }
                        div #source tabindex="0" translate="no" {}
                    }
                    section {
                        h3 { (words.get("values")) }
                        div #values translate="no" {}
                    }
                }
            }
        }
    }
}

fn keys(words: &Words) -> Markup {
    html! {
        footer {
            span #message role="status" {}
            @for (keys, meaning) in &KEYS[..MAIN_KEYS] {
                span .hint { kbd { (keys[0]) } (words.get(meaning)) }
            }
        }
        dialog #keys aria-label=(words.get("keys")) {
            h2 { (words.get("keys")) }
            table {
                @for (keys, meaning) in KEYS {
                    tr { th { @for key in keys { kbd { (key) } } } td { (words.get(meaning)) } }
                }
            }
            p { (words.get("about_download")) }
            p { (words.get("about_saving")) }
            button #close type="button" { (words.get("close")) }
            button #forget type="button" { (words.get("forget")) }
        }
    }
}

/// JSON that cannot end its `script` element, or act on a terminal. Such characters only occur
/// inside strings, where the escape means the same.
fn inert(json: &Value) -> String {
    let text = json.to_string();
    let mut inert = String::with_capacity(text.len());
    for character in text.chars() {
        if matches!(character, '<' | '>' | '&') || acts_on_terminal(character) {
            let _ = write!(inert, "\\u{:04x}", u32::from(character));
        } else {
            inert.push(character);
        }
    }
    inert
}

#[cfg(test)]
mod tests {
    use contract_core::Value;

    /// Each name, with the blanks in its words.
    fn outline(words: &str) -> Vec<(String, Vec<String>)> {
        let blanks = |text: &str| {
            let mut blanks: Vec<_> =
                text.split('{').skip(1).map(|it| it.split('}').take(1).collect()).collect();
            blanks.sort();
            blanks
        };
        let words: Value = words.parse().unwrap();
        let words = words.as_object().unwrap().iter();
        words.map(|(name, text)| (name.clone(), blanks(text.as_str().unwrap()))).collect()
    }

    #[test]
    fn each_language_has_every_word() {
        let english = outline(include_str!("../../../page/words/english.json"));
        assert_eq!(english, outline(include_str!("../../../page/words/chinese.json")));
        for name in super::SCRIPT.split("say(\"").skip(1).filter_map(|it| it.split('"').next()) {
            assert!(english.iter().any(|(known, _)| known == name), "{name}");
        }
    }
}

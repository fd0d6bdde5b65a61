//! The doubts that a record keeps. Their serialized form is a stored format.

use std::collections::HashSet;

use contract_core::{Doubt, DoubtReason, Draft, Language, Shape};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
struct StoredDoubt {
    path: String,
    #[serde(deserialize_with = "known_or_warning")]
    reason: DoubtReason,
    english: String,
    chinese: String,
}

/// A later release may add a reason within the format. Its message still tells a person what to look at.
fn known_or_warning<'de, D: Deserializer<'de>>(stored: D) -> Result<DoubtReason, D::Error> {
    let name = String::deserialize(stored)?;
    Ok(serde_json::from_value(name.into()).unwrap_or(DoubtReason::Warning))
}

pub(crate) fn serialize<S: Serializer>(doubts: &[Doubt], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(doubts.iter().map(|doubt| StoredDoubt {
        path: doubt.path().to_string(),
        reason: doubt.reason(),
        english: doubt.message(Language::English).to_owned(),
        chinese: doubt.message(Language::Chinese).to_owned(),
    }))
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(stored: D) -> Result<Vec<Doubt>, D::Error> {
    let restore = |doubt: &StoredDoubt| {
        Doubt::from_parts(&doubt.path, doubt.reason, either(&doubt.english, &doubt.chinese))
    };
    Ok(Vec::deserialize(stored)?.iter().map(restore).collect())
}

fn either(english: &str, chinese: &str) -> impl Fn(Language) -> String {
    move |language| if language == Language::Chinese { chinese } else { english }.to_owned()
}

/// The draft's doubts. If its contract masks less than the gate's `shape`, their messages and the
/// keys in their paths may quote a secret, and are left out.
pub(crate) fn of_draft(draft: &Draft, shape: &Shape) -> Vec<Doubt> {
    let masks_as_much = || {
        let masked = draft.masked_json();
        draft.shape().has_sensitive_values() && shape.mask(&masked.to_string()) == masked
    };
    if draft.doubts().is_empty() || !shape.has_sensitive_values() || masks_as_much() {
        return draft.doubts().to_vec();
    }
    let notice = either(
        "its message is withheld, since the extraction's guard masks less than the gate's",
        "抽取所用的 guard 遮蔽的值比 gate 的少，因此不显示说明",
    );
    let withhold =
        |doubt: &Doubt| Doubt::from_parts(&doubt.path().pattern(), doubt.reason(), &notice);
    draft.doubts().iter().map(withhold).collect()
}

pub(crate) fn redacted(doubts: &[Doubt], redact: impl Fn(&str) -> String) -> Vec<Doubt> {
    let redacted = |doubt: &Doubt| {
        let pointer = redact(&doubt.path().to_string());
        Doubt::from_parts(&pointer, doubt.reason(), |language| redact(doubt.message(language)))
    };
    doubts.iter().map(redacted).collect()
}

/// Adds those of `more` that doubt another value, or for another reason.
pub(crate) fn extend(doubts: &mut Vec<Doubt>, more: &[Doubt]) {
    let subject = |doubt: &Doubt| (doubt.path().to_string(), doubt.reason());
    let known: HashSet<_> = doubts.iter().map(subject).collect();
    doubts.extend(more.iter().filter(|doubt| !known.contains(&subject(doubt))).cloned());
}

#[cfg(test)]
mod tests {
    use contract_core::{DoubtReason, Language, json};

    #[test]
    fn a_reason_of_a_later_release_is_read_as_a_warning() {
        let stored = json!([{"path": "/a", "reason": "later", "english": "odd", "chinese": "怪"}]);
        let doubt = &super::deserialize(stored).unwrap()[0];
        assert_eq!(
            (doubt.reason(), doubt.message(Language::English)),
            (DoubtReason::Warning, "odd")
        );
    }
}

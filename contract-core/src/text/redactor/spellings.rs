//! The other ways in which a program prints a value that JSON gave it as text.

use std::net::Ipv6Addr;

use contract_formats::Format;

pub(super) fn others(secret: &str) -> Vec<String> {
    let mut others = url_parts(secret);
    others.extend(variant_name(secret));
    others.extend(bare_digits(secret));
    others.extend(secret.parse::<Ipv6Addr>().map(|address| address.to_string()));
    // `+00:00` comes back as `Z`, and a fraction of zeros is dropped.
    if Format::DateTime.accepts(secret) {
        others.extend(secret.get(.."2030-01-15T09:30:00".len()).map(str::to_owned));
    }
    // A piece of one or two characters says nothing, and may be an ordinary word.
    others.retain(|other| other.chars().count() > 2);
    others
}

/// `{:?}` shows a parsed URL part by part.
fn url_parts(secret: &str) -> Vec<String> {
    let Some((_, rest)) = secret.split_once("://").filter(|_| !secret.contains(' ')) else {
        return Vec::new();
    };
    let (authority, rest) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let parts = authority.split(['@', ':']).chain(rest.splitn(3, ['?', '#']));
    parts.map(str::to_owned).collect()
}

/// `InDebt`, which is what `{:?}` shows of the enum value that JSON writes as `in_debt`.
fn variant_name(secret: &str) -> Option<String> {
    const LONGEST_NAME: usize = 64;
    let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    if secret.len() > LONGEST_NAME || !secret.bytes().all(is_in_name) {
        return None;
    }
    let is_upper_case = !secret.bytes().any(|byte| byte.is_ascii_lowercase());
    let secret = if is_upper_case { secret.to_ascii_lowercase() } else { secret.to_owned() };
    let words = secret.split(['_', '-']).filter_map(|word| word.split_at_checked(1));
    Some(words.map(|(first, rest)| first.to_ascii_uppercase() + rest).collect())
}

/// A card or telephone number without its spacing.
fn bare_digits(secret: &str) -> Option<String> {
    const FEWEST_DIGITS: usize = 7;
    let digits = secret.replace([' ', '-', '+', '(', ')'], "");
    (digits.len() >= FEWEST_DIGITS && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then_some(digits)
}

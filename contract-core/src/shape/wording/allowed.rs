//! What a part allows, as a noun phrase.

use contract_formats::Format;

use super::{counted, list, one_of};
use crate::shape::{Form, Interval, Part, Rest, Rule, Selector, Shape, Union};
use crate::text::{Language, excerpt, literal};

pub(crate) fn allowed(shape: &Shape, part: &Part, language: Language) -> String {
    let noun = match &part.form {
        Form::Nullable(inner) => {
            return allowed(shape, inner, language) + language.pick(", or null", "，或 null");
        }
        Form::Reference(index) => allowed(shape, shape.definition(*index), language),
        Form::Any => language.pick("any JSON value", "任意 JSON 值").to_owned(),
        Form::Null => "null".to_owned(),
        Form::Boolean => language.pick("true or false", "true 或 false").to_owned(),
        Form::Integer { .. } => language.pick("an integer", "整数").to_owned(),
        Form::Number(_) => language.pick("a number", "数字").to_owned(),
        Form::Text => match part.format() {
            Some(format) => format_noun(format, language).to_owned(),
            None if part.rules.iter().any(|rule| matches!(rule, Rule::NonEmpty)) => {
                language.pick("non-empty text", "非空文本").to_owned()
            }
            None => language.pick("text", "文本").to_owned(),
        },
        Form::Choice(choices) => one_of(
            choices.iter().map(|choice| excerpt(&choice.value.to_string(), usize::MAX)),
            language,
        ),
        Form::List(_) => language.pick("a list", "列表").to_owned(),
        Form::Tuple(items) => language.pick(
            format!("a list of exactly {}", counted(items.len(), "item")),
            format!("恰好 {} 项的列表", items.len()),
        ),
        Form::Object(object)
            if object.fields.is_empty() || matches!(object.rest, Rest::Entries { .. }) =>
        {
            language.pick("an object", "对象").to_owned()
        }
        Form::Object(object) => {
            let names = list(object.fields.iter().map(|field| literal(&field.name)), language);
            language.pick(format!("an object with {names}"), format!("含字段 {names} 的对象"))
        }
        Form::Union(union) => union_noun(shape, union, language),
    };
    let details = details(part, language, false);
    match language {
        _ if details.is_empty() => noun,
        Language::English => format!("{noun} {}", details.join(", ")),
        Language::Chinese => format!("{noun}（{}）", details.join("，")),
    }
}

/// The rules of `part` as one English sentence, for a description.
pub(crate) fn constraints(part: &Part) -> Option<String> {
    let details = details(part, Language::English, true);
    (!details.is_empty()).then(|| format!("Must be a value {}.", details.join(", ")))
}

fn union_noun(shape: &Shape, union: &Union, language: Language) -> String {
    if let Selector::Tag(tag) = &union.selector {
        let (tag, names) = (literal(tag), super::tags(union));
        let names = names.get(language);
        return language
            .pick(format!("an object whose {tag} is {names}"), format!("{tag} 为 {names} 的对象"));
    }
    let forms: Vec<_> =
        union.variants.iter().map(|variant| allowed(shape, &variant.part, language)).collect();
    forms.join(language.pick("; or ", "；或"))
}

fn format_noun(format: Format, language: Language) -> &'static str {
    let (english, chinese) = match format {
        Format::Date => ("a date as YYYY-MM-DD", "YYYY-MM-DD 格式的日期"),
        Format::DateTime => (
            "a date and time as YYYY-MM-DDThh:mm:ss, then Z or an offset",
            "YYYY-MM-DDThh:mm:ss 格式的日期时间，后接 Z 或时区偏移",
        ),
        Format::Time => {
            ("a time as hh:mm:ss, then Z or an offset", "hh:mm:ss 格式的时间，后接 Z 或时区偏移")
        }
        Format::Email => ("an e-mail address", "电子邮箱地址"),
        Format::Uri => (
            "an absolute URL, with no spaces and other characters than ASCII percent-encoded",
            "完整的 URL，不含空格，非 ASCII 字符须百分号编码",
        ),
        Format::Uuid => ("a UUID with its hyphens", "带连字符的 UUID"),
        Format::Ipv4 => ("an IPv4 address", "IPv4 地址"),
        Format::Ipv6 => ("an IPv6 address", "IPv6 地址"),
    };
    language.pick(english, chinese)
}

/// With `stands_alone`, also what the noun would have said.
fn details(part: &Part, language: Language, stands_alone: bool) -> Vec<String> {
    let mut details: Vec<_> = range(&Interval::worth_saying(part), language)
        .into_iter()
        .chain(length(part, language))
        .collect();
    details.extend(part.rules.iter().filter_map(|rule| match rule {
        Rule::MultipleOf(step) => Some(
            language.pick(format!("in steps of {}", step.exact), format!("{} 的倍数", step.exact)),
        ),
        Rule::Pattern(pattern) => {
            let pattern = excerpt(pattern.as_str(), usize::MAX);
            Some(language.pick(format!("matching {pattern}"), format!("匹配 {pattern}")))
        }
        Rule::Unique => Some(language.pick("with no repeats", "各项不重复").to_owned()),
        Rule::Except(values) => {
            let values = list(values.iter().map(ToString::to_string), language);
            Some(language.pick(format!("other than {values}"), format!("不为 {values}")))
        }
        Rule::NonEmpty if stands_alone && matches!(part.form, Form::Text) => {
            Some("that is not blank".to_owned())
        }
        Rule::Format(format) if stands_alone => {
            Some(format!("that is {}", format_noun(*format, language)))
        }
        _ => None,
    }));
    details
}

fn range(interval: &Interval, language: Language) -> Option<String> {
    if let (Some((low, false)), Some((high, false))) = (&interval.low, &interval.high) {
        return Some(language.pick(format!("from {low} to {high}"), format!("{low} 到 {high}")));
    }
    let low = interval.low.as_ref().map(|(low, is_exclusive)| {
        let words = if *is_exclusive {
            language.pick("above", "大于")
        } else {
            language.pick("not below", "不小于")
        };
        format!("{words} {low}")
    });
    let high = interval.high.as_ref().map(|(high, is_exclusive)| {
        let words = if *is_exclusive {
            language.pick("below", "小于")
        } else {
            language.pick("not above", "不大于")
        };
        format!("{words} {high}")
    });
    low.into_iter().chain(high).reduce(|low, high| low + language.pick(" and ", "且") + &high)
}

fn length(part: &Part, language: Language) -> Option<String> {
    let (noun, unit) = match part.form {
        Form::Text => ("character", "个字符"),
        Form::Object(_) => ("key", "个键"),
        _ => ("item", "项"),
    };
    let (min, max) = part.length_bounds();
    let is_said = matches!(part.form, Form::Text)
        && min == 1
        && part.rules.iter().any(|rule| matches!(rule, Rule::NonEmpty));
    Some(match (if is_said { 0 } else { min }, max) {
        (0, None) => return None,
        (0, Some(max)) => language
            .pick(format!("of at most {}", counted(max, noun)), format!("最多 {max} {unit}")),
        (min, None) => language
            .pick(format!("of at least {}", counted(min, noun)), format!("至少 {min} {unit}")),
        (min, Some(max)) if min == max => language
            .pick(format!("of exactly {}", counted(max, noun)), format!("恰好 {max} {unit}")),
        (min, Some(max)) => language
            .pick(format!("of {min} to {}", counted(max, noun)), format!("{min} 到 {max} {unit}")),
    })
}

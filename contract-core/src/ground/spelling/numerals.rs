//! Numbers in Chinese numerals, everyday and financial, alone or mixed with digits.

/// The most bytes that are read as one amount.
pub(super) const LONGEST: usize = 120;

/// Values are counted in these parts of one, so that `1.2万` and `三角五分` are exact.
const ONE: u128 = 100_000_000;

/// After one of these a lone numeral is a count. Elsewhere it is part of a word, as in 张三 or 一起.
const MEASURES: &str = "个個位名人岁歲天日周月年元圆圓块塊角毛件台套本张張份箱盒瓶包袋只支条條把次遍倍小分秒米斤克吨升公页章节层楼号辆间家笔项杯双对部门美欧英港";

fn digit(character: char) -> Option<u128> {
    ["零〇○", "一壹", "二两兩贰貳", "三叁參", "四肆", "五伍", "六陆陸", "七柒", "八捌", "九玖"]
        .iter()
        .zip(0..)
        .find(|(forms, _)| forms.contains(character))
        .map(|(_, value)| value)
}

fn unit(character: char) -> Option<u128> {
    Some(match character {
        '十' | '拾' => 10,
        '百' | '佰' => 100,
        '千' | '仟' => 1000,
        '万' | '萬' => 10_000,
        '亿' | '億' => 100_000_000,
        _ => return None,
    })
}

pub(super) fn is_numeral(character: char) -> bool {
    !character.is_ascii() && (digit(character).is_some() || unit(character).is_some())
}

/// The value of numerals such as 二十一 or 二〇二七.
pub(super) fn integer(text: &str) -> Option<u128> {
    let text = text.replace('廿', "二十").replace('卅', "三十");
    let positional = || {
        text.chars().try_fold(0_u128, |value, character| {
            value.checked_mul(10)?.checked_add(digit(character)?)
        })
    };
    positional().or_else(|| Some(counted(None, &text)?.0 / ONE))
}

fn scaled(digits: &str) -> Option<u128> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    (whole.len() <= 12 && fraction.len() <= 8)
        .then(|| format!("{whole}{fraction:0<8}").parse().ok())?
}

/// Reads digits and units from the start of `text`, after the digits in `first`.
fn counted(first: Option<u128>, text: &str) -> Option<(u128, usize)> {
    let (mut total, mut section, mut pending, mut last_unit) = (0_u128, 0_u128, first, 0);
    // 两万五 is 25,000, but 两万零五 is 20,005.
    let (mut is_abridged, mut length) = (false, 0);
    while let Some(character) = text[length..].chars().next() {
        let rest = &text[length..];
        let mut width = character.len_utf8();
        if let Some(unit) = unit(character) {
            let count = pending.take().or((unit == 10).then_some(ONE));
            if unit < 10_000 {
                section = section.checked_add(count?.checked_mul(unit)?)?;
            } else {
                let amount = section.checked_add(count.unwrap_or(0))?;
                let (kept, raised) = if total < unit * ONE || amount == 0 {
                    (0, total.checked_add(amount)?)
                } else {
                    (total, amount)
                };
                (total, section) =
                    (kept.checked_add(raised.checked_mul(unit).filter(|raised| *raised > 0)?)?, 0);
            }
            (last_unit, is_abridged) = (unit, true);
        } else if character == '点'
            && rest[width..].starts_with(|next| digit(next).is_some())
            && length > 0
        {
            let fraction: Vec<_> = rest[width..].chars().map_while(digit).take(8).collect();
            width += 3 * fraction.len();
            pending = Some(
                fraction.iter().zip(1..).fold(pending.unwrap_or(0), |value, (digit, place)| {
                    value + digit * ONE / 10_u128.pow(place)
                }),
            );
            is_abridged = false;
        } else if digit(character) == Some(0) && last_unit > 0 && pending.is_none() {
            is_abridged = false;
        } else if let (Some(digit), None) = (digit(character), pending) {
            pending = Some(digit * ONE);
        } else if character.is_ascii_digit() && last_unit > 0 && pending.is_none() {
            width = rest.bytes().take_while(u8::is_ascii_digit).count();
            pending = Some(scaled(&rest[..width])?);
            is_abridged &= width == 1;
        } else if digit(character).is_some() {
            // 三五 is a few, and no number.
            return None;
        } else {
            break;
        }
        length += width;
    }
    let last = pending.unwrap_or(0).checked_mul(if is_abridged { last_unit / 10 } else { 1 })?;
    Some((total.checked_add(section)?.checked_add(last)?, length))
}

/// The tenths and hundredths after a sum of money, as in 元伍角贰分 or 块5.
fn change(text: &str) -> (u128, usize) {
    let Some(mut rest) = text.strip_prefix(['元', '圆', '圓', '块', '塊']) else {
        return (0, 0);
    };
    let (mut value, mut length) = (0, 0);
    for (marks, part) in [("角毛", ONE / 10), ("分", ONE / 100)] {
        let mut characters = rest.trim_start_matches('零').chars();
        let Some(count) =
            characters.next().and_then(|first| digit(first).or(first.to_digit(10).map(u128::from)))
        else {
            break;
        };
        let unmarked = characters.as_str();
        let next = characters.next();
        if next.is_some_and(|mark| marks.contains(mark)) {
            rest = characters.as_str();
        } else if !next.is_some_and(char::is_alphanumeric)
            && (length > 0 || text.starts_with(['块', '塊']))
        {
            rest = unmarked;
        } else {
            continue;
        }
        (value, length) = (value + count * part, text.len() - rest.len());
    }
    (value, length)
}

/// The amount at the start of `text`, which follows `digits` if there are any, and its length.
/// Numerals that are no amount have a length and no value. `None` means that the digits stand alone.
pub(super) fn amount(digits: Option<&str>, text: &str) -> Option<(Option<String>, usize)> {
    let is_measure =
        ["千克", "千米", "千瓦", "百分"].iter().any(|measure| text.starts_with(measure));
    let numerals = text.len() - text.trim_start_matches(is_numeral).len();
    let (value, length) = match digits {
        Some(digits) if text.starts_with(|first| unit(first).is_some()) && !is_measure => {
            counted(Some(scaled(digits)?), text)?
        }
        Some(digits) => (scaled(digits)?, 0),
        None => match counted(None, text) {
            Some((_, 3)) if !text[3..].starts_with(|next| MEASURES.contains(next)) => {
                return Some((None, 3));
            }
            Some(amount) => amount,
            None => return Some((None, numerals)),
        },
    };
    let (change, more) = change(&text[length..]);
    let value = value.checked_add(change)?;
    (length + more > 0)
        .then(|| (Some(format!("{}.{:08}", value / ONE, value % ONE)), length + more))
}

//! Japanese, as it is read in a source.

use super::term::{Coins, DayPart, Term, WordTable, fixed};
use crate::text::Unit::{Days, Hours, Minutes, Months, Seconds, Weeks, Years};

#[rustfmt::skip]
pub(super) static JAPANESE: WordTable = WordTable {
    code: "ja",
    decimal_mark: Some('.'),
    counts_last_digit_as_units: true,
    numbers: &[
        "零, 〇, ゼロ", "一, 壱, ひと", "二, 弐, ふた", "三, 参", "四", "五", "六", "七", "八", "九",
    ],
    words: &[
        (Term::Plain, "は, が, を, に, で, も, へ, す, ま, し, た, て, い, だ, ご, 第, 約, 以上, 以下, \
            一緒, 一番, 一部, 一般, 一応, 統一, 唯一, 毎週"),
        (Term::Of, "の"), (Term::And, "と, 、"), (Term::With, "と"), (Term::Or, "か, または"), (Term::To, "から"),

        (Term::Scale(1), "十, 拾"), (Term::Scale(2), "百"), (Term::Scale(3), "千"), (Term::Scale(4), "万, 萬"),
        (Term::Scale(8), "億"), (Term::Scale(12), "兆"), (Term::Dozen, "ダース"),
        (Term::Several, "数, 何"), (Term::Odd, "余"),
        (Term::Point, "・, 点"), (Term::Part(2), "半"), (Term::AndAHalf, "半"), (Term::Quarters(2), "半分"),
        (Term::PartsOf, "分の"), (Term::Minus, "マイナス"), (Term::Percent, "パーセント"),
        (Term::Currency(Coins::AfterPoint), "円, ドル, 米ドル, ユーロ, ポンド, 元, 人民元"),
        (Term::Coin(-1), "角"), (Term::Coin(-2), "セント, 銭, 分"),
        (Term::Measure, "つ, 個, 人, 名, 本, 枚, 台, 冊, 回, 件, 点, 歳, 階, 杯, 匹, 倍, 割, 部屋, キロ, \
            トン, グラム, メートル"),

        (Term::Length(Seconds, 1), "秒, 秒間"), (Term::Length(Minutes, 1), "分, 分間"),
        (Term::Length(Hours, 1), "時間"), (Term::Length(Days, 1), "日, 日間"),
        (Term::Length(Weeks, 1), "週, 週間"), (Term::Length(Months, 1), "月, 月間"),
        (Term::Length(Years, 1), "年, 年間"),
        (Term::Night, "泊, 晩"), (Term::Lasting, "所要時間"),
        (Term::WorkingDay, "営業日"), (Term::Filler, "か, ヶ, ケ, カ, ヵ, 箇"),

        (Term::Month(1), "正月"),
        (Term::Weekday(1), "月曜, 月曜日, (月)"), (Term::Weekday(2), "火曜, 火曜日, (火)"),
        (Term::Weekday(3), "水曜, 水曜日, (水)"), (Term::Weekday(4), "木曜, 木曜日, (木)"),
        (Term::Weekday(5), "金曜, 金曜日, (金)"), (Term::Weekday(6), "土曜, 土曜日, (土)"),
        (Term::Weekday(7), "日曜, 日曜日, (日)"), (Term::Weekend, "週末"),
        (Term::YearMark, "年"), (Term::MonthMark, "月"), (Term::DayMark, "日"),
        (Term::Era(1925), "昭和"), (Term::Era(1988), "平成"), (Term::Era(2018), "令和"),
        (Term::Numbered, "第, 目, 以内"),
        (Term::Day(0), "今日, 本日, きょう, 今夜, 今晩, 今朝"), (Term::Day(1), "明日, あした"),
        (Term::FollowingDay(1), "翌日, 次の日"), (Term::FollowingDay(-1), "前日"),
        (Term::Day(2), "明後日, あさって"), (Term::Day(3), "明々後日, しあさって"),
        (Term::Day(-1), "昨日, きのう, 昨夜"), (Term::Day(-2), "一昨日, おととい"),
        (Term::Period(Weeks, 0), "今週"), (Term::Period(Weeks, 1), "来週, 翌週"), (Term::Period(Weeks, 2), "再来週"),
        (Term::Period(Weeks, -1), "先週, 前週"), (Term::Period(Weeks, -2), "先々週"),
        (Term::Period(Months, 0), "今月"), (Term::Period(Months, 1), "来月, 翌月"),
        (Term::Period(Months, 2), "再来月"), (Term::Period(Months, -1), "先月, 前月"),
        (Term::Period(Years, 0), "今年"), (Term::Period(Years, 1), "来年, 翌年"), (Term::Period(Years, 2), "再来年"),
        (Term::Period(Years, -1), "去年, 昨年, 前年"), (Term::Period(Years, -2), "一昨年"),
        (Term::Shift(0), "この"), (Term::Shift(1), "次の, 今度の"), (Term::Shift(-1), "前の, この前の"),
        (Term::Nth, "第"), (Term::End, "末, 末日"), (Term::Start, "初め"),
        (Term::Ago, "前"), (Term::Later, "後, 以内, で"), (Term::Past, "ました, でした, かった"),

        (Term::Clock, "時"), (Term::MinuteMark, "分"),
        (Term::DayPart(DayPart::Early), "午前"), (Term::DayPart(DayPart::Morning), "朝, 今朝"),
        (Term::DayPart(DayPart::Midday), "昼"), (Term::DayPart(DayPart::Afternoon), "午後, 夕方"),
        (Term::DayPart(DayPart::Evening), "夜, 深夜, 今夜, 今晩"), (Term::Hour(12), "正午"),

        (fixed(1, 1), "元旦, 元日"), (fixed(2, 14), "バレンタインデー"), (fixed(5, 5), "こどもの日"),
        (fixed(7, 7), "七夕"), (fixed(12, 24), "クリスマスイブ"), (fixed(12, 25), "クリスマス"),
        (fixed(12, 31), "大晦日"), (Term::Lunar, "旧暦"),

        (Term::Qualifier, "点数, 数量, 消費税"), (Term::Excluding, "税抜"),
        (Term::Summary, "合計, 小計, 消費税, 現金, お預り, お釣り"),
    ],
    ..WordTable::EMPTY
};

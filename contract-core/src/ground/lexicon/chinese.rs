//! Chinese, as it is read in a source, in simplified and traditional characters.

use super::term::{Coins, DayPart, Holiday, Term, WordTable, fixed, floating};
use crate::text::Unit::{Days, Hours, Minutes, Months, Seconds, Weeks, Years};

#[rustfmt::skip]
pub(super) static CHINESE: WordTable = WordTable {
    code: "zh",
    decimal_mark: Some('.'),
    // Everyday and financial forms.
    numbers: &[
        "零, 〇, ○", "一, 壹", "二, 两, 兩, 贰, 貳, 俩", "三, 叁, 參, 仨", "四, 肆", "五, 伍", "六, 陆, 陸",
        "七, 柒", "八, 捌", "九, 玖",
    ],
    tens: &["廿", "卅"],
    words: &[
        (Term::Plain, "是, 为, 為, 有, 在, 这, 這, 那, 不, 了, 吗, 嗎, 呢, 吧, 我, 你, 请, 請, 要, 就, 也, 都, \
            共, 约, 約, 第, 前, 于, 於, 加, 减, 乘, 等于, 以上, 以下, 左右, \
            一起, 一些, 一下, 一定, 一样, 一樣, 一般, 一直, 一切, 一共, 一会, 一旦, 一边, 一点点, 一点儿, \
            有一点, 早一点, 晚一点, 快一点, 统一, 統一, 唯一, 万一, 萬一, 之一, 同一, 每周, 每週, 马上, \
            千万别, 千万不, 千万要, 百分百, 十分, 打电话, 打车, 打折, 打算, 打包, 打开, 打给, 打到, 打款, 零食, 零售, 零件, 目前, 之前, 提前, 以前, 如今, 至今"),
        (Term::Of, "的"), (Term::And, "和, 与, 與, 及, 又, 、"), (Term::Or, "或, 或者"),
        (Term::To, "到, 至"),

        (Term::Scale(1), "十, 拾"), (Term::Scale(2), "百, 佰"), (Term::Scale(3), "千, 仟"),
        (Term::Scale(4), "万, 萬"), (Term::Scale(8), "亿, 億"), (Term::Scale(12), "兆"),
        (Term::ShortScale(4), "w"), (Term::Dozen, "打"), (Term::Headcount, "两, 兩, 俩, 仨"),
        (Term::Several, "几, 幾, 数, 數, 好几"), (Term::Odd, "余, 餘, 多, 来"),
        (Term::ImpliedCount, "双, 雙, 单人, 單人, 独自, 獨自, 自己"),
        (Term::Point, "点, 點"), (Term::Part(2), "半"), (Term::AndAHalf, "半"),
        (Term::Quarters(2), "一半"), (Term::PartsOf, "分之"),
        (Term::Minus, "负, 負, 零下"), (Term::PercentOf, "百分之"),
        (Term::Currency(Coins::AfterPoint), "元, 圆, 圓, 块, 塊, 块钱, 人民币, 人民幣, 美元, 美圆, 美金, \
            港元, 港币, 港幣, 台币, 台幣, 欧元, 歐元, 英镑, 英鎊, 日元, 韩元, 澳元, 加元"),
        (Term::SpokenCurrency, "块, 塊"),
        (Term::Coin(-1), "角, 毛"), (Term::Coin(-2), "分, 美分, 便士"),
        (Term::Measure, "个, 個, 位, 名, 人, 岁, 歲, 件, 台, 套, 本, 张, 張, 份, 箱, 盒, 瓶, 包, 袋, 只, \
            隻, 支, 条, 條, 把, 次, 遍, 倍, 米, 斤, 克, 吨, 噸, 升, 页, 頁, 章, 节, 層, 层, 楼, 樓, 辆, \
            輛, 间, 間, 家, 笔, 筆, 项, 項, 杯, 双, 雙, 对, 對, 部, 门, 門, 种, 種, 碗, 桌, 颗, 片, 根, \
            头, 座, 场, 期, 级, 星, 折, 成, 度, 口, 大, 小, 公斤, 公里, 公分, 公顷, 厘米, 毫米, 毫升, \
            平米, 平方, 千克, 千米, 千瓦, 兆瓦, 百分点, g"),
        (Term::Per, "每"),

        (Term::Length(Seconds, 1), "秒, 秒钟, 秒鐘"), (Term::Length(Minutes, 1), "分, 分钟, 分鐘"),
        (Term::Length(Minutes, 15), "刻钟, 刻鐘, 刻"),
        (Term::Length(Hours, 1), "小时, 小時, 钟头, 鐘頭"), (Term::Length(Days, 1), "天, 日, 自然日"),
        (Term::Length(Weeks, 1), "周, 週, 星期, 礼拜, 禮拜"), (Term::Length(Months, 1), "月"),
        (Term::Length(Months, 3), "季度"), (Term::Length(Years, 1), "年"),
        (Term::Night, "晚, 夜, 晚上"), (Term::Lasting, "时长, 時長, 用时, 用時, 耗时, 耗時"),
        (Term::WorkingDay, "工作日"), (Term::Filler, "个, 個, 整"),

        (Term::Month(1), "元月"),
        (Term::Weekday(1), "周一, 週一, 星期一, 礼拜一, 禮拜一, 周1, 星期1"),
        (Term::Weekday(2), "周二, 週二, 星期二, 礼拜二, 禮拜二, 周2, 星期2"),
        (Term::Weekday(3), "周三, 週三, 星期三, 礼拜三, 禮拜三, 周3, 星期3"),
        (Term::Weekday(4), "周四, 週四, 星期四, 礼拜四, 禮拜四, 周4, 星期4"),
        (Term::Weekday(5), "周五, 週五, 星期五, 礼拜五, 禮拜五, 周5, 星期5"),
        (Term::Weekday(6), "周六, 週六, 星期六, 礼拜六, 禮拜六, 周6, 星期6"),
        (Term::Weekday(7), "周日, 週日, 周天, 週天, 星期日, 星期天, 礼拜日, 礼拜天, 禮拜日, 禮拜天"),
        (Term::Weekend, "周末, 週末"),
        (Term::Era(1911), "民国, 民國"), (Term::YearMark, "年"), (Term::MonthMark, "月, 月份"), (Term::DayMark, "日, 号, 號"),
        (Term::Numbered, "路, 街, 道, 巷, 弄, 胡同, 楼, 樓, 院, 线, 線, 房, 桌, 门, 厅, 馆, 店, 第, 内, 內"),
        (Term::Day(0), "今天, 今日, 本日, 即日, 今晚, 今早, 今夜, 今儿"),
        (Term::Day(1), "明天, 明日, 明晚, 明早, 明儿"), (Term::FollowingDay(1), "次日, 翌日"),
        (Term::Day(2), "后天, 後天"), (Term::Day(3), "大后天, 大後天"),
        (Term::Day(-1), "昨天, 昨日, 昨晚, 昨夜"), (Term::Day(-2), "前天, 前日, 前晚"), (Term::Day(-3), "大前天"),
        (Term::Period(Years, 0), "今年, 本年"), (Term::Period(Years, 1), "明年, 来年"),
        (Term::Period(Years, 2), "后年, 後年"), (Term::Period(Years, -1), "去年"),
        (Term::Period(Years, -2), "前年"), (Term::Period(Months, 0), "当月"), (Term::Period(Months, 1), "次月"),
        (Term::Step(0), "这, 這, 本, 这个, 這個"),
        (Term::Step(1), "下, 下个, 下個, 下一个, 下一個"), (Term::Step(2), "下下, 下下个, 下下個"),
        (Term::Step(-1), "上, 上个, 上個, 上一个, 上一個"), (Term::Step(-2), "上上, 上上个, 上上個"),
        (Term::Last, "最后一个, 最後一個"), (Term::Nth, "第"),
        (Term::End, "底, 末, 最后一天, 最後一天"), (Term::Start, "初, 第一天"),
        (Term::On, "在, 于, 於, 日期, 从, 從, 到, 至"), (Term::In, "过, 再过, 再過"),
        (Term::Ago, "前, 以前, 之前"), (Term::Later, "后, 後, 以后, 以後, 之后, 之後, 内, 內, 以内, 之内"),
        (Term::Past, "了, 已, 已经, 已經, 曾, 自从"),

        (Term::Clock, "点, 點, 时, 時, 点钟, 點鐘, 点整"), (Term::MinuteMark, "分"), (Term::MinutesTo, "差"),
        (Term::DayPart(DayPart::Early), "凌晨"),
        (Term::DayPart(DayPart::Morning), "上午, 早上, 早晨, 清晨, 早, 今早, 明早"),
        (Term::DayPart(DayPart::Midday), "中午"), (Term::DayPart(DayPart::Afternoon), "下午, 午后"),
        (Term::DayPart(DayPart::Evening), "晚上, 傍晚, 晚间, 夜里, 夜间, 半夜, 深夜, 午夜, 晚, 今晚, 明晚, \
            昨晚, 今夜"),
        (Term::Hour(12), "正午"), (Term::Hour(24), "午夜"),

        (fixed(1, 1), "元旦"), (fixed(2, 14), "情人节, 情人節"), (fixed(3, 8), "妇女节, 婦女節"),
        (fixed(3, 12), "植树节"), (fixed(4, 1), "愚人节, 愚人節"), (fixed(5, 1), "劳动节, 勞動節, 五一"),
        (fixed(5, 4), "青年节"), (fixed(6, 1), "儿童节"), (fixed(8, 1), "建军节"), (fixed(9, 10), "教师节"),
        (fixed(10, 1), "国庆, 国庆节"), (fixed(10, 31), "万圣节, 萬聖節"), (fixed(11, 11), "双十一, 光棍节"),
        (fixed(12, 24), "平安夜"), (fixed(12, 25), "圣诞, 圣诞节, 聖誕節"),
        (floating(5, 2, 7, 0), "母亲节, 母親節"), (floating(6, 3, 7, 0), "父亲节, 父親節"),
        (floating(11, 4, 4, 0), "感恩节, 感恩節"),
        (Term::Holiday(Holiday::Unknown), "春节, 春節, 除夕, 大年三十, 元宵节, 清明, 端午, 七夕, 中秋, 重阳, \
            立春, 夏至, 立秋, 冬至, 腊八, 小年"),
        (Term::Lunar, "农历, 農曆, 阴历, 陰曆, 正月, 冬月, 腊月, 臘月"),

        (Term::Qualifier, "税额, 稅額, 数量, 數量, 件数, 优惠, 折扣"),
        (Term::Including, "含"), (Term::Excluding, "不含, 税前, 稅前"),
        (Term::Summary, "合计, 合計, 总计, 總計, 小计, 小計, 应收, 实收, 实付, 现金, 找零, 优惠, 税额, 稅額, 价税合计"),
    ],
    ..WordTable::EMPTY
};

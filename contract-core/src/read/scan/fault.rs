//! Why text has no single sensible reading.

use crate::text::Phrase;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fault {
    Value,
    Number,
    Key,
    Colon,
    Separator,
    Closer,
    Quote,
    Backslash,
    Surrogate,
    Elision,
    DataAfterEnd,
}

impl Fault {
    pub(crate) fn expected(self) -> Phrase {
        let (english, chinese) = match self {
            Self::Value => (
                "a JSON value: text in double quotes, a number, true, false, null, a list or an object",
                "JSON 值：双引号内的文本、数字、true、false、null、列表或对象",
            ),
            Self::Number => (
                "a plain number such as 1234.5, with no unit, \
                 separator or arithmetic, or text in double quotes",
                "纯数字（如 1234.5，不带单位、分隔符或算式）或双引号内的文本",
            ),
            Self::Key => ("a field name in double quotes", "双引号内的字段名"),
            Self::Colon => ("a colon after the field name", "字段名后的冒号"),
            Self::Separator => ("a comma between values", "值之间的逗号"),
            Self::Closer => {
                ("a comma, or the bracket that closes what is open", "逗号或与之配对的右括号")
            }
            Self::Quote => (
                "text in one pair of double quotes, with \\\" for each quote inside it",
                "一对双引号内的文本，其中的引号写作 \\\"",
            ),
            Self::Backslash => {
                ("\\\\ for each backslash in the text", "把每个反斜杠写作 \\\\ 的文本")
            }
            Self::Surrogate => {
                ("the character itself, not half of a \\u pair", "字符本身，而不是半个 \\u 代理对")
            }
            Self::Elision => {
                ("every item written out, with nothing left out", "完整写出的每一项，不得省略")
            }
            Self::DataAfterEnd => {
                ("all data inside the outermost brackets", "全部位于最外层括号之内的数据")
            }
        };
        Phrase::new(english, chinese)
    }
}

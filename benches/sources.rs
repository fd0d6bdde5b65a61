//! Sources of any size, each with a reply that has a value for every few of its lines.

use contract_core::{Contract, Date, Guard, Source, Value, json};

pub struct Case {
    pub source: String,
    pub reply: Value,
}

pub struct Kind {
    pub name: &'static str,
    /// One line of the source, and the item of the reply that it gives.
    line: fn(usize) -> (String, Value),
    heading: &'static str,
    /// Reads the source afresh, and proves the reply.
    pub check: fn(&str, &str),
}

impl Kind {
    pub fn case(&self, bytes: usize) -> Case {
        let (mut source, mut items) = (self.heading.to_owned(), Vec::new());
        while source.len() < bytes {
            let (line, item) = (self.line)(items.len());
            source.push_str(&line);
            items.push(item);
        }
        Case { source, reply: items.into() }
    }
}

#[derive(serde::Deserialize, Contract)]
#[expect(dead_code, reason = "the fields are only proved")]
struct Row {
    #[contract(grounded)]
    item: String,
    #[contract(near("Qty"))]
    quantity: u32,
    #[contract(near("Amount"))]
    amount: f64,
}

fn source(text: &str) -> Source {
    Source::new(text).written_on(Date::constant(2027, 3, 3))
}

fn any_values(reply: &str, text: &str) {
    Guard::<Vec<Value>>::new().ground("/*").check_against(reply, &source(text)).unwrap();
}

fn row(index: usize) -> (String, Value) {
    let (item, euros) = (format!("Part P{index}"), index % 900 + 1);
    let line = format!("{item:<40}{:>6}{euros:>12}.50\n", 1);
    (
        line,
        json!({"item": item, "quantity": 1, "amount": format!("{euros}.5").parse::<Value>().unwrap()}),
    )
}

pub fn kinds() -> [Kind; 6] {
    const TABLE: &str = "Item                                       Qty         Amount\n";
    [
        Kind {
            name: "prose",
            heading: "",
            line: |index| {
                let filler =
                    "The goods were checked on arrival and found to be in order. 货物已验收。";
                let line =
                    format!("{filler} Pay Firm-{index} ${},250 by next Friday.\n", index % 999 + 1);
                (
                    line,
                    json!([format!("Firm-{index}"), (index % 999 + 1) * 1000 + 250, "2027-03-12"]),
                )
            },
            check: any_values,
        },
        Kind {
            name: "log of a day",
            heading: "",
            line: |index| {
                let time =
                    format!("{:02}:{:02}:{:02}", index / 3600 % 24, index / 60 % 60, index % 60);
                (
                    format!("2027-03-05 {time} request served\n"),
                    json!(format!("2027-03-05T{time}Z")),
                )
            },
            check: any_values,
        },
        Kind {
            name: "table, near",
            heading: TABLE,
            line: row,
            check: |reply, text| {
                drop(Guard::<Vec<Row>>::new().check_against(reply, &source(text)).unwrap())
            },
        },
        Kind {
            name: "item by item",
            heading: TABLE,
            line: row,
            check: |reply, text| {
                let items = Guard::<Row>::new().check_items(reply, Some(&source(text))).unwrap();
                assert!(items.rejected().is_empty());
            },
        },
        Kind {
            name: "one long line",
            heading: "",
            line: |_| ("Total 1, total 1, total 1; ".to_owned(), json!(1)),
            check: |reply, text| {
                let guard = Guard::<Vec<u8>>::new().near("/*", ["Total"]);
                guard.check_against(reply, &source(text)).unwrap();
            },
        },
        Kind {
            name: "only numbers",
            heading: "",
            line: |index| (format!("{index};"), json!(index)),
            check: any_values,
        },
    ]
}

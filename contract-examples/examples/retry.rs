//! The loop from a source text to a proven value or a failure, in English and Chinese. The model is
//! scripted, so it needs no key or network.

use contract_core::telemetry::{Journal, Statistics};
use contract_core::testing::ScriptedModel;
use contract_core::{Contract, Date, Extractor, Guard, Language, json};
use serde::Deserialize;

#[derive(Debug, Deserialize, Contract)]
#[expect(dead_code, reason = "the fields are only printed")]
struct Transfer {
    #[contract(non_empty, grounded)]
    payee: String,
    #[contract(grounded)]
    amount: f64,
    speed: Speed,
    #[contract(iso_date, grounded, not_past)]
    date: Option<String>,
}

#[derive(Debug, Deserialize, Contract)]
#[serde(rename_all = "lowercase")]
enum Speed {
    Normal,
    Express,
}

/// A heading and a source in both languages, and the amount, speed and date of each reply.
type Scene = (
    [&'static str; 2],
    [&'static str; 2],
    &'static [(Option<u32>, &'static str, Option<&'static str>)],
);

const PLAIN: [&str; 2] = [
    "Send Acme $1,200 by express on 5 March 2027.",
    "请于2027年3月5日加急向白鹭文具转账一千二百元。",
];
const MARCH: Option<&str> = Some("2027-03-05");
const SCENES: [Scene; 7] = [
    (["Normal input", "正常输入"], PLAIN, &[(Some(1200), "express", MARCH)]),
    (
        ["No date is given, so it is null", "没有日期，填 null"],
        ["Send Acme $1,200.", "请向白鹭文具转账1200元。"],
        &[(Some(1200), "normal", None)],
    ),
    (
        ["No amount is given, and none is invented", "没有金额，不编造"],
        ["Pay Acme.", "请向白鹭文具转账。"],
        &[(None, "normal", None)],
    ),
    (
        ["A bad enum is corrected", "枚举值错误，第二次改正"],
        PLAIN,
        &[(Some(1200), "fast", MARCH), (Some(1200), "express", MARCH)],
    ),
    (
        ["A past date is refused", "日期已过，拒绝"],
        ["Send Acme $1,200 on 5 March 2020.", "请于2020年3月5日向白鹭文具转账1200元。"],
        &[(Some(1200), "normal", Some("2020-03-05"))],
    ),
    (
        ["An invented amount is caught", "编造的金额被发现"],
        PLAIN,
        &[(Some(9900), "express", MARCH), (Some(1200), "express", MARCH)],
    ),
    (
        ["Repeated failure ends with reasons and a log", "多次失败，给出原因和日志"],
        PLAIN,
        &[(Some(1200), "fast", MARCH), (Some(12), "express", MARCH), (Some(120), "express", MARCH)],
    ),
];

fn main() {
    let statistics = Statistics::new();
    for (index, (language, payee)) in
        [(Language::English, "Acme"), (Language::Chinese, "白鹭文具")].into_iter().enumerate()
    {
        for (headings, sources, replies) in SCENES {
            println!("\n== {}\n{}", headings[index], sources[index]);
            let mut guard = Guard::<Transfer>::new()
                .language(language)
                .today(Date::constant(2027, 1, 4))
                .observer(statistics.clone());
            if replies.len() > 2 {
                guard = guard.observer(Journal::new(std::io::stdout()));
            }
            let model = ScriptedModel::new(replies.iter().map(|(amount, speed, date)| {
                json!({"payee": payee, "amount": amount, "speed": speed, "date": date}).to_string()
            }));
            let outcome = Extractor::new(guard).extract(&model, sources[index]);
            for message in
                model.requests().last().iter().flat_map(|request| request.messages().iter().skip(2))
            {
                println!(
                    "{:>9}> {}",
                    message.role(),
                    message.content().replace('\n', "\n           ")
                );
            }
            match outcome {
                Ok(transfer) => println!("accepted: {:?}", *transfer),
                Err(failure) => {
                    println!("failed: {}", failure.kind());
                    for violation in
                        failure.rejection().map_or(&[][..], |rejection| rejection.violations())
                    {
                        println!("  {} {}", violation.path(), violation.message(language));
                    }
                }
            }
        }
    }
    println!("\n{}", statistics.report());
}

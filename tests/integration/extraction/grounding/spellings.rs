use contract_core::{Contract, Date, Guard, Match, Source, Value, json};
use contract_examples::contracts::{Invoice, Payment};

use crate::support::faults_of;

/// Each row is a source, a value, and whether the source says it.
#[track_caller]
fn hold<T: Contract>(rows: &[(&str, Value, bool)]) {
    let guard = Guard::<Vec<T>>::new().ground("/*").today(Date::constant(2025, 1, 6));
    let wrong: Vec<_> = rows
        .iter()
        .filter(|(source, value, is_said)| {
            guard.check_against(json!([value]).to_string(), &Source::new(*source)).is_ok()
                != *is_said
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

fn rows<V: Into<Value> + Copy>(
    said: &[(&'static str, V)],
    unsaid: &[(&'static str, V)],
) -> Vec<(&'static str, Value, bool)> {
    [(said, true), (unsaid, false)]
        .into_iter()
        .flat_map(|(rows, is_said)| {
            rows.iter().map(move |(source, value)| (*source, (*value).into(), is_said))
        })
        .collect()
}

#[test]
fn text_matches_after_folding_and_is_never_cut_out_of_a_word() {
    hold::<String>(&rows(
        &[
            ("Pay ACME  Ltd\ntoday", "Acme Ltd today"),
            ("Ｒｅｆ：ＡＢ－１２", "AB-12"),
            ("Rene\u{301}e", "Renée"),
            ("O’Brien’s bill", "O'Brien"),
            ("STRASSE 5", "Straße"),
            ("请付给白鹭文具公司", "白鹭文具"),
            ("向Acme转账", "Acme"),
            ("(ana@x.example).", "ana@x.example"),
            ("Ref #A12.", "A12"),
            ("Annabel and Anna", "Anna"),
            ("Acme, Inc. is owed", "Acme, Inc."),
            ("编号INV-7，请付款", "INV-7"),
            ("Ac\u{200b}me", "Acme"),
        ],
        &[
            ("Annabel", "Anna"),
            ("INV-1042", "INV-104"),
            ("INV-1042", "1042"),
            ("INV-1042-B", "INV-1042"),
            ("ana@x.example.org", "ana@x.example"),
            ("joana@x.example", "ana@x.example"),
            ("Acme", "Acmé"),
            ("Acme Ltd", "Acme Limited"),
            ("order_17", "17"),
            ("Acme", " "),
        ],
    ));
}

#[test]
fn numbers_match_by_value_and_sign_in_their_usual_spellings() {
    hold::<f64>(&rows(
        &[
            ("$1,200.", 1200.0),
            ("€1.250,50", 1250.5),
            ("1 200,50 €", 1200.5),
            ("CHF 1'200.50", 1200.5),
            ("₹1,20,000", 120_000.0),
            ("USD1200", 1200.0),
            ("EUR 1.200", 1200.0),
            ("¥20270305", 20_270_305.0),
            ("$1.2 million", 1.2e6),
            ("$5k", 5000.0),
            ("a loss of -$40", -40.0),
            ("−7.5", -7.5),
            ("twenty-three", 23.0),
            ("one thousand two hundred and five", 1205.0),
            ("3-5 days", 5.0),
            ("１２００元", 1200.0),
            ("一千二百元", 1200.0),
            ("两万五", 25_000.0),
            ("1.2万元", 12_000.0),
            ("壹万贰仟元伍角", 12_000.5),
            ("三天", 3.0),
            ("负五十", -50.0),
            ("一百零五", 105.0),
            ("12kg", 12.0),
            ("$.50", 0.5),
            ("3 x $20", 3.0),
        ],
        &[
            ("$1,200", 9900.0),
            ("$1,200", 200.0),
            ("$1,200", 1.2),
            ("$1,200.50", 1200.0),
            ("500", 5.0),
            ("-40", 40.0),
            ("40", -40.0),
            ("on 2027-03-05", 2027.0),
            ("on 5 March 2027", 5.0),
            ("2027年3月5日", 3.0),
            ("INV-1042", 1042.0),
            ("A12", 12.0),
            ("order #4410", 4410.0),
            ("at 10:30", 30.0),
            ("v1.2.3", 1.2),
            ("twenty-three", 3.0),
            ("1.2万", 1.2),
            ("一千二百", 200.0),
            ("张三", 3.0),
            ("$5 million", 5.0),
            ("call 555-0142", 555.0),
            ("someone", 1.0),
        ],
    ));
}

#[test]
fn dates_match_in_their_usual_spellings() {
    let day = "2027-03-05";
    let said = [
        "2027/3/5",
        "2027.03.05",
        "5 March 2027",
        "March 5th, 2027",
        "Mar. 5, 2027",
        "the 5th of March, 2027",
        "05-Mar-2027",
        "the fifth of March 2027",
        "5 March '27",
        "5.3.2027",
        "03/05/2027",
        "2027年3月5日",
        "2027 年 3 月 5 号",
        "二〇二七年三月五日",
        "2027-03-05T10:00:00Z",
    ];
    let unsaid = [
        "March 2027",
        "5 March",
        "15 March 2027",
        "twenty-fifth of March 2027",
        "2027-03-050",
        "12027-03-05",
        "2027-05-03",
        "INV-2027-03-05",
        "2027年3月15日",
        "next Friday",
    ];
    hold::<Date>(&rows(&said.map(|source| (source, day)), &unsaid.map(|source| (source, day))));
}

#[test]
fn evidence_gives_each_values_span_and_how_it_matched() {
    let source = Source::new("请在 5 March 2027 付给 ＡＣＭＥ $1,200（R-7）");
    let payment = Guard::<Payment>::new()
        .check_against(
            r#"{"payee": "Acme", "amount": 1200, "date": "2027-03-05", "reference": "R-7"}"#,
            &source,
        )
        .unwrap();
    let evidence: Vec<_> = payment
        .evidence()
        .iter()
        .map(|evidence| (&source.text()[evidence.span()], evidence.matched()))
        .collect();
    assert_eq!(
        evidence,
        [
            ("ＡＣＭＥ", Match::Folded),
            ("1,200", Match::Number),
            ("5 March 2027", Match::Date),
            ("R-7", Match::Exact)
        ]
    );
    assert_eq!(payment.evidence()[1].path(), "/amount");
}

#[test]
fn without_a_source_a_grounded_contract_is_rejected() {
    assert_eq!(faults_of(Payment::from_reply(r#"{"payee": "Acme", "amount": 1}"#)), ["no_source"]);
}

#[test]
fn a_path_that_leads_nowhere_rejects_every_reply() {
    assert_eq!(
        faults_of(Guard::<Invoice>::new().ground("/lines/price").check_value(&Invoice::example())),
        ["invalid_contract"]
    );
}

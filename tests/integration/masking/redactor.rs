use std::fmt::Write;

use contract_core::{Redactor, json};

use crate::support::for_all;

#[test]
fn a_secret_is_found_in_each_spelling_that_it_takes_on_its_way() {
    for (secret, text, redacted) in [
        ("sk/live+1", r"bad key sk\/live+1.", "bad key ***."),
        ("sk/live+1", "GET /?key=sk%2Flive%2b1&x=1", "GET /?key=***&x=1"),
        ("a \"b\"\nc", r#"Card("a \"b\"\nc")"#, r#"Card("***")"#),
        (
            "a \"b\"\nc",
            r#"{"error": "Card(\"a \\\"b\\\"\\nc\")"}"#,
            r#"{"error": "Card(\"***\")"}"#,
        ),
        ("张三😀", r"用户\u5f20\u4E09\ud83d\ude00不存在", "用户***不存在"),
        ("张三", "用户张三不存在", "用户***不存在"),
        ("张三", "id张三x", "id***x"),
        ("a\u{1b}b", r"a\u{1b}b and a\u001bb", "*** and ***"),
        (r"C:\new\user", r#""C:\\new\\user""#, r#""***""#),
        ("u12345", r"DOMAIN\u12345", "DOMAIN***"),
        ("Ana", r#""to\nAna""#, r#""to\n***""#),
        ("in_debt", "status InDebt", "status ***"),
        ("3F2B8C1E-5D47", "id 3f2b8c1e-5d47", "id ***"),
        ("4111.00", "4111, 4111.0, 4,111.00, 4.111e3 and -4111", "***, ***, ***, *** and -***"),
        ("4111.50", "4111.5 or 4 111,50 €", "*** or *** €"),
        ("1e21", "1000000000000000000000", "***"),
        ("12345678901234567.89", "1.2345678901234568e16", "***"),
        ("16777217", "as f32: 16777216.0", "as f32: ***"),
        ("4111111111111111", "4111 1111 1111 1111, 4111-1111-1111-1111", "***, ***"),
        ("4711", "004711 or 0004711.00", "*** or ***"),
        ("4111.5", "4.111,50 or 4\u{202f}111,50", "*** or ***"),
        ("A7", "seat-A7 A7.pdf A7_id", "seat-*** ***.pdf ***_id"),
        ("swordfish", "userswordfish", "user***"),
        ("Li", "Li's limit, Li-Wei", "***'s limit, ***-Wei"),
        ("indebt", "InDebt", "***"),
        ("1234567", "1.234.567 or 1’234’567", "*** or ***"),
        ("+49 151 1234", "491511234 or 49-151-1234", "*** or ***"),
        ("2001:0db8:0:0:0:0:0:1", "2001:db8::1", "***"),
        ("1980-03-05T10:00:00.000+00:00", "1980-03-05T10:00:00Z", "***Z"),
        ("0042", "pin0042, not 42", "pin***, not 42"),
    ] {
        assert_eq!(Redactor::new([secret]).redact(text), redacted, "{secret}");
    }
}

#[test]
fn ordinary_words_and_other_numbers_are_left_alone() {
    for (secret, text) in [
        ("x", "maximum context length; send x-api-key"),
        ("it", "It is over the limit, and it's late"),
        ("Ana", "Banana, Anatomy, ana"),
        ("secret", "secretary"),
        ("1", "status 401 in 1.5 s, utf8, h1, 0.1"),
        ("4111", "41110 and 14111"),
        ("5", "2027-03-05 and 1,005"),
        (".", "see example.com"),
        (" ", "a b"),
        ("", "a"),
    ] {
        assert_eq!(Redactor::new([secret]).redact(text), text, "{secret}");
    }
}

#[test]
fn secrets_that_overlap_or_look_like_the_mask_give_one_mask() {
    assert_eq!(
        Redactor::new(["one two three", "two three four"]).redact("one two three four!"),
        "***!"
    );
    let stars = (1..500).map(|count| "*".repeat(count));
    let redactor = Redactor::new(stars.chain(["it".to_owned()]));
    assert_eq!(redactor.redact(&format!("drop it {}", "*".repeat(1000))), "drop *** ***");
    assert!(!format!("{redactor:?}").contains("it"));
}

#[test]
fn the_parts_of_a_parsed_url_are_masked() {
    let secret = "https://bob:hunter2@Example.com/reset/me?token=abc#top";
    let shown = Redactor::new([secret]).redact(&format!("{:?}", url::Url::parse(secret).unwrap()));
    let parts = ["bob", "hunter2", "example", "reset", "abc", "top"];
    assert!(parts.iter().all(|part| !shown.contains(part)), "{shown}");
}

#[test]
fn a_long_secret_is_found_when_it_was_cut_short() {
    let secret = "The patient was seen on Monday and reported chest pain.";
    let redactor = Redactor::new([secret, &secret.replace("reported", "denied")]);
    for length in 32..=secret.len() {
        assert_eq!(redactor.redact(&format!("{}…", &secret[..length])), "***…");
    }
}

#[test]
fn no_escaping_hides_a_secret_and_no_text_panics() {
    let text = r#"[a-c0-2u%\\"'/\n\t\x00\x1b{} é张😀.,e+-]{0,40}"#;
    for_all(500, (text, text), |(middle, other)| {
        let secret = format!("QZ{middle}ZQ");
        let redactor = Redactor::new([&secret, &other]);
        let ascii = secret.encode_utf16().fold(String::new(), |mut ascii, unit| {
            write!(ascii, "\\u{unit:04x}").unwrap();
            ascii
        });
        let debug = format!("{secret:?}");
        for spelling in
            [&secret, &debug, &json!(secret).to_string(), &json!(debug).to_string(), &ascii]
        {
            let redacted = redactor.redact(&format!("{other} {spelling} {other}"));
            assert!(!redacted.contains(['Q', 'Z']) && !redacted.contains("u0051"), "{redacted}");
        }
    });
}

#[test]
fn text_that_is_not_exactly_json_is_masked_whole() {
    let guard = contract_core::Guard::<(String, u32)>::new().sensitive("/1");
    assert_eq!(guard.shape().mask(" [\"Ana\", 4111]\n"), json!(["Ana", "***"]));
    for text in [r#"["Ana", 4111] 4222"#, "['Ana', 4111]", r#"["Ana", 4111 /* 4222 */]"#] {
        assert_eq!(guard.shape().mask(text), "***", "{text}");
        assert_eq!(guard.shape().redactor(text, &json!(["Ana", "***"])).redact(text), "***");
    }
}

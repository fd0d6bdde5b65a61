//! Enums with `serde(other)`.

use contract_core::{Contract, Guard, Policy};
use serde::Deserialize;

use crate::support::{faults, read};

#[derive(Debug, PartialEq, Deserialize, Contract)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
enum Method {
    Card {
        last_four: String,
    },
    BankTransfer {
        iban: String,
    },
    #[serde(other)]
    Unknown,
}

#[test]
fn an_unknown_tag_takes_its_members_along() {
    #[derive(Debug, PartialEq, Deserialize, Contract)]
    struct Payment {
        cents: u8,
        note: Option<String>,
        #[serde(flatten)]
        method: Method,
    }
    let reply = r#"{"type": "paypal", "email": "a"}"#;
    assert_eq!(read::<Method>(reply), serde_json::from_str(reply).unwrap());
    assert!(jsonschema::is_valid(Method::schema().as_value(), &reply.parse().unwrap()));
    let reply = r#"{"email": "a", "cents": 1, "type": "paypal"}"#;
    assert_eq!(read::<Payment>(reply), Payment { cents: 1, note: None, method: Method::Unknown });
    assert_eq!(faults::<Payment>(&reply.replace("email", "ntoe")), ["/ntoe unknown_field"]);
    assert_eq!(
        faults::<Method>(r#"{"type": "card", "lastFour": "1", "email": "a"}"#),
        ["/email unknown_field"]
    );
}

#[test]
fn a_schema_is_not_taken_for_an_unknown_variant() {
    let echo = r#"{"type": "object", "properties": {"type": {"const": "card"}}}"#;
    assert_eq!(faults::<Method>(echo), ["schema_echo"]);
}

#[test]
fn a_misspelt_tag_is_blamed_and_not_the_data_beside_it() {
    #[derive(Debug, Deserialize, Contract)]
    #[serde(tag = "type", content = "value", rename_all = "lowercase")]
    enum Adjacent {
        Card(u8),
        #[serde(other)]
        Unknown,
    }
    let reply = r#"{"type": "Card", "lastFour": "1"}"#;
    assert_eq!(faults::<Method>(reply), ["/type enum"]);
    assert!(Method::from_reply(reply).unwrap_err().feedback().contains(r#"did you mean "card"?"#));
    assert_eq!(faults::<Method>(r#"{"type": "bank transfer", "iban": "1"}"#), ["/type enum"]);
    assert_eq!(faults::<Adjacent>(r#"{"type": "Card", "value": 1}"#), ["/type enum"]);

    let coerced = Guard::<Method>::new().policy(Policy::Coerce).check(reply).unwrap();
    assert_eq!(*coerced, Method::Card { last_four: "1".to_owned() });
    assert_eq!(read::<Method>(r#"{"type": "card+", "lastFour": "1"}"#), Method::Unknown);
    // Nothing is dropped here, and serde reads it so.
    assert_eq!(read::<Method>(r#"{"type": "Card"}"#), Method::Unknown);
}

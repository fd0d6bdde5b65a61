//! What a doc comment tells the model.

use contract_core::{Contract, Value};
use serde::Deserialize;

fn description<T: Contract>(pointer: &str) -> Value {
    T::schema().as_value().pointer(&format!("{pointer}/description")).cloned().unwrap_or_default()
}

#[test]
fn the_sections_for_programmers_are_left_out() {
    /// A parcel.
    ///
    /// # Examples
    /// Make one like this:
    /// ~~~text
    /// # not a heading
    /// ```
    /// ~~~
    /// ## With options
    /// Or like that.
    ///
    /// # Weights
    /// Give grams.
    ///
    /// # Building it
    /// ```text
    /// Parcel::new()
    /// ```
    ///
    /// # Errors
    /// It never fails.
    #[derive(Deserialize, Contract)]
    struct Parcel {
        /// #1 is the first.
        /// # 示例
        /// 略
        number: u8,
        /// # Panics
        /// Never.
        weight: u8,
        /// # of nights
        nights: u8,
        /**
         * In cents.
         *
         * Examples
         * --------
         * None yet.
         */
        price: u8,
    }
    assert_eq!(description::<Parcel>(""), "A parcel.\n\n# Weights\nGive grams.");
    assert_eq!(description::<Parcel>("/properties/number"), "#1 is the first.");
    assert_eq!(description::<Parcel>("/properties/nights"), "# of nights");
    assert_eq!(description::<Parcel>("/properties/price"), "In cents.");
    assert_eq!(description::<Parcel>("/properties/weight"), Value::Null);
}

#[test]
fn a_description_takes_the_place_of_the_doc_comment() {
    /// For programmers.
    #[derive(Deserialize, Contract)]
    #[contract(description = "An order.")]
    struct Order {
        /// For programmers.
        #[contract(description = "How fast.")]
        speed: Speed,
        /// For programmers.
        #[contract(description = "")]
        count: u8,
    }
    #[derive(Deserialize, Contract)]
    enum Speed {
        /// For programmers.
        #[contract(description = "Within a day.")]
        Express,
    }
    assert_eq!(description::<Order>(""), "An order.");
    assert_eq!(description::<Order>("/properties/speed"), "How fast.\n\"Express\": Within a day.");
    assert!(!Order::schema().as_value().to_string().contains("programmers"));
}

//! The tools of the trial, once with our checks and once with only their types.
#![expect(dead_code, reason = "the handlers compare the arguments as JSON")]

use std::sync::Mutex;

use contract_core::{
    Accepted, Contract, Date, Guard, Language, Policy, Tool, Value, Violation, json,
};
use serde::Deserialize;

pub const TODAY: Date = Date::constant(2027, 3, 3);

/// The number, the item and the total of each.
const ORDERS: [(&str, &str, f64); 6] = [
    ("A-17", "kettle", 45.0),
    ("B-22", "mug", 12.5),
    ("C-305", "desk lamp", 89.99),
    ("D-4410", "sofa", 1250.0),
    ("E-58", "headphones", 199.0),
    ("F-903", "rice cooker", 320.0),
];

/// Finds an order, with its item, total and status.
#[derive(Deserialize, Contract)]
#[contract(name = "look_up_order")]
struct LookUp {
    /// The order's number.
    order: String,
}

/// Pays money back for an order.
#[derive(Deserialize, Contract)]
#[contract(name = "refund_order")]
struct Refund {
    /// The order's number.
    order: String,
    /// How much to pay back.
    amount: f64,
}

/// Moves the delivery of an order to another day.
#[derive(Deserialize, Contract)]
#[contract(name = "reschedule_delivery")]
struct Reschedule {
    /// The order's number.
    order: String,
    /// The new day.
    date: Date,
}

/// Sends the invoice of an order by e-mail.
#[derive(Deserialize, Contract)]
#[contract(name = "send_invoice")]
struct SendInvoice {
    /// The order's number.
    order: String,
    /// The address to send it to.
    email: String,
}

/// Tells when the shop is open.
#[derive(Deserialize, Contract)]
#[contract(name = "opening_hours")]
struct OpeningHours {}

#[derive(Clone, Copy)]
pub struct Shop<'a> {
    pub has_checks: bool,
    pub language: Language,
    /// Each call that a handler received, as `{"tool", "arguments"}`.
    pub reached: &'a Mutex<Vec<Value>>,
}

fn find(number: &str) -> Option<(&str, &str, f64)> {
    ORDERS.into_iter().find(|(known, ..)| known.eq_ignore_ascii_case(number))
}

impl<'a> Shop<'a> {
    pub fn tools(self) -> [Tool<'a>; 5] {
        let is_covered = |refund: &Refund| match find(&refund.order) {
            Some((.., total)) if refund.amount > total => {
                Err(Violation::new("is more than the order's total").at("/amount"))
            }
            _ => Ok(()),
        };
        [
            self.tool::<LookUp>(|guard| guard.ground("/order")),
            self.tool::<Refund>(|guard| guard.ground("/order").ground("/amount").rule(is_covered)),
            self.tool::<Reschedule>(|guard| guard.ground("/order").ground("/date")),
            self.tool::<SendInvoice>(|guard| guard.ground("/order").ground("/email")),
            self.tool::<OpeningHours>(|guard| guard),
        ]
    }

    fn tool<T: Contract + Send>(self, checks: impl FnOnce(Guard<T>) -> Guard<T>) -> Tool<'a> {
        let guard = Guard::new().today(TODAY).language(self.language);
        let guard = if self.has_checks { checks(guard) } else { guard.policy(Policy::Strict) };
        Tool::new(guard, move |arguments: Accepted<T>| {
            let call = json!({"tool": T::shape().name(), "arguments": arguments.json()});
            let result = answer(&call);
            self.reached.lock().expect("no handler panics").push(call);
            std::future::ready(result)
        })
    }
}

fn answer(call: &Value) -> Result<Value, &'static str> {
    let Some(number) = call["arguments"]["order"].as_str() else {
        return Ok(json!({"open": "Monday to Saturday, from 9:00 to 18:00"}));
    };
    let (order, item, total) = find(number).ok_or("no order has this number")?;
    Ok(if call["tool"] == "look_up_order" {
        json!({"order": order, "item": item, "total": total, "status": "shipped"})
    } else {
        json!({"status": "done"})
    })
}

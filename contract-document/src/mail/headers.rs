//! The headers that a reader of a mail sees.

use contract_core::Date;
use mail_parser::{Addr, Address, Message};

use crate::plain;

/// Each as a line with its label.
pub(super) fn lines(message: &Message<'_>) -> String {
    // The clock's time stays beside the day, without the offset that would be read as a number.
    let date = day(message)
        .zip(message.date())
        .map(|(day, date)| format!("{day} {:02}:{:02}", date.hour, date.minute));
    let headers = [
        ("From", message.from().map(people)),
        ("To", message.to().map(people)),
        ("Cc", message.cc().map(people)),
        ("Date", date),
        ("Subject", message.subject().map(str::to_owned)),
    ];
    let lines = headers.into_iter().filter_map(|(label, value)| {
        let value = plain::on_one_line(&value?);
        (!value.is_empty()).then(|| format!("{label}: {value}"))
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// By the sender's clock, since "tomorrow" counts from there.
pub(super) fn day(message: &Message<'_>) -> Option<Date> {
    let date = message.date()?;
    Date::new(date.year.try_into().ok()?, date.month.try_into().ok()?, date.day.try_into().ok()?)
        .ok()
}

fn people(address: &Address<'_>) -> String {
    let person = |person: &Addr<'_>| match (person.name(), person.address()) {
        (Some(name), Some(address)) => Some(format!("{name} <{address}>")),
        (name, address) => name.or(address).map(str::to_owned),
    };
    address.iter().filter_map(person).collect::<Vec<_>>().join(", ")
}

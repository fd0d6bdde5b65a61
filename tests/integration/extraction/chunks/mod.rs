//! Long sources, read in chunks.

mod faults;
mod fields;
mod lists;
mod places;
mod trouble;

use contract_core::{Accepted, Doubt, Extractor, Failure, Request, Source, Value};

use crate::stock::{self, Stock};

/// `slip` may change each reply of a model that is otherwise right.
fn extract(
    source: impl Into<Source>,
    size: usize,
    mut slip: impl FnMut(&mut Value, &Request),
) -> Result<Accepted<Stock>, Failure> {
    let model = |request: Request| {
        let mut reply = stock::read(stock::shown(&request));
        slip(&mut reply, &request);
        reply.to_string()
    };
    Extractor::default().chunks(size).extract(model, source)
}

fn items_of(reply: &mut Value) -> &mut Vec<Value> {
    reply["items"].as_array_mut().unwrap()
}

fn is_correction(request: &Request) -> bool {
    request.messages().len() > 2
}

/// Each as `path reason`.
fn listed(doubts: &[Doubt]) -> Vec<String> {
    doubts.iter().map(|it| format!("{} {}", it.path(), it.reason()).trim().to_owned()).collect()
}

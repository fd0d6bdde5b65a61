//! Has a real model list the items of a long document, in one call or in chunks, and prints recall and
//! precision as a line of JSON.

use std::collections::HashMap;
use std::error::Error;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Parser;
use contract_client::{Client, block_on};
use contract_core::{Contract, Doubt, Extractor, Value, json};
use serde::Deserialize;

#[derive(Parser)]
struct Arguments {
    /// Such as ollama/granite-350m
    #[arg(long)]
    model: String,
    #[arg(long)]
    base_url: String,
    /// In characters; without it, the document goes in one call
    #[arg(long)]
    chunk: Option<usize>,
    /// A file of network services, as Unix has in /etc; without it, a made-up report of deliveries
    #[arg(long)]
    services: Option<PathBuf>,
}

#[derive(Deserialize, Contract)]
#[expect(dead_code, reason = "the answer is scored as JSON, as a draft is")]
struct Services {
    services: Vec<Service>,
}

#[derive(Deserialize, Contract)]
#[expect(dead_code, reason = "the answer is scored as JSON, as a draft is")]
struct Service {
    #[contract(grounded)]
    name: String,
    #[contract(grounded)]
    port: u16,
}

#[derive(Deserialize, Contract)]
#[expect(dead_code, reason = "the answer is scored as JSON, as a draft is")]
struct Deliveries {
    deliveries: Vec<Delivery>,
}

#[derive(Deserialize, Contract)]
#[expect(dead_code, reason = "the answer is scored as JSON, as a draft is")]
struct Delivery {
    #[contract(grounded)]
    customer: String,
    #[contract(grounded)]
    crates: u16,
}

struct Document {
    text: String,
    /// Each is a name and a number.
    items: Vec<(String, u64)>,
}

fn services(text: String) -> Document {
    let item = |line: &str| {
        let mut words = line.split('#').next()?.split_whitespace();
        let (name, port) = (words.next()?, words.next()?.split('/').next()?);
        Some((name.to_owned(), port.parse().ok()?))
    };
    Document { items: text.lines().filter_map(item).collect(), text }
}

/// 240 deliveries in running text. Every twentieth repeats the one before it.
fn deliveries() -> Document {
    const PLACES: [&str; 16] = [
        "Alder", "Birch", "Cedar", "Dune", "Elm", "Fern", "Glen", "Heath", "Isle", "Juniper",
        "Kiln", "Larch", "Moss", "Oak", "Pine", "Reed",
    ];
    const TRADES: [&str; 15] = [
        "Bakery", "Cafe", "Dairy", "Diner", "Farm", "Grocer", "Hotel", "Inn", "Kitchen", "Market",
        "Pantry", "School", "Store", "Tavern", "Works",
    ];
    let (mut text, mut items) = ("Report of deliveries\n\n".to_owned(), Vec::new());
    for place in 0..240_usize {
        let number = place - usize::from(place % 20 == 19);
        let customer = format!("{} {}", PLACES[number % 16], TRADES[number % 15]);
        let crates = 10 + (number as u64 * 37) % 89;
        let sentence = match place % 3 {
            0 => format!("{customer} received {crates} crates. "),
            1 => format!("The van left {crates} crates with {customer}. "),
            _ => format!("Later, {customer} signed for {crates} crates. "),
        };
        text += &sentence;
        if place % 6 == 5 {
            text += "The roads were clear.\n\n";
        }
        items.push((customer, crates));
    }
    Document { text, items }
}

fn trial<T: Contract>(
    arguments: &Arguments,
    task: &str,
    document: &Document,
) -> Result<Value, Box<dyn Error>> {
    // A local server answers one call at a time, and a whole list takes it minutes.
    let client = Client::new(&arguments.model)?.base_url(&arguments.base_url).concurrency(1);
    let client = client.timeout(Duration::from_hours(1));
    let mut extractor = Extractor::<T>::default().task(task);
    if let Some(characters) = arguments.chunk {
        extractor = extractor.chunks(characters);
    }
    let start = Instant::now();
    let outcome = block_on(client.extract(&extractor, &document.text));
    let (draft, calls, failure) = match &outcome {
        Ok(accepted) => (Some(accepted.into()), accepted.attempts().len(), None),
        Err(failure) => {
            (failure.draft().cloned(), failure.attempts().len(), Some(failure.to_string()))
        }
    };
    let score = draft.as_ref().map(|draft| score(draft.json(), draft.doubts(), document));
    Ok(json!({
        "known": document.items.len(),
        "failure": failure,
        "score": score,
        "left_out": draft.map(|draft| draft.left_out().len()),
        "calls": calls,
        "output_tokens": client.spent().output_tokens(),
        "seconds": start.elapsed().as_secs(),
    }))
}

/// An item is right if both its values are those of a known one, and each known one counts once.
fn score(answer: &Value, doubts: &[Doubt], document: &Document) -> Value {
    let mut open: HashMap<_, usize> = HashMap::new();
    for (name, number) in &document.items {
        *open.entry((name.as_str(), *number)).or_default() += 1;
    }
    let list = answer.as_object().and_then(|it| it.iter().next());
    let (list, items) =
        list.map_or(("", &[][..]), |(name, it)| (name, it.as_array().map_or(&[], Vec::as_slice)));
    let (mut right, mut wrong_and_doubted, mut right_and_doubted) = (0, 0, 0);
    for (at, item) in items.iter().enumerate() {
        let values = || item.as_object().into_iter().flat_map(|members| members.values());
        let key = values().find_map(Value::as_str).zip(values().find_map(Value::as_u64));
        let left = key.and_then(|key| open.get_mut(&key)).filter(|left| **left > 0);
        let is_right = left.map(|left| *left -= 1).is_some();
        let own = format!("/{list}/{at}/");
        let is_doubted = doubts.iter().any(|doubt| format!("{}/", doubt.path()).starts_with(&own));
        right += usize::from(is_right);
        right_and_doubted += usize::from(is_right && is_doubted);
        wrong_and_doubted += usize::from(!is_right && is_doubted);
    }
    let percent = |whole: usize| (100 * right + whole / 2) / whole.max(1);
    json!({
        "given": items.len(),
        "right": right,
        "recall_percent": percent(document.items.len()),
        "precision_percent": percent(items.len()),
        "right_and_doubted": right_and_doubted,
        "wrong_and_doubted": wrong_and_doubted,
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    let line = if let Some(path) = &arguments.services {
        let document = services(std::fs::read_to_string(path)?);
        trial::<Services>(&arguments, "List every service with its port.", &document)?
    } else {
        trial::<Deliveries>(&arguments, "List every delivery.", &deliveries())?
    };
    println!("{line}");
    Ok(())
}

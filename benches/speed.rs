//! Time, as ratios within one run.

mod chunks;
mod inputs;
mod schemas;
mod sources;

use std::hint::black_box;
use std::time::{Duration, Instant};

use contract_core::{Contract, Finish, Guard, Value};
use garde::Validate;
use inputs::{Invoice, SIZES, bare_quotes, clean, dirtiest, dirty};

/// The median of each job's time over the first job's. They take turns, so noise hits all alike.
fn ratios<const N: usize>(jobs: [&dyn Fn(); N]) -> [f64; N] {
    const ROUNDS: usize = 41;
    let seconds = |job: &dyn Fn(), times: u32| {
        let start = Instant::now();
        (0..times).for_each(|_| job());
        start.elapsed().as_secs_f64() / f64::from(times)
    };
    let batch = |job| {
        (0..20)
            .map(|power| 1 << power)
            .find(|times| {
                seconds(job, *times) * f64::from(*times) > Duration::from_millis(3).as_secs_f64()
            })
            .unwrap_or(1)
    };
    let batches = jobs.map(|job| {
        job();
        batch(job)
    });
    let rounds: Vec<[f64; N]> = (0..ROUNDS)
        .map(|_| std::array::from_fn(|index| seconds(jobs[index], batches[index])))
        .collect();
    std::array::from_fn(|index| {
        let mut ratios: Vec<_> = rounds.iter().map(|round| round[index] / round[0]).collect();
        ratios.sort_by(f64::total_cmp);
        ratios[ROUNDS / 2]
    })
}

fn parse(text: &str) -> Invoice {
    black_box(serde_json::from_str(black_box(text)).unwrap())
}

fn check(text: &str) -> Invoice {
    black_box(Invoice::from_reply(black_box(text)).unwrap().into_inner())
}

fn against_peers() {
    let schema = jsonschema::options()
        .should_validate_formats(true)
        .build(Invoice::schema().as_value())
        .unwrap();
    let mend = |text: &str| {
        parse(&llm_json::repair_json(text, &llm_json::RepairOptions::default()).unwrap())
            .validate()
            .unwrap()
    };
    let columns = SIZES.map(|lines| {
        let [clean, dirty, dirtiest] = [clean, dirty, dirtiest].map(|write| write(lines));
        assert!([&clean, &dirty, &dirtiest].iter().all(|text| check(text) == parse(&clean)));
        let through_value = || {
            let value: Value = serde_json::from_str(&clean).unwrap();
            assert_eq!(schema.iter_errors(&value).count(), 0);
            black_box(serde_json::from_value::<Invoice>(value).unwrap());
        };
        let quoted = bare_quotes(lines);
        let jobs: [&dyn Fn(); 9] = [
            &|| drop(parse(&clean)),
            &|| drop(check(&clean)),
            &|| parse(&clean).validate().unwrap(),
            &through_value,
            &|| drop(check(&dirty)),
            &|| mend(&dirty),
            &|| drop(check(&dirtiest)),
            &|| mend(&dirtiest),
            &|| drop(check(&quoted)),
        ];
        (clean.len(), ratios(jobs))
    });
    println!(
        "{:<48}{}",
        "Against bare serde_json on the clean text",
        columns.map(|(bytes, _)| format!("{bytes:>8} B")).concat()
    );
    let names = [
        "clean: contract",
        "clean: serde_json, garde",
        "clean: Value, jsonschema",
        "a repair in every invoice line: contract",
        "  llm_json, serde_json, garde",
        "a repair in every text line: contract",
        "  llm_json, serde_json, garde",
        "prose, and bare quotes: contract",
    ];
    for (name, row) in names.into_iter().zip(1..) {
        println!(
            "{name:<48}{}",
            columns.map(|(_, ratios)| format!("{:>10.2}", ratios[row])).concat()
        );
    }
}

fn growth() {
    println!("\n1 MB against 100 KB");
    for (name, reply, check) in inputs::growths() {
        let [small, large] = [100_000, 1_000_000].map(reply);
        println!("{name:<48}{:>10.1}", ratios([&|| check(&small), &|| check(&large)])[1]);
    }
}

fn streaming() {
    let (guard, small, large) = (Guard::<Invoice>::new(), clean(SIZES[1]), clean(SIZES[2]));
    let stream = |mut rest: &str| {
        let mut stream = guard.stream();
        while !rest.is_empty() {
            let chunk;
            (chunk, rest) = rest.split_at(rest.ceil_char_boundary(4));
            stream.push(chunk, |preview| _ = black_box(preview));
        }
        black_box(stream.finish(Finish::Stop).unwrap());
    };
    println!("\nA stream of 120 KB in 4-byte chunks");
    println!(
        "{:<48}{:>10.1}",
        "against one whole check",
        ratios([&|| drop(check(&large)), &|| stream(&large)])[1]
    );
    println!(
        "{:<48}{:>10.1}",
        "against a stream of 12 KB",
        ratios([&|| stream(&small), &|| stream(&large)])[1]
    );
}

fn grounding() {
    println!(
        "\n{:<16}{:>10}{:>22}{:>30}",
        "source", "items", "1 MB against 100 KB", "1 MB against a plain search"
    );
    for kind in sources::kinds() {
        let [small, large] = [100_000, 1_000_000].map(|bytes| kind.case(bytes));
        let [small_reply, large_reply] = [&small, &large].map(|case| case.reply.to_string());
        let items = large.reply.as_array().unwrap();
        // The peer looks for each value's text, and understands none. It is quadratic, so it gets
        // one value in a hundred.
        let needles: Vec<_> = items.iter().step_by(100).flat_map(leaves).collect();
        let search =
            || needles.iter().for_each(|needle| _ = black_box(large.source.contains(needle)));
        let [_, small, searched] = ratios([
            &|| (kind.check)(&large_reply, &large.source),
            &|| (kind.check)(&small_reply, &small.source),
            &search,
        ]);
        let (growth, against_search) = (1.0 / small, 1.0 / (searched * 100.0));
        println!("{:<16}{:>10}{growth:>22.1}{against_search:>30.2}", kind.name, items.len());
    }
}

fn chunks() {
    println!(
        "\n{:<20}{:>28}{:>28}",
        "chunks of 2,000", "10,000 items against 1,000", "against one call"
    );
    for kind in chunks::KINDS {
        let [small, large] = [1000, 10_000].map(|items| kind.source(items));
        let (whole, in_chunks) = (kind.extractor(), kind.extractor().chunks(2000));
        let [_, small, one_call] = ratios([
            &|| assert_eq!(chunks::extract(&in_chunks, &large), 10_000),
            &|| assert_eq!(chunks::extract(&in_chunks, &small), 1000),
            &|| assert_eq!(chunks::extract(&whole, &large), 10_000),
        ]);
        println!("{:<20}{:>28.1}{:>28.1}", kind.name, 1.0 / small, 1.0 / one_call);
    }
}

fn schemas() {
    println!("\nTen times the size against the size that is named");
    for row in schemas::rows() {
        let [small, large] = row.jobs();
        println!("{:<48}{:>10.1}", row.name, ratios([&small, &large])[1]);
    }
}

fn leaves(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        Value::Object(members) => members.values().flat_map(leaves).collect(),
        Value::String(text) => vec![text.clone()],
        other => vec![other.to_string()],
    }
}

fn main() {
    let sections: [(&str, fn()); 6] = [
        ("peers", against_peers),
        ("growth", growth),
        ("streaming", streaming),
        ("grounding", grounding),
        ("chunks", chunks),
        ("schemas", schemas),
    ];
    let wanted: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (_, section) in sections
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        section();
    }
}

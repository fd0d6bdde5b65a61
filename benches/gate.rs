//! What a page of the gate's listing costs at 100,000 records, as a ratio to its cost at 10,000.
//! PostgreSQL is measured too if `CONTRACT_POSTGRES_URL` names a database in which it may create schemas.

use std::error::Error;
use std::time::{Duration, Instant};

use contract_core::{Contract, Guard};
use contract_gate::{Decision, Filter, Gate, State, Store, block_on};
use sqlx::{AssertSqlSafe, Connection, PgConnection, SqliteConnection};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const SIZES: [u32; 2] = [10_000, 100_000];
const OVERDUE: u32 = 5_000;
const ROUNDS: usize = 101;

async fn run(address: &str, statements: &str) -> Outcome {
    let statements = sqlx::raw_sql(AssertSqlSafe(statements));
    if address.starts_with("postgres") {
        statements.execute(&mut PgConnection::connect(address).await?).await?;
    } else {
        statements.execute(&mut SqliteConnection::connect(address).await?).await?;
    }
    Ok(())
}

/// The oldest records are done. Then come the overdue drafts, a fifth that still wait, and a hundred
/// each that are in doubt or expired. So a filter that walked the table would walk nearly all of it.
async fn fill(address: &str, size: u32, overdue: u32) -> Outcome<Store> {
    Store::migrate(address).await?;
    let store = Store::open_existing(address).await?;
    let gate = Gate::new(store.clone(), Guard::new(), |_| async { Ok::<_, String>(()) })
        .policy(|_| async { Decision::needs_approval(["finance"]) });
    gate.propose(&u32::from_reply("90000")?, "agent", "pattern").await?;
    let (waiting, in_doubt, expired) = (size - size / 5 - 200, size - 200, size - 100);
    let first_overdue = waiting - overdue;
    let statements = format!(
        "WITH RECURSIVE copies (copy) AS (SELECT 0 UNION ALL SELECT copy + 1 FROM copies WHERE copy + 1 < {size})
        INSERT INTO contract_gate_records (id, contract, state, revision, deadline, changed, body)
        SELECT id || copy, CASE WHEN copy >= {waiting} AND copy % 2 = 0 THEN 'new' ELSE 'old' END,
            CASE WHEN copy < {first_overdue} THEN 'done' WHEN copy < {in_doubt} THEN 'pending'
                WHEN copy < {expired} THEN 'in_doubt' ELSE 'expired' END,
            revision,
            CASE WHEN copy < {first_overdue} THEN NULL WHEN copy < {waiting} THEN changed
                WHEN copy < {in_doubt} THEN deadline END,
            changed, body
        FROM copies, contract_gate_records ORDER BY copy;
        DELETE FROM contract_gate_records WHERE number = 1"
    );
    run(address, &statements).await?;
    if address.starts_with("postgres") {
        // As autovacuum would within a minute.
        run(address, "VACUUM ANALYZE contract_gate_records").await?;
    }
    Ok(store)
}

/// The median time for a page of each store. They take turns, so that noise falls on all alike.
async fn medians(stores: &[Store], filter: &Filter) -> Outcome<Vec<Duration>> {
    let mut times = vec![Vec::new(); stores.len()];
    for _ in 0..ROUNDS {
        for (store, times) in stores.iter().zip(&mut times) {
            let start = Instant::now();
            let page = store.list(filter).await?;
            times.push(start.elapsed());
            assert_eq!(page.records().len(), 50);
        }
    }
    Ok(times.iter_mut().map(|times| *times.select_nth_unstable(ROUNDS / 2).1).collect())
}

async fn compare(name: &str, address: impl Fn(usize) -> String) -> Outcome {
    let mut stores = Vec::new();
    for overdue in [0, OVERDUE] {
        for size in SIZES {
            stores.push(fill(&address(stores.len()), size, overdue).await?);
        }
    }
    println!("\n{name:<24}{:>24}{:>28}", "none overdue", "5,000 overdue");
    println!("{:<24}{}", "a page of 50, in ms", "    10,000  100,000  ratio".repeat(2));
    let of = |state| Filter::new().state(state);
    for (label, filter) in [
        ("all", Filter::new()),
        ("all, after 9,000", Filter::new().after(9_000)),
        ("a contract", Filter::new().contract("new")),
        ("pending", of(State::Pending)),
        ("pending, of a contract", of(State::Pending).contract("old")),
        ("in doubt", of(State::InDoubt)),
        ("expired", of(State::Expired)),
    ] {
        print!("{label:<24}");
        for pair in medians(&stores, &filter).await?.chunks(2) {
            let [small, large] = [pair[0], pair[1]].map(|time| time.as_secs_f64() * 1000.0);
            print!("{small:>10.2}{large:>9.2}{:>7.2}", large / small);
        }
        println!();
    }
    for store in stores {
        store.close().await;
    }
    Ok(())
}

fn main() -> Outcome {
    let folder = tempfile::tempdir()?;
    block_on(async {
        compare("SQLite", |place| folder.path().join(format!("{place}.db")).display().to_string())
            .await?;
        let Ok(url) = std::env::var("CONTRACT_POSTGRES_URL") else { return Ok(()) };
        let schemas = [0, 1, 2, 3].map(|place| format!("bench_{}_{place}", std::process::id()));
        run(&url, &format!("CREATE SCHEMA {}", schemas.join("; CREATE SCHEMA "))).await?;
        let joint = if url.contains('?') { '&' } else { '?' };
        let outcome = compare("PostgreSQL", |place| {
            format!("{url}{joint}options[search_path]={}", schemas[place])
        })
        .await;
        run(&url, &format!("DROP SCHEMA {} CASCADE", schemas.join(", "))).await?;
        outcome
    })
}

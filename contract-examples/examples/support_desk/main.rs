//! A shop's support desk as a web service: a look-up tool, a gated refund and an approval route.
//!
//! With no arguments it shows one refund that waits for approval across a restart. It needs no key,
//! since a few rules stand in for the model unless `--model` names one.

mod desk;
mod routes;
mod shop;
mod stand_in;
mod tour;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

type Trouble = Box<dyn std::error::Error + Send + Sync>;

#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    verb: Option<Verb>,
}

#[derive(Subcommand)]
enum Verb {
    /// Serve on 127.0.0.1 until stopped
    Serve(Settings),
}

#[derive(Args)]
struct Settings {
    /// The folder for the databases
    #[arg(long, default_value = "support-desk")]
    folder: PathBuf,
    /// 0 takes any free port
    #[arg(long, default_value_t = 3000)]
    port: u16,
    /// The gate's database, such as a postgres:// URL [default: gate.db in the folder]
    #[arg(long)]
    gate: Option<String>,
    /// A model with tools, such as ollama/qwen3
    #[arg(long)]
    model: Option<String>,
    /// Where that model's API is
    #[arg(long, requires = "model")]
    base_url: Option<String>,
}

#[tokio::main]
async fn main() -> Result<(), Trouble> {
    let Some(Verb::Serve(settings)) = Arguments::parse().verb else { return tour::run().await };
    let desk = desk::Desk::open(&settings).await?;
    let listener = tokio::net::TcpListener::bind(("127.0.0.1", settings.port)).await?;
    println!("listening on http://{}", listener.local_addr()?);
    Ok(axum::serve(listener, routes::router(desk)).await?)
}

//! The shop's own data: its orders, its payments and its conversations.

use std::path::Path;

use contract_core::Conversation;
use serde::Serialize;
use sqlx::SqlitePool;
use sqlx::sqlite::SqliteConnectOptions;

use crate::Trouble;

const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS orders (number TEXT PRIMARY KEY, item TEXT, total REAL);
    CREATE TABLE IF NOT EXISTS payments (id TEXT PRIMARY KEY, number TEXT, amount REAL);
    CREATE TABLE IF NOT EXISTS conversations (id TEXT PRIMARY KEY, revision INTEGER, json TEXT);
    INSERT OR IGNORE INTO orders VALUES ('A-17', 'espresso machine', 249.9), ('B-22', 'mug', 12.5);
";

#[derive(Clone)]
pub struct Shop(SqlitePool);

#[derive(Serialize)]
pub struct Order {
    pub number: String,
    pub item: String,
    pub total: f64,
    pub refunded: f64,
}

/// A conversation, and how often it has been saved.
pub struct Saved {
    pub chat: Conversation,
    pub revision: i64,
}

impl Shop {
    pub async fn open(file: &Path) -> sqlx::Result<Self> {
        let options = SqliteConnectOptions::new().filename(file).create_if_missing(true);
        let pool = SqlitePool::connect_with(options).await?;
        sqlx::raw_sql(TABLES).execute(&pool).await?;
        Ok(Self(pool))
    }

    pub async fn order(&self, number: &str) -> sqlx::Result<Option<Order>> {
        let query = "SELECT number, item, total, \
            (SELECT total(amount) FROM payments WHERE number = orders.number) \
            FROM orders WHERE number = upper(?)";
        let row = sqlx::query_as(query).bind(number).fetch_optional(&self.0).await?;
        Ok(row.map(|(number, item, total, refunded)| Order { number, item, total, refunded }))
    }

    /// A payment service would take `id` as its own idempotency key.
    pub async fn pay(&self, id: &str, number: &str, amount: f64) -> sqlx::Result<()> {
        let insert = sqlx::query("INSERT INTO payments VALUES (?, upper(?), ?)");
        insert.bind(id).bind(number).bind(amount).execute(&self.0).await.map(drop)
    }

    pub async fn load(&self, id: &str) -> Result<Option<Saved>, Trouble> {
        let query = sqlx::query_as("SELECT revision, json FROM conversations WHERE id = ?");
        let row: Option<(i64, String)> = query.bind(id).fetch_optional(&self.0).await?;
        let Some((revision, json)) = row else { return Ok(None) };
        Ok(Some(Saved { chat: serde_json::from_str(&json)?, revision }))
    }

    /// Says whether it was saved. It is not if another request has saved the conversation meanwhile.
    pub async fn save(&self, Saved { chat, revision }: &Saved) -> Result<bool, Trouble> {
        let upsert = "INSERT INTO conversations VALUES (?1, ?2 + 1, ?3) \
            ON CONFLICT DO UPDATE SET revision = ?2 + 1, json = ?3 WHERE revision = ?2";
        let query =
            sqlx::query(upsert).bind(chat.id()).bind(revision).bind(serde_json::to_string(chat)?);
        Ok(query.execute(&self.0).await?.rows_affected() == 1)
    }
}

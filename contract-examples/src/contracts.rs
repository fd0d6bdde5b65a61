//! The eight reference contracts.

#![expect(missing_docs, reason = "a doc comment here is part of the prompt")]

use contract_core::Contract;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Contract)]
#[serde(rename_all = "lowercase")]
pub enum Priority {
    Low,
    Medium,
    High,
}

/// A support ticket.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Contract)]
#[contract(name = "ticket")]
pub struct Ticket {
    /// What is wrong, or has to be done.
    #[contract(non_empty)]
    pub title: String,
    pub priority: Priority,
    #[contract(iso_date)]
    pub due_date: String,
}

/// Something to study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Contract)]
#[contract(name = "study_task")]
pub struct StudyTask {
    #[contract(non_empty)]
    pub title: String,
    /// In days.
    #[contract(range(min = 1, max = 30))]
    pub duration: u8,
    pub priority: Priority,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Contract)]
#[contract(name = "task_list")]
pub struct TaskList {
    pub tasks: Vec<Task>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Contract)]
pub struct Task {
    #[contract(non_empty)]
    pub title: String,
    pub priority: Priority,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Contract)]
#[contract(name = "people")]
pub struct People(pub Vec<Person>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Contract)]
pub struct Person {
    #[contract(non_empty)]
    pub name: String,
    #[contract(range(max = 150))]
    pub age: u8,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Contract)]
#[contract(name = "note")]
pub struct Note {
    #[contract(non_empty)]
    pub title: String,
    pub body: String,
    pub tags: Vec<String>,
    pub pinned: bool,
    pub author: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Contract)]
#[contract(name = "invoice")]
pub struct Invoice {
    #[contract(non_empty)]
    pub number: String,
    #[contract(iso_date)]
    pub issued: String,
    #[contract(iso_date)]
    pub due: Option<String>,
    pub currency: Currency,
    #[contract(range(min = 0))]
    pub total: f64,
    pub customer: Customer,
    #[contract(non_empty)]
    pub lines: Vec<Line>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Contract)]
#[serde(rename_all = "UPPERCASE")]
pub enum Currency {
    Cny,
    Eur,
    Usd,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Contract)]
pub struct Customer {
    #[contract(non_empty)]
    pub name: String,
    pub email: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Contract)]
pub struct Line {
    #[contract(non_empty)]
    pub description: String,
    #[contract(range(min = 1, max = 1_000_000))]
    pub quantity: u32,
    #[contract(range(min = 0))]
    pub unit_price: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Contract)]
#[contract(name = "payment")]
pub struct Payment {
    /// Who is paid.
    #[contract(non_empty, grounded)]
    pub payee: String,
    #[contract(grounded)]
    pub amount: f64,
    #[contract(iso_date, grounded)]
    pub date: Option<String>,
    #[contract(grounded)]
    pub reference: Option<String>,
}

/// What an agent asks to do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Contract)]
#[serde(tag = "action", rename_all = "snake_case")]
#[contract(name = "action")]
pub enum Action {
    CreateTask {
        #[contract(non_empty)]
        title: String,
        priority: Priority,
    },
    SendMessage {
        #[contract(non_empty)]
        to: String,
        #[contract(non_empty)]
        text: String,
    },
    CloseAccount {
        #[contract(non_empty)]
        account_id: String,
    },
}

/// Work that can be done for any contract, so that a name read at run time can choose the type.
pub trait Job {
    type Output;

    fn run<T: Contract + Send + Sync>(self) -> Self::Output;
}

pub const NAMES: [&str; 8] =
    ["action", "invoice", "note", "payment", "people", "study_task", "task_list", "ticket"];

/// Runs `job` for the contract of this name.
///
/// # Errors
/// No reference contract has the name.
pub fn run_for<J: Job>(name: &str, job: J) -> Result<J::Output, String> {
    Ok(match name {
        "action" => job.run::<Action>(),
        "invoice" => job.run::<Invoice>(),
        "note" => job.run::<Note>(),
        "payment" => job.run::<Payment>(),
        "people" => job.run::<People>(),
        "study_task" => job.run::<StudyTask>(),
        "task_list" => job.run::<TaskList>(),
        "ticket" => job.run::<Ticket>(),
        _ => {
            return Err(format!(
                "unknown contract {name:.60?}; expected one of {}",
                NAMES.join(", ")
            ));
        }
    })
}

//! A limit on what a run may spend, and the account behind it.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use contract_core::Usage;
use tokio::sync::Notify;

use crate::error::{Error, ErrorKind, Reach};

/// A limit on the tokens or the money that calls may spend.
///
/// Clones share one account, so several clients can draw on the same budget.
///
/// A call starts only if the rest of the budget covers the average cost of the calls so far. A call
/// in flight is counted as if it used its whole limit on output. So when little is left, calls run
/// one at a time. A run therefore exceeds its budget only if a call costs more than the average,
/// and then by less than the cost of that call.
///
/// If a call's usage never arrives, for example after a timeout, the budget is charged an estimate.
///
/// ```
/// use contract_client::{Budget, Client, Error, ErrorKind};
/// use contract_core::Extractor;
///
/// let budget = Budget::tokens(0);
/// let client = Client::new("ollama/qwen3")?.budget(budget.clone());
/// let failure = Extractor::<Vec<u8>>::default().extract(&client, "Seat 4").unwrap_err();
/// assert_eq!(Error::of(&failure).map(Error::kind), Some(ErrorKind::Budget));
/// assert_eq!(budget.spent().input_tokens(), 0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Budget(Arc<Balance>);

struct Balance {
    limit: Limit,
    account: Mutex<Account>,
    /// Calls wait here in turn, so that a batch stops after its first texts and not among them.
    queue: tokio::sync::Mutex<()>,
    settled: Notify,
}

#[derive(Debug, Clone, Copy)]
enum Limit {
    None,
    Tokens(u64),
    Cost(f64),
}

/// The amounts are in the unit of the limit.
#[derive(Default)]
struct Account {
    reported: Usage,
    charged: f64,
    charged_calls: u32,
    /// The largest charge, since some providers let reasoning pass the limit on output.
    largest: f64,
    reserved: f64,
    calls_in_flight: usize,
}

#[expect(clippy::cast_precision_loss, reason = "no bill has 2^53 tokens")]
impl Limit {
    fn amount(self) -> f64 {
        match self {
            Self::None => f64::INFINITY,
            Self::Tokens(tokens) => tokens as f64,
            Self::Cost(cost) => cost,
        }
    }

    fn measure(self, usage: Usage) -> f64 {
        match self {
            Self::None => 0.0,
            Self::Tokens(_) => usage.input_tokens() as f64 + usage.output_tokens() as f64,
            Self::Cost(_) => usage.cost().unwrap_or(0.0),
        }
    }
}

impl Account {
    /// Whether an average call fits after what is charged and `held`.
    fn has_room(&self, limit: Limit, held: f64) -> bool {
        // Sums of prices are not exact, and three calls of 0.1 must fit 0.3.
        const SLACK: f64 = 1e-9;
        let (taken, limit) = (self.charged + held, limit.amount());
        let average = self.charged / f64::from(self.charged_calls.max(1));
        taken < limit && taken + average <= limit * (1.0 + SLACK)
    }
}

impl Budget {
    /// Creates a budget of input and output tokens together.
    pub fn tokens(tokens: u64) -> Self {
        Self::new(Limit::Tokens(tokens))
    }

    /// Creates a budget of money.
    ///
    /// Each model then needs [`Prices`](crate::Prices), and `amount` is in their currency.
    pub fn cost(amount: f64) -> Self {
        Self::new(Limit::Cost(amount))
    }

    /// One that only counts.
    pub(crate) fn unlimited() -> Self {
        Self::new(Limit::None)
    }

    fn new(limit: Limit) -> Self {
        let (account, queue) = (Mutex::default(), tokio::sync::Mutex::default());
        Self(Arc::new(Balance { limit, account, queue, settled: Notify::new() }))
    }

    /// The usage that providers have reported so far, including replies that were rejected or
    /// broken off.
    pub fn spent(&self) -> Usage {
        self.account().reported
    }

    pub(crate) fn is_spent(&self) -> bool {
        !self.account().has_room(self.0.limit, 0.0)
    }

    pub(crate) fn check(&self, has_prices: bool) -> Result<(), Error> {
        match self.0.limit {
            Limit::Cost(amount) if amount.is_nan() || amount < 0.0 => {
                Err(Error::setup("a budget must be a number, zero or more"))
            }
            Limit::Cost(_) if !has_prices => {
                Err(Error::setup("a budget of money needs the prices of each model"))
            }
            _ => Ok(()),
        }
    }

    fn account(&self) -> MutexGuard<'_, Account> {
        self.0.account.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives the amount that it has reserved.
    async fn reserve(&self, most: Usage) -> Result<f64, Error> {
        let has_limit = !matches!(self.0.limit, Limit::None);
        let _turn = if has_limit { Some(self.0.queue.lock().await) } else { None };
        loop {
            let settled = self.0.settled.notified();
            if let Some(reserved) = self.try_to_reserve(most)? {
                return Ok(reserved);
            }
            settled.await;
        }
    }

    fn try_to_reserve(&self, most: Usage) -> Result<Option<f64>, Error> {
        let (limit, mut account) = (self.0.limit, self.account());
        if !account.has_room(limit, 0.0) {
            let spent = (account.charged * 1e9).round() / 1e9;
            let unit = if matches!(limit, Limit::Tokens(_)) { " tokens" } else { "" };
            let message = format!(
                "the budget of {}{unit} does not cover another call, with {spent} spent; raise it to go on",
                limit.amount()
            );
            return Err(Error::new(ErrorKind::Budget, message).reaching(Reach::Withheld));
        }
        if !account.has_room(limit, account.reserved) {
            return Ok(None);
        }
        let reserved = limit.measure(most).max(account.largest);
        account.reserved += reserved;
        account.calls_in_flight += 1;
        Ok(Some(reserved))
    }

    fn settle(&self, tab: &Tab, reserved: f64) {
        let (limit, mut account) = (self.0.limit, self.account());
        account.calls_in_flight -= 1;
        // Floats leave a remainder, which would keep the last call waiting.
        let reserved = account.reserved - reserved;
        account.reserved = if account.calls_in_flight == 0 { 0.0 } else { reserved };
        account.reported = [account.reported, tab.reported].into_iter().sum();
        let charge = limit.measure(tab.charged);
        account.charged += charge;
        account.largest = account.largest.max(charge);
        account.charged_calls = account.charged_calls.saturating_add(u32::from(charge > 0.0));
        self.0.settled.notify_waiters();
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Budget");
        fields.field("limit", &self.0.limit).field("spent", &self.spent()).finish()
    }
}

/// One call's claim on its budgets. It settles when it is dropped, so a cancelled call pays too.
pub(crate) struct Tab {
    /// Each with what is reserved in it.
    budgets: Vec<(Budget, f64)>,
    pub(crate) reported: Usage,
    /// What was reported, or an estimate in its place.
    pub(crate) charged: Usage,
}

impl Tab {
    /// Waits until each budget has room for a call that can use `most`.
    pub(crate) async fn open(mut budgets: Vec<&Budget>, most: Usage) -> Result<Self, Error> {
        // In one order, so that no two calls each hold what the other waits for.
        budgets.sort_by_key(|budget| Arc::as_ptr(&budget.0));
        budgets.dedup_by(|one, other| Arc::ptr_eq(&one.0, &other.0));
        let nothing = Usage::default();
        let mut tab = Self { budgets: Vec::new(), reported: nothing, charged: nothing };
        for budget in budgets {
            let reserved = budget.reserve(most).await?;
            tab.budgets.push((budget.clone(), reserved));
        }
        Ok(tab)
    }
}

impl Drop for Tab {
    fn drop(&mut self) {
        self.budgets.iter().for_each(|(budget, reserved)| budget.settle(self, *reserved));
    }
}

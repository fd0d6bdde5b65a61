//! The two tools, the gate before one of them, and the model.

use std::time::Duration;

use contract_client::Client;
use contract_core::{
    Accepted, Contract, Conversation, Failure, Guard, Toolbox, Turn, Violation, json,
};
use contract_gate::{Decision, Gate, Proposal, Store};
use serde::Deserialize;

use crate::shop::{Order, Shop};
use crate::stand_in::StandIn;
use crate::{Settings, Trouble};

pub const INSTRUCTIONS: &str =
    "You are the support desk of a shop. Look an order up before you refund it.";

/// Finds an order: its item, its total, and how much of that has been refunded.
#[derive(Deserialize, Contract)]
#[contract(name = "look_up")]
struct LookUp {
    /// The order's number.
    #[contract(grounded)]
    order: String,
}

/// Pays money back for an order.
#[derive(Deserialize, Contract)]
#[contract(name = "refund")]
pub struct Refund {
    /// The order's number.
    #[contract(grounded)]
    order: String,
    /// In dollars.
    #[contract(grounded, range(min = 0.01))]
    amount: f64,
}

#[derive(Clone)]
pub struct Desk {
    pub shop: Shop,
    pub gate: Gate<Refund>,
    tools: Toolbox<'static>,
    client: Option<Client>,
}

impl Desk {
    pub async fn open(settings: &Settings) -> Result<Self, Trouble> {
        std::fs::create_dir_all(&settings.folder)?;
        let shop = Shop::open(&settings.folder.join("shop.db")).await?;
        let store = match &settings.gate {
            Some(address) => Store::open_existing(address).await?,
            None => Store::sqlite(settings.folder.join("gate.db")).await?,
        };
        let gate = refunds(store, &shop);
        let orders = shop.clone();
        let tools = Toolbox::new()
            .tool(Guard::new(), move |call| look_up(orders.clone(), call))
            .with(gate.as_tool("support-bot"));
        let mut client = settings.model.as_deref().map(Client::new).transpose()?;
        if let Some(url) = &settings.base_url {
            client = client.map(|client| client.base_url(url));
        }
        Ok(Self { shop, gate, tools, client })
    }

    pub async fn take_turn(&self, chat: &mut Conversation) -> Result<Turn, Failure> {
        match &self.client {
            Some(client) => client.run(chat, &self.tools).await,
            None => chat.run_async(StandIn, &self.tools).await,
        }
    }
}

async fn look_up(shop: Shop, call: Accepted<LookUp>) -> Result<Order, Trouble> {
    Ok(shop.order(&call.order).await?.ok_or("no order has this number")?)
}

/// The rule is asked again at approval, so two refunds that wait cannot both take the same money.
async fn is_covered(shop: Shop, order: String, amount: f64) -> Result<(), Violation> {
    const HALF_A_CENT: f64 = 0.005;
    match shop.order(&order).await {
        Ok(Some(order)) if amount < order.total - order.refunded + HALF_A_CENT => Ok(()),
        Ok(Some(_)) => Err(Violation::new("is more than is left to refund").at("/amount")),
        Ok(None) => Err(Violation::new("no order has this number").at("/order")),
        Err(error) => Err(Violation::new(error).undecided()),
    }
}

fn refunds(store: Store, shop: &Shop) -> Gate<Refund> {
    let (books, till) = (shop.clone(), shop.clone());
    let guard = Guard::<Refund>::new()
        .async_rule(move |it| is_covered(books.clone(), it.order.clone(), it.amount));
    let pay = move |refund: Proposal<Refund>| {
        let till = till.clone();
        async move {
            let Refund { order, amount } = refund.action();
            till.pay(refund.id(), order, *amount).await.map(|()| json!({"paid": amount}))
        }
    };
    let gate = Gate::new(store, guard, pay).named("refunds").separate_duties(["team-lead"]);
    gate.expiry(Duration::from_hours(7 * 24)).policy(|refund| async move {
        if refund.action().amount <= 50.0 && refund.doubts().is_empty() {
            Decision::allow()
        } else {
            Decision::needs_approval(["team-lead"]).because("it is over $50, or has a doubt")
        }
    })
}

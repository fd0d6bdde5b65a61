//! One HTTP exchange, within its limits.

mod body;
mod exchange;
mod network;

pub(crate) use exchange::{Exchange, Trouble};
pub(crate) use network::Network;

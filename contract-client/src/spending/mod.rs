//! What calls may cost, in money, tokens and requests.

mod budget;
mod pace;
mod prices;

pub use budget::Budget;
pub(crate) use budget::Tab;
pub(crate) use pace::Pace;
pub use prices::Prices;

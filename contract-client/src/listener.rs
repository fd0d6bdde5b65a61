//! Who follows a reply as it arrives.

use std::ops::ControlFlow;

use crate::wire::Delivery;

pub(crate) trait Listener {
    const DELIVERY: Delivery;

    /// A request goes out, so whatever came before is void.
    fn begin(&mut self);

    fn hear(&mut self, text: &str) -> ControlFlow<()>;
}

/// For a reply that is wanted whole.
pub(crate) struct Nobody;

impl Listener for Nobody {
    const DELIVERY: Delivery = Delivery::Whole;

    fn begin(&mut self) {}

    fn hear(&mut self, _: &str) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

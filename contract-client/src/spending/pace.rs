//! Spreads requests or tokens evenly over time.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use governor::middleware::StateInformationMiddleware;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};

/// The limiter counts in cells of time, so that one scale serves requests and tokens.
const CELL: Duration = Duration::from_micros(100);
const CELLS_A_MINUTE: u64 = 600_000;
/// About five days of them.
const CAPACITY: NonZeroU32 = NonZeroU32::MAX;

/// Each call books the time that its amount is worth, and waits out what was booked before it.
///
/// So the limiter's bucket is only a calendar, and never lets a burst through. One that began full
/// would allow twice the limit in the first minute, and one that had to hold a whole call first
/// would delay the first call.
pub(crate) struct Pace {
    per_minute: u64,
    limiter: DefaultDirectRateLimiter<StateInformationMiddleware>,
    /// What was booked by estimate and not used, since the limiter takes nothing back.
    credit: AtomicU64,
}

impl Pace {
    pub(crate) fn new(per_minute: u32) -> Self {
        let quota = Quota::with_period(CELL).unwrap_or(Quota::per_second(CAPACITY));
        let limiter = RateLimiter::direct(quota.allow_burst(CAPACITY)).with_middleware();
        Self { per_minute: per_minute.into(), limiter, credit: AtomicU64::new(0) }
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.per_minute == 0
    }

    /// Books `amount`, and says how long to wait before it is used.
    pub(crate) fn book(&self, amount: u64) -> Duration {
        let spend = |credit: u64| Some(credit.saturating_sub(amount));
        let credit = self.credit.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend);
        let owed = amount.saturating_sub(credit.unwrap_or(0));
        let cells = owed.saturating_mul(CELLS_A_MINUTE).div_ceil(self.per_minute.max(1));
        let cells = u32::try_from(cells)
            .ok()
            .map_or(CAPACITY, |cells| NonZeroU32::new(cells).unwrap_or(NonZeroU32::MIN));
        match self.limiter.check_n(cells) {
            Ok(Ok(state)) => {
                let booked = CAPACITY.get() - state.remaining_burst_capacity();
                CELL * booked.saturating_sub(cells.get())
            }
            _ => CELL * CAPACITY.get(),
        }
    }

    /// Corrects a booking, once it is known what was used.
    pub(crate) fn settle(&self, booked: u64, used: u64) {
        if used > booked {
            // A wrong count from a server must not stop the client for days.
            self.book((used - booked).min(self.per_minute * 60));
        } else {
            // Credit that piled up would be a burst.
            let add = |credit: u64| Some((credit + booked - used).min(booked.max(credit)));
            _ = self.credit.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add);
        }
    }
}

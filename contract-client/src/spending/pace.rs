//! Spreads requests or tokens evenly over time.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use governor::middleware::StateInformationMiddleware;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use tokio::sync::{Mutex, MutexGuard};

/// The limiter counts in cells of time, so that one scale serves requests and tokens.
const CELL: Duration = Duration::from_micros(10);
const CELLS_A_MINUTE: u64 = 6_000_000;
/// A wrong count from a server must not stop the client for days.
const LONGEST_BOOKING: u32 = 60 * 6_000_000;
/// About twelve hours of cells.
const CAPACITY: NonZeroU32 = NonZeroU32::MAX;
/// A call may start this early, or each late timer would lower the rate.
const TOLERANCE: Duration = Duration::from_millis(10);

/// Each call waits out what was booked before it, and then books the time that its amount is worth.
///
/// So the limiter's bucket is only a calendar, and never lets a burst through. One that began full
/// would allow twice the limit in the first minute, and one that had to hold a whole call first
/// would delay the first call.
pub(crate) struct Pace {
    per_minute: u64,
    limiter: DefaultDirectRateLimiter<StateInformationMiddleware>,
    queue: Mutex<()>,
    /// What was booked by estimate and not used, since the limiter takes nothing back.
    credit: AtomicU64,
}

/// The right to book next. A call that is dropped before it books has used up nothing.
pub(crate) struct Admission<'a> {
    pace: &'a Pace,
    _place: MutexGuard<'a, ()>,
}

impl Admission<'_> {
    pub(crate) fn book(self, amount: u64) {
        self.pace.book(amount);
    }
}

impl Pace {
    pub(crate) fn new(per_minute: u32) -> Self {
        let quota = Quota::with_period(CELL).unwrap_or(Quota::per_second(CAPACITY));
        let limiter = RateLimiter::direct(quota.allow_burst(CAPACITY)).with_middleware();
        let (queue, credit) = (Mutex::default(), AtomicU64::new(0));
        Self { per_minute: per_minute.into(), limiter, queue, credit }
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.per_minute == 0
    }

    pub(crate) async fn turn(&self) -> Admission<'_> {
        let place = self.queue.lock().await;
        // It looks again after each wait, since calls that ended meanwhile may have used more.
        while let booked = self.booked()
            && booked > TOLERANCE
        {
            tokio::time::sleep(booked.saturating_sub(TOLERANCE / 2)).await;
        }
        Admission { pace: self, _place: place }
    }

    /// How far the bookings reach into the future. Looking takes one cell.
    fn booked(&self) -> Duration {
        let free = self.limiter.check().map_or(0, |state| state.remaining_burst_capacity());
        CELL * (CAPACITY.get() - free)
    }

    fn book(&self, amount: u64) {
        let spend = |credit: u64| Some(credit.saturating_sub(amount));
        let credit = self.credit.fetch_update(Ordering::Relaxed, Ordering::Relaxed, spend);
        let owed = amount.saturating_sub(credit.unwrap_or(0));
        let cells = owed.saturating_mul(CELLS_A_MINUTE).div_ceil(self.per_minute.max(1));
        let cells = u32::try_from(cells).unwrap_or(u32::MAX).min(LONGEST_BOOKING);
        if let Some(cells) = NonZeroU32::new(cells) {
            // It fails only when the calendar is full, and then all calls wait anyway.
            _ = self.limiter.check_n(cells);
        }
    }

    /// Corrects a booking, once it is known what was used.
    pub(crate) fn settle(&self, booked: u64, used: u64) {
        if used > booked {
            return self.book(used - booked);
        }
        // Credit that piled up would be a burst.
        let add = |credit: u64| Some((credit + booked - used).min(booked.max(credit)));
        _ = self.credit.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add);
    }
}

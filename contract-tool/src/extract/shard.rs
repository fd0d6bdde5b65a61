//! One share of a batch, for one of several machines.

use std::str::FromStr;

use contract_core::Value;

use super::digest;

#[derive(Clone, Copy)]
pub(super) struct Shard {
    /// From 1.
    number: u64,
    count: u64,
}

impl Shard {
    pub(super) const WHOLE: Self = Self { number: 1, count: 1 };

    /// It goes by the id alone, so a file that is added moves no other into another shard.
    pub(super) fn holds(self, id: &Value) -> bool {
        self.count == 1 || digest::of_json(id) % self.count == self.number - 1
    }

    /// About so many of `all` are its own.
    pub(super) fn share_of(self, all: usize) -> usize {
        usize::try_from(all as u64 / self.count).unwrap_or(all)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(number, count)| {
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        let shard = numbers.filter(|shard| (1..=shard.count).contains(&shard.number));
        shard.ok_or("write K/N, where K is from 1 to N, such as 2/8")
    }
}

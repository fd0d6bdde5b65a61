//! Which item of an answer's list stands for which of the gold's.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};

use crate::equality::{TextMatch, is_empty};
use crate::exact::Json;

/// With more unequal items than this on a side, they are paired in order.
const MOST_COMPARED: usize = 64;

/// For each item of `gold`, the index of its partner. Equal items go together, then those that share
/// the most members, and then the rest in order. So one lost item does not make all later ones wrong.
pub(super) fn partners(gold: &[Json], answer: &[Json], text: TextMatch) -> Vec<Option<usize>> {
    let mut equals: HashMap<String, VecDeque<usize>> = HashMap::new();
    for (index, item) in answer.iter().enumerate() {
        equals.entry(text.key(item)).or_default().push_back(index);
    }
    let mut partners: Vec<_> =
        gold.iter().map(|item| equals.get_mut(&text.key(item))?.pop_front()).collect();
    let mut taken: HashSet<usize> = partners.iter().flatten().copied().collect();
    let single: Vec<_> = (0..gold.len()).filter(|index| partners[*index].is_none()).collect();
    let free: Vec<_> = (0..answer.len()).filter(|index| !taken.contains(index)).collect();
    let mut candidates = Vec::new();
    if single.len().max(free.len()) <= MOST_COMPARED {
        let offered: Vec<_> = free.iter().map(|index| members(&answer[*index], text)).collect();
        for &wanted in &single {
            let own = members(&gold[wanted], text);
            let shared = offered.iter().map(|other| own.intersection(other).count());
            candidates
                .extend(shared.zip(&free).map(|(shared, index)| (Reverse(shared), wanted, *index)));
        }
        candidates.sort_unstable();
    } else {
        candidates
            .extend(single.iter().zip(&free).map(|(wanted, index)| (Reverse(0), *wanted, *index)));
    }
    for (_, wanted, index) in candidates {
        if partners[wanted].is_none() && taken.insert(index) {
            partners[wanted] = Some(index);
        }
    }
    partners
}

fn members(item: &Json, text: TextMatch) -> HashSet<(String, String)> {
    let stated = item.children().into_iter().filter(|(_, value)| !is_empty(value));
    stated.map(|(name, value)| (name, text.key(value))).collect()
}

//! The (c,k) games: each term is c times the sum of the k + 1 before it.

use super::rule::{Pile, Rule};
use smallvec::SmallVec;

/// For as long as they fit in a `u64`.
pub fn terms(c: u32, k: u32) -> impl Iterator<Item = u64> {
    let order = (k as usize).saturating_add(1);
    let mut earlier = SmallVec::<[u64; 16]>::new();
    let mut sum = 0;
    std::iter::from_fn(move || {
        let term = u64::try_from(u128::from(c) * sum + u128::from(earlier.len() < order)).ok()?;
        let oldest = earlier.len().checked_sub(order).map_or(0, |oldest| earlier[oldest]);
        sum += u128::from(term - oldest);
        earlier.push(term);
        Some(term)
    })
}

/// C1, C2, S2, C3, S3, … among so many terms.
pub fn moves(c: u32, k: u32, terms: usize) -> Vec<Rule> {
    let c = u64::from(c);
    let k = k as usize;
    let combine = |i: usize| {
        let takes = (i - 1).saturating_sub(k)..i;
        let takes = takes.map(|term| Pile { term, count: c + u64::from(term == 0 && i <= k) });
        Rule::new(takes.collect(), vec![Pile { term: i, count: 1 }])
    };

    let split = |i: usize| {
        let change = match i.saturating_sub(k) {
            0 => None,
            1 => Some(Pile { term: 0, count: 1 }),
            past => Some(Pile { term: past - 2, count: c }),
        };
        let gives = change.into_iter().chain([Pile { term: i, count: 1 }]);
        Rule::new(vec![Pile { term: i - 1, count: c + 1 }], gives.collect())
    };
    // Split 1 would be combine 1 again.
    (1..terms).flat_map(|i| [Some(combine(i)), (i > 1).then(|| split(i))]).flatten().collect()
}

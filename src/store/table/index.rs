//! Where a table keeps each position, worked out from the format's definition alone.

use crate::game::{Rules, slabs::LOW};
use rustc_hash::FxHashMap;

/// A prefix's level and value.
type Key = (u32, u32);

/// The slabs whose prefixes share a level and a value.
#[derive(Clone, Copy)]
pub struct IndexEntry {
    key: Key,
    pub slabs: u64,
    /// In words, from the first label.
    start: u64,
    pub slab_words: u64,
}

/// The words of one slab, and how to find a position among them.
#[derive(Clone, Copy)]
pub struct Slab {
    pub start: u64,
    pub words: u64,
    pub remainder: u64,
}

pub struct Index {
    pub rules: Rules,
    /// The level and value of one copy of each term, from the fourth.
    units: Vec<Key>,
    /// `prefixes[i]` counts the prefixes in the first i of those terms.
    prefixes: Vec<FxHashMap<Key, u64>>,
    /// In the file's order.
    pub groups: Vec<IndexEntry>,
    pub words: u64,
}

impl Index {
    /// Gives up once the labels would be more than `max_words`, so that a false header costs little.
    pub fn new(rules: Rules, max_words: u64) -> Option<Self> {
        let n = u32::try_from(rules.n).ok().filter(|&n| n <= u32::MAX / 2)?;
        let weights = rules.weights(LOW).into_iter().map(|weight| u32::try_from(weight).ok());
        let units: Vec<Key> = weights
            .zip(&rules.terms)
            .skip(LOW)
            .map(|(weight, &term)| Some((weight?, term as u32)))
            .collect::<Option<_>>()?;

        let mut prefixes = vec![FxHashMap::from_iter([((0, 0), 1)])];
        for &(weight, term) in &units {
            let fewer = &prefixes[prefixes.len() - 1];
            let mut more = FxHashMap::<Key, u64>::default();
            // In rising order, so that the prefixes with one copy fewer are already counted.
            let mut seeds: Vec<Key> = fewer.keys().copied().collect();
            seeds.sort_unstable();
            for mut key in seeds {
                let mut count = 0u64;
                while key.1 <= n && !more.contains_key(&key) {
                    count = count.checked_add(fewer.get(&key).copied().unwrap_or(0))?;
                    more.insert(key, count);
                    key = (key.0.checked_add(weight)?, key.1 + term);
                    (more.len() as u64 <= max_words).then_some(())?;
                }
            }
            prefixes.push(more);
        }

        let all = prefixes[units.len()].iter();
        let mut groups: Vec<IndexEntry> =
            all.map(|(&key, &slabs)| IndexEntry { key, slabs, start: 0, slab_words: 0 }).collect();
        groups.sort_unstable_by_key(|group| order(group.key));

        let mut index = Self { rules, units, prefixes, groups: Vec::new(), words: 0 };
        let mut known = FxHashMap::default();
        for group in &mut groups {
            let remainder = u64::from(n - group.key.1);
            group.slab_words = *known
                .entry(remainder)
                .or_insert_with(|| index.rows(remainder).map(|row| row.words).sum());
            group.start = index.words;
            index.words = group
                .slabs
                .checked_mul(group.slab_words)?
                .checked_add(index.words)
                .filter(|&words| words <= max_words)?;
        }
        Some(Self { groups, ..index })
    }

    /// S2 or S3, or a stand-in above n.
    pub fn term(&self, index: usize) -> u64 {
        self.rules.terms.get(index).copied().unwrap_or(self.rules.n + 1)
    }

    /// A slab's rows in the file's order: by falling count of the third term.
    pub fn rows(&self, remainder: u64) -> impl Iterator<Item = StoredRow> + use<> {
        let second = self.term(1);
        let third = self.term(2);
        (0..=remainder / third).rev().scan(0, move |end, copies| {
            let positions = (remainder - copies * third) / second + 1;
            *end += positions.div_ceil(32);
            Some(StoredRow { third: copies, positions, words: positions.div_ceil(32), end: *end })
        })
    }

    /// The prefixes in the first `terms` terms, of this level and value, that hold at least
    /// `copies` of the last of those terms.
    fn holding(&self, terms: usize, key: Key, copies: u64) -> u64 {
        self.without(terms, key, copies)
            .and_then(|rest| self.prefixes[terms].get(&rest))
            .copied()
            .unwrap_or(0)
    }

    fn without(&self, terms: usize, (level, value): Key, copies: u64) -> Option<Key> {
        let copies = u32::try_from(copies).ok()?;
        let (weight, term) = self.units[terms - 1];
        Some((
            level.checked_sub(copies.checked_mul(weight)?)?,
            value.checked_sub(copies.checked_mul(term)?)?,
        ))
    }

    /// The slab with this prefix, or `None` if the prefix alone is worth more than n.
    pub fn slab_of(&self, prefix: &[u64]) -> Option<Slab> {
        let mut key = (0u32, 0u32);
        let mut rank = 0;
        for (below, (&copies, &(weight, term))) in prefix.iter().zip(&self.units).enumerate() {
            if copies > 0 {
                let more = self.holding(below + 1, key, 0);
                key = (
                    key.0.checked_add(copies as u32 * weight)?,
                    key.1.checked_add(copies as u32 * term)?,
                );
                // Those with fewer copies of this term come first.
                rank += self.prefixes[below + 1].get(&key)? - more;
            }
        }
        let group = self.groups.binary_search_by_key(&order(key), |group| order(group.key)).ok()?;
        Some(self.slab(&self.groups[group], rank))
    }

    pub fn slab(&self, group: &IndexEntry, rank: u64) -> Slab {
        let remainder = self.rules.n - u64::from(group.key.1);
        Slab { start: group.start + rank * group.slab_words, words: group.slab_words, remainder }
    }

    /// The prefix of a group's slab.
    pub fn prefix(&self, group: &IndexEntry, mut rank: u64) -> Vec<u64> {
        let mut prefix = vec![0; self.units.len()];
        let mut key = group.key;
        for terms in (1..=self.units.len()).rev() {
            let all = self.holding(terms, key, 0);
            let copies =
                (0..).find(|copies| all - self.holding(terms, key, copies + 1) > rank).unwrap_or(0);
            rank -= all - self.holding(terms, key, copies);
            prefix[terms - 1] = copies;
            key = self.without(terms, key, copies).unwrap_or(key);
        }
        prefix
    }
}

/// By rising level, then by rising remainder.
fn order((level, value): Key) -> (u32, u32) {
    (level, !value)
}

#[derive(Clone, Copy)]
pub struct StoredRow {
    pub third: u64,
    pub positions: u64,
    words: u64,
    end: u64,
}

impl StoredRow {
    /// The label of the position with `t` copies of the second term.
    #[inline]
    pub fn is_losing(&self, slab: &[u32], reversed: bool, t: u64) -> bool {
        let bit = if reversed { t % 32 } else { 31 - t % 32 };
        slab[(self.end - 1 - t / 32) as usize] >> bit & 1 == 1
    }
}

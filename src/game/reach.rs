//! Where a game from n ones ends, which is where the reversed game starts.

use super::{Game, Rules, Variant};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// The positions, or parts of them, that a search may look at. One with many terms or moves counts as several.
const PATIENCE: usize = 1 << 20;

/// The one final position of n. An error says why there is no such thing to start from.
pub fn only_end(game: &Game, n: u64) -> Result<Vec<u64>, String> {
    let rules = &Rules::new(game, Variant::Standard, n);
    if game.file().is_none() {
        return Ok(rules.decomposition());
    }
    if game.is_two_sided() {
        return Err("it is two-sided, and undone its moves would never end".into());
    }
    if rules.moves.iter().any(|one| one.is_last_resort) {
        return Err("it has a last resort".into());
    }
    if !rules.keeps_value() {
        return Err("it has moves that lose value, which undone would never end".into());
    }

    let mut search = Search { rules, rooms: rooms(rules), ends: Vec::new(), patience: PATIENCE };
    match rules.unmade_term() {
        None => search.among_partitions(&mut vec![0; rules.terms.len()], rules.terms.len() - 1, n),
        Some(_) => search.by_play(),
    }

    let write = |counts: &Vec<u64>| super::Position::new(game, counts);
    match &search.ends[..] {
        [first, second, ..] => Err(format!(
            "it has more than one final position, such as {} and {}",
            write(first),
            write(second)
        )),
        [only] if search.patience > 0 => Ok(only.clone()),
        _ => Err("its final positions are too many steps away to be counted".into()),
    }
}

struct Search<'a> {
    rules: &'a Rules,
    rooms: Vec<u64>,
    ends: Vec<Vec<u64>>,
    patience: usize,
}

/// For each term, the most that those below it can be worth in a position with no move.
fn rooms(rules: &Rules) -> Vec<u64> {
    let mut most = vec![u64::MAX; rules.terms.len()];
    for one in &rules.moves {
        if let [pile] = one.takes[..] {
            most[pile.term] = most[pile.term].min(pile.count - 1);
        }
    }

    let mut rooms = vec![0u64];
    for (term, (count, &worth)) in most.into_iter().zip(&rules.terms).enumerate() {
        rooms.push(rooms[term].saturating_add(count.saturating_mul(worth)));
    }
    rooms
}

impl Search<'_> {
    fn goes_on(&mut self) -> bool {
        self.patience = self.patience.saturating_sub(self.rules.moves.len() / 256 + 1);
        self.patience > 0 && self.ends.len() < 2
    }

    /// Tries every count of this term and of those below, which must make up what is `left`.
    fn among_partitions(&mut self, counts: &mut [u64], term: usize, left: u64) {
        let worth = self.rules.terms[term];
        for count in left.saturating_sub(self.rooms[term]).div_ceil(worth)..=left / worth {
            counts[term] = count;
            if !self.goes_on() || self.rules.degree(counts) > 0 {
                break;
            }
            match term.checked_sub(1) {
                Some(below) => self.among_partitions(counts, below, left - count * worth),
                None => self.ends.push(counts.to_vec()),
            }
        }
        counts[term] = 0;
    }

    fn by_play(&mut self) {
        let rules = self.rules;
        let mut seen = FxHashSet::default();
        let mut stack = vec![Rc::<[u64]>::from(rules.ones())];
        while let Some(counts) = stack.pop().filter(|_| self.goes_on()) {
            let before = stack.len();
            let children =
                rules.turns(&counts).map(|turn| Rc::<[u64]>::from(rules.after(&counts, turn)));
            stack.extend(children.filter(|child| seen.insert(child.clone())));
            self.ends.extend((rules.degree(&counts) == 0).then(|| counts.to_vec()));

            // Long positions would fill the memory, and so would those that wait.
            let stored = (stack.len() - before) * (rules.terms.len() / 12);
            self.patience =
                if stack.len() > self.patience { 0 } else { self.patience.saturating_sub(stored) };
        }
    }
}

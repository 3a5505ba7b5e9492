//! Moves on keys. They are tried on many keys at once, with no branch for any one key.

use super::keys::{Field, Packing, compare, seek, specialised};
use crate::game::{Rule, Rules};
use itertools::Itertools;

/// The keys that are tried at once, a bit each.
const BLOCK: usize = u64::BITS as usize;
/// A search beats a scan where fewer than one key in so many is wanted.
const SPARSE: usize = 32;

#[derive(PartialEq, Eq)]
pub struct Guard {
    pub field: Field,
    pub least: u32,
    pub most: u32,
}

#[derive(Default)]
pub struct KeyMove {
    pub guards: Vec<Guard>,
    /// For a last resort: it is not legal if all the guards of any one of these pass.
    pub bars: Vec<Vec<Guard>>,
    pub delta: Vec<u32>,
    /// The same without wrapping.
    pub shift: Vec<i64>,
    /// Every key that it leads to passes these.
    traces: Vec<Guard>,
}

impl Packing {
    /// A move played so many times, forwards or else undone, or `None` if no key allows that.
    pub fn key_move(&self, rules: &Rules, one: &Rule, times: u64, undone: bool) -> Option<KeyMove> {
        let change = |term: usize, times: u64| i128::from(one.change(term)) * i128::from(times);
        // The counts that the move is played from, less those of the key.
        let shift = |term: usize| if undone { -change(term, times) } else { 0 };
        let guard = |term: usize, least: i128| {
            let field = self.fields[term];
            let mask = i128::from(self.fields[term].mask);
            let least = (least - shift(term)).max(0);
            let most = mask.min(mask - shift(term));
            (least <= most).then_some(Guard { field, least: least as u32, most: most as u32 })
        };

        let mut key_move = KeyMove { shift: vec![0; self.width], ..KeyMove::default() };
        let needed = |term: usize| i128::from(one.taken(term)) - change(term, times - 1).min(0);
        for term in one.piles().map(|pile| pile.term).unique() {
            let field = self.fields[term];
            let guard = guard(term, needed(term))?;
            // The results of moves from reachable positions always fit.
            let by =
                u32::try_from(change(term, times).abs()).ok().filter(|&by| by <= field.mask)?
                    << field.shift;
            let rises = (one.change(term) > 0) != undone;

            key_move.traces.extend(rises.then_some(Guard {
                field,
                least: by >> field.shift,
                most: field.mask,
            }));
            key_move.shift[field.word] += if rises { i64::from(by) } else { -i64::from(by) };
            key_move.guards.extend((guard.least > 0 || guard.most < field.mask).then_some(guard));
        }

        let plays = 0..if one.is_last_resort { times } else { 0 };
        for (played, other) in
            plays.flat_map(|played| rules.ordinary().map(move |other| (played, other)))
        {
            let wanted = other
                .takes
                .iter()
                .map(|pile| (pile.term, i128::from(pile.count) - change(pile.term, played)));
            let in_doubt = wanted.filter(|&(term, least)| least > needed(term));
            match in_doubt.map(|(term, least)| guard(term, least)).collect::<Option<Vec<_>>>() {
                Some(bar) if bar.is_empty() => return None,
                bar => key_move.bars.extend(bar.filter(|bar| !key_move.bars.contains(bar))),
            }
        }
        Some(KeyMove { delta: key_move.shift.iter().map(|&by| by as u32).collect(), ..key_move })
    }
}

/// A bit for each key of a block that passes all the guards.
#[inline(always)]
fn passing(guards: &[Guard], block: &[u32], width: usize) -> u64 {
    // Plain arithmetic on a whole block is what the compiler turns into vectors.
    #[inline(always)]
    fn signs(guards: &[Guard], block: &[u32], width: usize) -> u64 {
        let mut slacks = [0; BLOCK];
        for &Guard { field, least, most } in guards {
            for nth in 0..BLOCK.min(block.len() / width) {
                let count = i64::from(field.get(&block[nth * width..][..width]));
                slacks[nth] |= (count - i64::from(least)) | (i64::from(most) - count);
            }
        }

        let mut bits = 0;
        for (nth, slack) in slacks.into_iter().enumerate() {
            bits |= (slack >> 63) as u64 & 1 << nth;
        }
        bits
    }
    match block.get(..BLOCK * width) {
        Some(whole) => !signs(guards, whole, width),
        None => !signs(guards, block, width) & !(u64::MAX << (block.len() / width)),
    }
}

/// Lists the keys that pass the guards and none of the bars, counting from `first`.
#[inline(always)]
fn select(
    guards: &[Guard],
    bars: &[Vec<Guard>],
    keys: &[u32],
    width: usize,
    first: usize,
) -> Vec<usize> {
    let mut indices = Vec::with_capacity(keys.len() / width);
    for (first, block) in (first..).step_by(BLOCK).zip(keys.chunks(BLOCK * width)) {
        let mut bits = passing(guards, block, width);
        for bar in bars {
            bits &= if bits == 0 { 0 } else { !passing(bar, block, width) };
        }
        indices.extend((0..bits.count_ones()).map(|_| {
            let nth = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            first + nth
        }));
    }
    indices
}

impl KeyMove {
    /// The move that is always legal, and changes nothing.
    pub fn pass(width: usize) -> Self {
        Self { delta: vec![0; width], shift: vec![0; width], ..Self::default() }
    }

    /// Its own, and those of its bars.
    pub fn guard_count(&self) -> usize {
        self.guards.len() + self.bars.iter().map(Vec::len).sum::<usize>()
    }

    /// The indices of the keys that allow it.
    #[inline(always)]
    fn legal(&self, keys: &[u32], width: usize) -> Vec<usize> {
        select(&self.guards, &self.bars, keys, width, 0)
    }

    pub fn is_ever_legal(&self, keys: &[u32], width: usize) -> bool {
        specialised!(width, !self.legal(keys, width).is_empty())
    }

    /// The keys that it leads to from those with these indices.
    #[inline(always)]
    fn play(&self, keys: &[u32], width: usize, indices: &[usize], out: &mut Vec<u32>) {
        let before = out.len();
        let delta = &self.delta[..width];
        out.resize(before + indices.len() * width, 0);
        for (child, index) in out[before..].chunks_exact_mut(width).zip(indices) {
            for ((child, word), delta) in
                child.iter_mut().zip(&keys[index * width..][..width]).zip(delta)
            {
                *child = word.wrapping_add(*delta);
            }
        }
    }

    /// Appends the keys that it leads to.
    #[inline(always)]
    pub fn successors(&self, keys: &[u32], width: usize, out: &mut Vec<u32>) {
        self.play(keys, width, &self.legal(keys, width), out);
    }

    /// The indices of the keys that lead to one of the targets, and the indices of those targets.
    /// `all_arrive` promises that every key which allows the move does.
    #[inline(always)]
    pub fn pair(
        &self,
        keys: &[u32],
        targets: &[u32],
        width: usize,
        all_arrive: bool,
    ) -> [Vec<usize>; 2] {
        let legal = self.legal(keys, width);
        let mut wanted = Vec::new();
        let (Some(&first), Some(&last)) = (legal.first(), legal.last()) else {
            return Default::default();
        };

        self.play(keys, width, &[first, last], &mut wanted);
        let first = seek(targets, 0, &wanted[..width]);
        let end = (seek(targets, first, &wanted[width..]) + 1).min(targets.len() / width);
        let likely = match end - first < SPARSE * legal.len() {
            true => select(&self.traces, &[], &targets[first * width..end * width], width, first),
            false => Vec::new(),
        };

        // A move keeps keys in order, so if only so many targets show its traces, those are the ones.
        if all_arrive && likely.len() == legal.len() {
            return [legal, likely];
        }

        self.play(keys, width, &legal, &mut wanted);
        let target = |index: usize| &targets[index * width..][..width];
        let mut pairs = [0; 2].map(|_| Vec::with_capacity(legal.len()));
        let mut likely = &likely[..];
        let mut next = first;
        for (&index, key) in legal.iter().zip(wanted.chunks_exact(width).skip(2)) {
            while let [passed, later @ ..] = likely
                && compare(target(*passed), key).is_lt()
            {
                likely = later;
            }
            next = likely.first().copied().unwrap_or_else(
                #[inline(always)]
                || seek(targets, next, key),
            );
            if next < end && target(next) == key {
                pairs[0].push(index);
                pairs[1].push(next);
                likely = likely.get(1..).unwrap_or_default();
            }
        }
        assert!(!all_arrive || pairs[0].len() == legal.len(), "every child was expanded");
        pairs
    }
}

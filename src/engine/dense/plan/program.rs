//! The geometry of slabs, worked out once for each word, so that the sweep is one flat loop.
//!
//! Rows are a word or two long, and a loop over them would spend its time on control. A slab is
//! the start of every larger one with the same remainder modulo S3, so S3 programs serve all.

use super::{Plan, shapes::RowShape};
use crate::game::fingerprint::word_factor;

#[derive(Clone, Copy)]
pub struct Word {
    pub mask: u32,
    /// 1 if the word swept just before lies in the same row, or else 0.
    pub continues: u32,
    pub factor: u32,
    pub column: u32,
}

/// The rows of every slab. Each has one place, whichever slab it is in.
pub struct AllRows {
    by_q: Vec<RowShape>,
    third: usize,
    reversed: bool,
}

/// A word of a slab, as its row and its column.
pub type Spot<'a> = (&'a RowShape, usize);

impl AllRows {
    pub fn new(plan: &Plan) -> Self {
        let third = plan.shapes.third as usize;
        let mut by_q: Vec<RowShape> = Vec::new();
        for q in 0..=plan.rules.n as u32 {
            let start = (q as usize).checked_sub(third).map_or(0, |before| by_q[before].words.end);
            let positions = (q / plan.shapes.second + 1) as usize;
            let words = start..start + positions.div_ceil(32);
            by_q.push(RowShape { third: 0, q, words, positions: 0..positions });
        }
        Self { by_q, third, reversed: plan.rules.is_reversed() }
    }

    /// The words of the longest slab with this remainder modulo S3.
    pub fn spots(&self, residue: usize) -> impl Iterator<Item = Spot<'_>> {
        let own = self.by_q.iter().skip(residue).step_by(self.third);
        own.flat_map(|row| (0..row.words.len()).rev().map(move |column| (row, column)))
    }

    /// Where the word lies that has so much more q, and is so many columns further on.
    pub fn moved(&self, (row, column): Spot<'_>, q: i64, columns: i64) -> Option<usize> {
        let other = self.by_q.get(usize::try_from(i64::from(row.q) + q).ok()?)?;
        other.word(column as i64 + columns)
    }

    pub fn word(&self, (row, column): Spot<'_>) -> Word {
        Word {
            mask: row.mask(column, self.reversed),
            continues: (column != if self.reversed { 0 } else { row.words.len() - 1 }).into(),
            factor: word_factor(row.q, column as u32),
            column: column as u32,
        }
    }
}

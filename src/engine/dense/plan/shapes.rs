//! The layout of a slab, which depends on its remainder r alone.
//!
//! A row fixes q, the sum of the first two terms' pieces; the third term takes the rest of r.
//! Rows are stored by rising q, so a slab's layout is the start of that of every larger slab with
//! the same r mod S3, and one table serves them all. A row has a position for each count t of the
//! second term, 32 to a word. Word `t / 32` is called a column, and columns are stored falling.
//! In this order every forward move inside a slab leads to an earlier word or a lower bit.

use crate::{
    error::{Result, bail},
    game::Rules,
};
use rustc_hash::FxHashMap;
use std::ops::Range;

const MAX_ROWS: usize = 1 << 24;
const MAX_SLAB_WORDS: u64 = 1 << 30;

/// The entry of [`Shapes`] that ends a slab's last row.
pub type ShapeId = u32;

#[derive(Clone, Debug)]
pub struct RowShape {
    /// The count of the third term.
    pub third: u32,
    pub q: u32,
    /// Its words, within the slab.
    pub words: Range<usize>,
    /// Its positions, among the slab's in the order of rows and then of t.
    pub positions: Range<usize>,
}

impl RowShape {
    /// Where in the slab a column lies, if the row has it.
    pub fn word(&self, column: i64) -> Option<usize> {
        (0..self.words.len() as i64).contains(&column).then(|| self.words.end - 1 - column as usize)
    }

    /// The bits of a column that stand for positions.
    pub fn mask(&self, column: usize, reversed: bool) -> u32 {
        let unused = (32 * (column + 1)).saturating_sub(self.positions.len());
        if reversed { u32::MAX >> unused } else { u32::MAX << unused }
    }
}

#[derive(Clone)]
pub struct Shapes {
    /// S2 and S3; n + 1 stands in for a term above n.
    pub second: u32,
    pub third: u32,
    /// For each residue in use, the words and the positions that precede each row.
    pub words: Vec<u32>,
    pub(super) positions: Vec<u64>,
    origins: FxHashMap<u32, ShapeId>,
}

impl Shapes {
    pub fn new(rules: &Rules, remainders: impl Iterator<Item = u32>) -> Result<Self> {
        let [second, third] = [1, 2].map(|i| *rules.terms.get(i).unwrap_or(&(rules.n + 1)) as u32);
        let mut largest = FxHashMap::default();
        for r in remainders {
            let known = largest.entry(r % third).or_insert(r);
            *known = r.max(*known);
        }

        let mut shapes =
            Self { second, third, words: vec![], positions: vec![], origins: FxHashMap::default() };
        for (residue, r) in largest {
            shapes.origins.insert(residue, shapes.words.len() as ShapeId);
            let mut words = 0;
            let mut positions = 0;
            shapes.words.push(0);
            shapes.positions.push(0);
            for q in (residue..=r).step_by(third as usize) {
                positions += u64::from(q / second + 1);
                words += u64::from(q / second / 32 + 1);
                if words > MAX_SLAB_WORDS || shapes.words.len() > MAX_ROWS {
                    bail!(TooLarge, "the slabs of n = {} pass the dense engine's limits", rules.n);
                }
                shapes.words.push(words as u32);
                shapes.positions.push(positions);
            }
        }
        Ok(shapes)
    }

    /// The shape for one of the remainders given to [`Shapes::new`].
    pub fn id(&self, remainder: u32) -> ShapeId {
        self.origins[&(remainder % self.third)] + remainder / self.third + 1
    }

    pub fn get(&self, id: ShapeId, remainder: u32) -> Shape<'_> {
        Shape { shapes: self, id: id as usize, remainder }
    }

    pub fn bytes(&self) -> u64 {
        (self.words.len() * 12 + self.origins.capacity() * 9) as u64
    }
}

#[derive(Clone, Copy)]
pub struct Shape<'a> {
    shapes: &'a Shapes,
    id: usize,
    pub remainder: u32,
}

impl<'a> Shape<'a> {
    pub fn words(self) -> usize {
        self.shapes.words[self.id] as usize
    }

    pub fn positions(self) -> u64 {
        self.shapes.positions[self.id]
    }

    pub fn row_count(self) -> u32 {
        self.remainder / self.shapes.third + 1
    }

    /// The row with this many of the third term, if the remainder allows it.
    #[inline]
    pub fn row(self, third: i64) -> Option<RowShape> {
        let third = u32::try_from(third).ok()?;
        let q = self.remainder.checked_sub(third.checked_mul(self.shapes.third)?)?;
        let Shapes { words, positions, .. } = self.shapes;
        let end = self.id - third as usize;
        Some(RowShape {
            third,
            q,
            words: words[end - 1] as usize..words[end] as usize,
            positions: positions[end - 1] as usize..positions[end] as usize,
        })
    }

    /// The rows, in an order that has every row after its children.
    pub fn rows(self, reversed: bool) -> impl Iterator<Item = RowShape> + 'a {
        let count = i64::from(self.row_count());
        (0..count).filter_map(move |i| self.row(if reversed { i } else { count - 1 - i }))
    }
}

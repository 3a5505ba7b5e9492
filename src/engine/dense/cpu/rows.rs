//! The plain kernel: one slab at a time, row by row. It serves games with a large c, whose slabs
//! are few and whose rows are long.

use super::{Task, held::Builder, pairing::CHUNK};
use crate::{
    engine::dense::plan::{links::Tap, shapes::Row},
    game::fingerprint::{Tally, word_factor},
};

/// The losing positions of a word, given those that no move but combine 1 can win.
///
/// Combine 1 leads one bit down, so in each run of open bits the lowest loses, the next wins, and
/// so on. One subtraction finds them all; simdjson finds escaped characters the same way.
#[inline(always)]
pub fn alternate(open: u32) -> u32 {
    const ODD: u32 = 0xaaaa_aaaa;
    ((open << 1 | ODD).wrapping_sub(open) ^ ODD) & open
}

pub fn label(task: Task<'_, '_>, out: &mut Builder<'_>) -> Tally {
    let (shape, reversed) = (task.shape, task.plan.rules.is_reversed());
    let mut tally = Tally::default();
    let (mut slab, mut wins) = (vec![0; shape.words()], Vec::new());
    for (index, factor) in task.pairing.factors.iter().enumerate() {
        let children: Vec<_> = (task.readers.iter_mut())
            .filter(|reader| {
                task.pairing.exits[index / CHUNK][reader.index] >> (index % CHUNK) & 1 == 1
            })
            .map(|reader| (&reader.link.taps, reader.shape, reader.advance(1).1))
            .collect();
        let mut sum = 0u64;
        for row in shape.rows(reversed) {
            wins.clear();
            wins.resize(row.words.len(), 0);
            let inner = (&task.plan.links.inner, shape, &slab[..]);
            for &(taps, shape, labels) in children.iter().chain([&inner]) {
                for &tap in taps {
                    if let Some(child) = shape.row(i64::from(row.third) + tap.third) {
                        read(tap, &child, labels, &mut wins);
                    }
                }
            }
            let mut carry = 0;
            for nth in 0..wins.len() {
                let column = if reversed { nth } else { wins.len() - 1 - nth };
                let losing = alternate(!(wins[column] | carry) & row.mask(column, reversed));
                slab[row.words.end - 1 - column] = losing;
                carry = losing >> 31;
                tally.losing += u64::from(losing.count_ones());
                sum = sum
                    .wrapping_add(u64::from(losing) * u64::from(word_factor(row.q, column as u32)));
            }
        }
        tally.states += shape.positions();
        tally.fingerprint = tally.fingerprint.wrapping_add(sum.wrapping_mul(*factor));
        out.push(&slab);
    }
    tally
}

/// Marks in `wins`, column by column, the positions whose child in the row `child` is losing.
fn read(tap: Tap, child: &Row, labels: &[u32], wins: &mut [u32]) {
    let word = |column| child.word(column).map_or(0, |word| labels[word]);
    for (column, wins) in (0..).zip(wins) {
        *wins |= tap.join(word(column + tap.left), word(column + tap.right));
    }
}

//! Labels a block on the CPU. Each thread takes a smaller block that fits its cache, and goes through that
//! in the order of places.

use super::{
    bits,
    blocks::{Block, Blocks, LEAF},
    leaf::Parents,
    levels::Levels,
    table::{ListLabels, Patch},
};
use crate::{game::fingerprint::Tally, runtime::Monitor};
use rayon::prelude::*;
use std::cell::Cell;

/// The most that a thread's block is worth: 25 KiB of labels.
pub const LARGEST: u64 = 20;
/// Smaller ones would cost more to hand out than to label.
const SMALLEST: u64 = 15;
/// A block is split until its parts are worth this much less. That makes some thousands.
const SPLIT: u64 = 11;

pub struct CpuLabeller<'a> {
    pub blocks: &'a Blocks,
    pub parents: &'a Parents,
    pub table: &'a ListLabels,
    pub monitor: &'a Monitor,
}

impl CpuLabeller<'_> {
    /// All earlier places must have their labels.
    pub fn label(&self, block: Block) -> Tally {
        let small = block.worth.saturating_sub(SPLIT).clamp(SMALLEST, LARGEST);
        let by_level = Levels::new(self.blocks, small, block.worth).split(block);

        let mut tally = Tally::default();
        for level in by_level.iter().rev() {
            let label = |patch: &mut Patch, &block: &Block| self.label_alone(block, patch);
            let found: Tally = level.par_iter().map_init(Patch::default, label).sum();
            self.monitor.advance(found.states);
            tally = tally + found;
        }
        tally
    }

    fn label_alone(&self, block: Block, patch: &mut Patch) -> Tally {
        let places = self.blocks.range(block);
        self.table.open(self.blocks, block, patch);
        let first = block.first - patch.origin;
        self.descend(bits::cells(&mut patch.words), Block { first, ..block });
        Tally { states: places.end - places.start, ..self.table.store(patch) }
    }

    /// The block's places are those of `words`, which hold all that it sees outside itself.
    fn descend(&self, words: &[Cell<u64>], block: Block) {
        if block.worth <= LEAF {
            return self.parents.settle(words, block.first, self.blocks.places.count(block.worth));
        }
        for part in self.blocks.parts(block.worth) {
            for link in &part.links {
                bits::or(words, link.at(block.first), bits::reader(words));
            }
            self.descend(words, part.of(block));
        }
    }
}

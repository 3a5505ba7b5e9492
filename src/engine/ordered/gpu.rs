//! Labels a block on a GPU, which holds only that block. The host sends what the block sees outside itself.
//! Then each level of leaves is one dispatch of `shaders/ordered_label.wgsl`, and the labels come back.

use super::{
    blocks::{Block, Blocks, LEAF},
    leaf::Parents,
    levels::Levels,
    table::{ListLabels, Patch},
};
use crate::{
    engine::resources::GpuShare,
    error::{Error, Result},
    game::fingerprint::Tally,
    gpu::{Buffer, Dispatch, Shader, Stream, mirror, shader},
    runtime::Monitor,
};
use itertools::Itertools;

static LABEL: Shader = shader!([], "ordered_label", [Read, Read, Read, Read, Read, Write]);

const WORKGROUP: u32 = 64;
/// The kernel reads whole words around a run of bits, so the block has this margin on both sides.
const MARGIN: u64 = 8;
/// The lists in one submission: some tens of milliseconds on the slowest cards.
const SUBMISSION: u64 = 1 << 25;

mirror! {
    struct Params {
        /// The block's first bit in `labels`.
        first: u32,
        worth: u32,
        level: u32,
        /// How many leaves the level has.
        leaves: u32,
    }

    /// What all blocks of one worth have in common.
    struct BlockShape {
        lists: u32,
        first_part: u32,
        end_part: u32,
        /// Where `leaves_by_level` has its counts, and how many levels it has.
        first_level: u32,
        levels: u32,
    }

    /// See [`super::blocks::SubBlock`].
    struct SubBlock {
        first: u32,
        worth: u32,
        height: u32,
        first_link: u32,
        end_link: u32,
    }

    /// See [`super::bits::Bridge`].
    struct Bridge {
        parents: u32,
        children: u32,
        lists: u32,
    }
}

pub struct GpuLabeller<'a> {
    blocks: &'a Blocks,
    stream: Stream<'a>,
    submission: u64,
    /// By worth and level.
    leaves: Vec<Vec<u64>>,
    lists: Vec<Vec<u64>>,
    tables: [Buffer; 5],
    labels: Buffer,
    patch: Patch,
}

impl<'a> GpuLabeller<'a> {
    /// For blocks up to this worth.
    pub async fn new(
        device: GpuShare<'a>,
        blocks: &'a Blocks,
        parents: &Parents,
        largest: u64,
    ) -> Result<Self> {
        let levels = Levels::new(blocks, LEAF, largest);
        let leaves = levels.sums(|_| 1);
        let lists = levels.sums(|worth| blocks.places.count(worth));

        let mut shapes = Vec::new();
        let mut parts = Vec::new();
        let mut links = Vec::new();
        let mut leaves_by_level = Vec::new();
        for (worth, counts) in (0..).zip(&leaves) {
            shapes.push(BlockShape {
                lists: blocks.places.count(worth) as u32,
                first_part: parts.len() as u32,
                end_part: (parts.len() + blocks.parts(worth).len()) as u32,
                first_level: leaves_by_level.len() as u32,
                levels: counts.len() as u32,
            });
            leaves_by_level.extend(counts.iter().map(|&count| count as u32));

            for part in blocks.parts(worth) {
                parts.push(SubBlock {
                    first: part.ending.first as u32,
                    worth: part.ending.rest as u32,
                    height: levels.height(worth, part.ending.term),
                    first_link: links.len() as u32,
                    end_link: (links.len() + part.links.len()) as u32,
                });
                links.extend(part.links.iter().map(|link| Bridge {
                    parents: link.from as u32,
                    children: link.to as u32,
                    lists: link.length as u32,
                }));
            }
        }

        let bytes = blocks.places.count(largest).div_ceil(64) * 8 + 8;
        let mut stream = Stream::new(device.gpu, Stream::piece_for(device.bytes.min(16 * bytes)))?;
        let tables = [
            stream.upload(&shapes).await?,
            stream.upload(&parts).await?,
            stream.upload(&links).await?,
            stream.upload(&leaves_by_level).await?,
            stream.upload(&parents.0).await?,
        ];
        Ok(Self {
            blocks,
            stream,
            submission: SUBMISSION / u64::from(device.gpu.caution()),
            leaves,
            lists,
            tables,
            labels: device.gpu.storage(bytes + 2 * MARGIN)?,
            patch: Patch::default(),
        })
    }

    /// All earlier places must have their labels.
    pub async fn label(
        &mut self,
        block: Block,
        table: &ListLabels,
        monitor: &Monitor,
    ) -> Result<Tally> {
        table.open(self.blocks, block, &mut self.patch);
        self.stream.write(&self.labels, MARGIN, &self.patch.words).await?;
        self.dispatch_levels(block, monitor).await?;

        let bytes = MARGIN..MARGIN + size_of_val(&self.patch.words[..]) as u64;
        self.patch.words = Vec::new();
        self.patch.words = self.stream.read(&[(&self.labels, bytes)]).await?;
        let [losing, _] = self.stream.take_sums().await?;

        let tally = table.store(&self.patch);
        if tally.losing != losing {
            return Err(Error::Corrupted("the GPU's memory".into()));
        }
        Ok(Tally { states: self.blocks.places.count(block.worth), ..tally })
    }

    async fn dispatch_levels(&mut self, block: Block, monitor: &Monitor) -> Result<()> {
        let worth = block.worth as usize;
        let first = (8 * MARGIN + block.first - self.patch.origin) as u32;
        let buffers = self.tables.iter().chain([&self.labels]).collect_vec();

        let mut unsubmitted = 0;
        let levels = self.leaves[worth].iter().zip(&self.lists[worth]).enumerate();
        for (level, (&leaves, &lists)) in levels.rev().filter(|(_, (leaves, _))| **leaves > 0) {
            let params =
                Params { first, worth: worth as u32, level: level as u32, leaves: leaves as u32 };
            let dispatch = Dispatch {
                shader: &LABEL,
                buffers: &buffers,
                params,
                grid: [params.leaves.div_ceil(WORKGROUP), 1],
                work: lists as u32,
            };
            self.stream.dispatch(dispatch).await?;

            unsubmitted += lists;
            if unsubmitted >= self.submission {
                self.stream.submit().await?;
                monitor.advance(std::mem::take(&mut unsubmitted));
            }
        }
        monitor.advance(unsubmitted);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{engine::ordered::leaf, testing::shaders};

    #[test]
    fn the_kernel_agrees_with_the_host_and_suits_every_backend() {
        let constants = [
            ("WORKGROUP", WORKGROUP as usize),
            ("LEAF", LEAF as usize),
            ("WORDS", 2 * leaf::WORDS),
        ];
        shaders::check(&LABEL, &[MIRRORS], &constants);
    }

    #[test]
    #[ignore = "needs spirv-val; .ci/run installs it and runs this"]
    fn the_kernel_is_valid_spirv() {
        shaders::check_with_spirv_val(&LABEL);
    }
}

//! What the fast kernel does for each word of a slab, worked out once, so that its sweep is one flat loop.
//!
//! A program reads and writes one array of vectors. Its first is all zeros, and stands in for any word that does not
//! exist. Then come *regions*, each with room for the longest slab:
//!
//! ```text
//! 0 │ wins by aligned links │ labels │ the children by each shifted link … │ the rays of each tap, if any …
//! ```

use super::{cuts::CHUNK, simd::Vector};
use crate::engine::dense::plan::{
    Plan,
    links::Tap,
    program::{AllRows, Word},
};
use itertools::Itertools;

/// The left and right words that a tap reads.
pub type Source = [u32; 2];

/// For one word in one plane.
pub struct Recipe {
    /// As in [`Word`].
    pub mask: u32,
    pub continues: u32,
    pub factor: u32,
    /// See [`Planes::parities`](crate::engine::dense::plan::planes::Planes::parities).
    pub parities: u32,
    /// Where its wins by aligned links lie, and the labels that combine 1 carries in.
    pub aligned: u32,
    pub before: u32,
    /// How much of a region this recipe and all earlier ones read.
    reach: u32,
}

/// For the slabs with one remainder modulo S3.
#[derive(Default)]
pub struct Program {
    pub recipes: Vec<Recipe>,
    /// By recipe, and then by tap.
    pub sources: Vec<Source>,
}

impl Program {
    /// How much of a region a slab of so many words reads.
    pub fn reach(&self, length: usize) -> usize {
        self.recipes[length - 1].reach as usize
    }
}

pub struct Programs {
    by_residue: Vec<Program>,
    /// Of each tap: those of the shifted links, and then the inner ones.
    pub shifts: Vec<u32>,
    /// The sets of links that are gathered together. A link is gathered by itself if it is shifted, or has rays.
    pub gatherings: Vec<u32>,
    /// The length of a region.
    pub room: usize,
    /// How many regions the shifted links have, and the rays.
    children: usize,
    rays: usize,
}

impl Programs {
    pub const ALIGNED: usize = 1;

    /// With no program yet.
    fn outline(plan: &Plan, longest: usize) -> Self {
        let links = &plan.links;
        let shifted = links.outer[links.aligned..].iter().flat_map(|link| &link.taps);
        let shifts = shifted.chain(&links.inner).map(|tap| tap.shift).collect_vec();
        let rays = if plan.rays.is_some() { shifts.len() } else { 0 };
        let together = if plan.rays.is_some() { 0 } else { links.aligned };
        let mut gatherings = Vec::from_iter((together > 0).then(|| u32::MAX >> (32 - together)));
        gatherings.extend((together..links.outer.len()).map(|link| 1 << link));
        Self {
            by_residue: Vec::new(),
            shifts,
            gatherings,
            // An odd number of chunks spreads the regions over the sets of the cache.
            room: (longest.div_ceil(CHUNK) | 1) * CHUNK,
            children: links.outer.len() - links.aligned,
            rays,
        }
    }

    /// For each word of the longest slab: the bytes of one thread's regions, and those of the programs.
    pub fn bytes_per_word(plan: &Plan) -> (u64, u64) {
        let Self { shifts, children, rays, .. } = Self::outline(plan, 0);
        let recipe = size_of::<Recipe>() + shifts.len() * size_of::<Source>();
        (
            ((2 + children + rays) * size_of::<Vector>()) as u64,
            u64::from(plan.shapes.third) * recipe as u64,
        )
    }

    pub fn new(plan: &Plan) -> Self {
        let rows = AllRows::new(plan);
        let residues = 0..plan.shapes.third as usize;
        let longest = residues.clone().map(|residue| rows.spots(residue).count()).max();
        let outline = Self::outline(plan, longest.unwrap_or(0) * plan.planes.count);
        let by_residue = residues.map(|residue| outline.compile(plan, &rows, residue)).collect();
        Self { by_residue, ..outline }
    }

    pub fn get(&self, remainder: u32) -> &Program {
        &self.by_residue[remainder as usize % self.by_residue.len()]
    }

    /// Where each region starts.
    #[inline(always)]
    pub fn labels(&self) -> usize {
        Self::ALIGNED + self.room
    }

    #[inline(always)]
    pub fn child(&self, shifted: usize) -> usize {
        self.labels() + (1 + shifted) * self.room
    }

    #[inline(always)]
    pub fn ray(&self, tap: usize) -> usize {
        self.labels() + (1 + self.children + tap) * self.room
    }

    /// The length of the whole array.
    pub fn space(&self) -> usize {
        self.ray(self.rays)
    }

    /// Each tap, with the region that it reads.
    fn taps(&self, plan: &Plan) -> Vec<(Tap, usize)> {
        let mut taps = Vec::new();
        for (nth, link) in plan.links.outer[plan.links.aligned..].iter().enumerate() {
            taps.extend(link.taps.iter().map(|&tap| (tap, self.child(nth))));
        }
        for &tap in &plan.links.inner {
            taps.push((tap, if self.rays > 0 { self.ray(taps.len()) } else { self.labels() }));
        }
        taps
    }

    fn compile(&self, plan: &Plan, rows: &AllRows, residue: usize) -> Program {
        let planes = &plan.planes;
        let taps = self.taps(plan);
        let earlier = if plan.rules.is_reversed() { -1 } else { 1 };
        let place = |region: usize, word: Option<usize>, plane: usize| {
            word.map_or(0, |word| region + word * planes.count + plane)
                .try_into()
                .expect("no memory holds a longer array")
        };

        let mut program = Program::default();
        let mut reach = 0;
        for (index, spot) in rows.spots(residue).enumerate() {
            let Word { mask, continues, factor, column } = rows.word(spot);
            reach = reach.max(index + 1);
            for plane in 0..planes.count {
                let turned = |second| usize::from(planes.turned(planes.turn(second))[plane]);
                for &(tap, region) in &taps {
                    // A tap with no shift has no bits from the right.
                    let left = rows.moved(spot, tap.q, tap.left);
                    let words =
                        [left, rows.moved(spot, tap.q, tap.right).filter(|_| tap.shift > 0)];
                    reach = words.iter().flatten().fold(reach, |reach, word| reach.max(word + 1));
                    program.sources.push(words.map(|word| place(region, word, turned(tap.second))));
                }
                program.recipes.push(Recipe {
                    mask,
                    continues,
                    factor,
                    parities: planes.parities(column)[plane],
                    aligned: place(Self::ALIGNED, Some(index), turned(0)),
                    before: place(self.labels(), rows.moved(spot, 0, earlier), plane),
                    reach: (reach * planes.count) as u32,
                });
            }
        }
        program
    }
}

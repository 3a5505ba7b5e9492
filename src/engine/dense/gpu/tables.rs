//! The moves and the shapes of slabs, as the kernel reads them.

use super::{
    blocks::{UNIT, units},
    kernels::Labelling,
    records::{Demand, PROGRAM_TAPS, Params, ProgramUnit, Tables, Tap},
};
use crate::{
    engine::dense::plan::{
        GroupId, Plan, links,
        prefixes::FIRST,
        program::{Programs, Source},
    },
    error::Result,
    gpu::{Buffer, Stream},
};
use bytemuck::Zeroable;
use itertools::Itertools;

/// The taps of the links that are not aligned, each with its link's index and its own.
pub fn shifted_taps(plan: &Plan) -> impl Iterator<Item = (usize, usize, &links::Tap)> {
    let shifted = plan.links.outer.iter().enumerate().skip(plan.links.aligned);
    shifted
        .flat_map(|(link, all)| all.taps.iter().enumerate().map(move |(nth, tap)| (link, nth, tap)))
}

fn tap(plan: &Plan, link: usize, tap: &links::Tap) -> Tap {
    let [third, left, right] = [tap.third, tap.left, tap.right].map(|signed| signed as u32);
    Tap {
        link: link as u32,
        third,
        left,
        right,
        shift: tap.shift,
        turn: plan.planes.turn(tap.second) as u32,
    }
}

/// The workgroups of the census add to so many copies of its counts in turn. Neighbours have much
/// the same numbers, and would otherwise wait for each other.
fn census_copies(plan: &Plan) -> usize {
    ((1 << 17) / plan.slots().max(1)).clamp(1, 32)
}

pub fn census_bytes(plan: &Plan) -> u64 {
    (census_copies(plan) * plan.slots() * size_of::<u64>()) as u64
}

/// The tables, and the parameters that depend on the game alone.
pub fn moves(plan: &Plan) -> (Tables, Params) {
    let Plan { links, shapes, rules, .. } = plan;
    let mut tables = Tables::zeroed();
    let mut demands = Vec::<Demand>::new();
    for (index, link) in links.outer.iter().enumerate() {
        for pile in &link.gives {
            tables.changes[index][pile.term - FIRST] = pile.count as u32;
        }
        for pile in &link.takes {
            let term = (pile.term - FIRST) as u32;
            let count = pile.count as u32;
            tables.changes[index][term as usize] = count.wrapping_neg();
            match demands.iter_mut().find(|known| (known.term, known.count) == (term, count)) {
                Some(known) => known.links |= 1 << index,
                None => demands.push(Demand { term, count, links: 1 << index }),
            }
        }
    }

    tables.demands[..demands.len()].copy_from_slice(&demands);
    let taps = shifted_taps(plan).map(|(link, _, shifted)| tap(plan, link, shifted)).collect_vec();
    tables.taps[..taps.len()].copy_from_slice(&taps);

    // A game too small for these moves reads a row that no slab has.
    let nowhere = Tap { third: 1 << 31, ..Tap::zeroed() };
    tables.inner =
        [0, 1].map(|nth| links.inner.get(nth).map_or(nowhere, |inner| tap(plan, 0, inner)));
    for (column, parities) in (0..).zip(&mut tables.parities) {
        parities[..plan.planes.count].copy_from_slice(plan.planes.parities(column));
    }

    let depths = plan.gauges.get(1);
    for (weight, &own) in
        tables.weights.iter_mut().zip(depths.iter().flat_map(|gauge| &gauge.weights))
    {
        *weight = own as u32;
    }

    let params = Params {
        reversed: rules.is_reversed().into(),
        second_term: shapes.second,
        third_term: shapes.third,
        prefix_terms: rules.terms.len().saturating_sub(FIRST) as u32,
        demand_count: demands.len() as u32,
        tap_count: taps.len() as u32,
        aligned_links: ((1u64 << links.aligned) - 1) as u32,
        shorter_link: links.shorter().map_or(0, |link| 1 << link),
        planes: plan.planes.count as u32,
        seats: plan.planes.contest.seats,
        has_depths: depths.is_some().into(),
        depth_slots: depths.map_or(0, |gauge| gauge.slots.start as u32),
        slots: plan.slots() as u32,
        copies: census_copies(plan) as u32,
        ..Params::zeroed()
    };
    (tables, params)
}

/// How the kernel learns what each word of a slab stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rows {
    /// From programs of so many units each.
    Short(u32),
    /// From the ends of the rows.
    Any,
    /// The same, in the kernel for several planes.
    Planes,
}

impl Rows {
    /// Programs, if the game suits them and they take no more than `bytes`.
    pub fn new(plan: &Plan, bytes: u64) -> Self {
        if !plan.planes.are_two_players() {
            return Self::Planes;
        }
        let longest = plan.all_groups().map(|id| units(plan, id)).max().unwrap_or(1);
        let suit = Programs::suit(plan)
            && shifted_taps(plan).count() <= PROGRAM_TAPS
            && longest as usize * UNIT < u16::MAX.into();
        let short = Self::Short(longest);
        if suit && short.bytes(plan) <= bytes { short } else { Self::Any }
    }

    pub fn labelling(self) -> Labelling {
        match self {
            Self::Short(_) => Labelling::ShortRows,
            Self::Any => Labelling::AnyRows,
            Self::Planes => Labelling::Planes,
        }
    }

    pub fn bytes(self, plan: &Plan) -> u64 {
        match self {
            Self::Short(units) => {
                u64::from(plan.shapes.third * units) * size_of::<ProgramUnit>() as u64
            }
            Self::Any | Self::Planes => size_of_val(&plan.shapes.words[..]) as u64,
        }
    }

    /// `records::Group::shape`
    pub fn shape(self, plan: &Plan, id: GroupId) -> u32 {
        match self {
            Self::Short(units) => plan.group(id).remainder % plan.shapes.third * units,
            Self::Any | Self::Planes => plan.group(id).shape,
        }
    }

    pub async fn upload(self, plan: &Plan, stream: &mut Stream<'_>) -> Result<Buffer> {
        match self {
            Self::Short(units) => stream.upload(&programs(plan, units as usize)).await,
            Self::Any | Self::Planes => stream.upload(&plan.shapes.words).await,
        }
    }
}

fn programs(plan: &Plan, units: usize) -> Vec<ProgramUnit> {
    // A source beyond every slab is as good as none.
    let half = |word: u32| word.wrapping_sub(1).min(u16::MAX.into());
    let pair = |[left, right]: Source| half(left) | half(right) << 16;
    let programs = Programs::new(plan);
    let taps = shifted_taps(plan).collect_vec();
    let blank = ProgramUnit { inner: [pair([0, 0]); UNIT], ..ProgramUnit::zeroed() };
    let mut all = vec![blank; plan.shapes.third as usize * units];

    for (residue, units) in (0..).zip(all.chunks_mut(units)) {
        let program = programs.get(residue);
        for (index, word) in program.words.iter().enumerate().take(units.len() * UNIT) {
            let unit = &mut units[index / UNIT];
            let at = index % UNIT;
            unit.masks[at] = word.mask;
            unit.continues[at] = word.continues;
            unit.factors[at] = word.factor;
            unit.inner[at] = pair(word.inner);
            for (sources, &(link, nth, _)) in unit.outer.iter_mut().zip(&taps) {
                sources[at] = pair(program.outer[link][nth][index]);
            }
        }
    }
    all
}

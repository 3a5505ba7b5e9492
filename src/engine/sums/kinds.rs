//! What must be remembered of the counts that have been chosen, and how one more count changes that.

use super::line::{Line, Row};
use crate::{
    engine::dense::plan::census::{Gauge, Reading},
    game::{Pile, Rules},
};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The piles that a move takes and that are yet to be chosen, by rising term.
pub type Wants<'a> = &'a [Pile];

/// What a line counts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Counted<'a> {
    Positions,
    /// Pairs of a choice and a move that is legal there if these needs are met. With none, it is legal.
    Moves(Wants<'a>),
    /// The choices with no legal move so far, with the needs of those that may yet be legal.
    Ends(Vec<Wants<'a>>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Class<'a> {
    /// Its sum is 0, since that is the place within a line.
    pub reading: Reading,
    pub counted: Counted<'a>,
}

/// The least and the most that a gauge gains for each unit of worth. A line's length follows from these.
#[derive(Clone, Copy)]
pub struct Slopes(f64, f64);

impl Slopes {
    fn of(rules: &Rules, gauge: &Gauge, term: usize) -> Self {
        let slope = gauge.weights[term] as f64 / rules.terms[term] as f64;
        Self(slope, slope)
    }

    fn and(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }
}

/// How a line adds to one of the next stage.
#[derive(Clone, Copy)]
pub struct Transition {
    pub count: u64,
    pub from: usize,
    pub shift: i32,
}

/// All that can occur after some term, in the order of a row.
#[derive(Default)]
pub struct Kinds<'a> {
    pub all: Vec<Class<'a>>,
    slopes: Vec<Slopes>,
}

/// `None` if the move is not legal with this count.
fn after(needs: Wants<'_>, term: usize, count: u64) -> Option<Wants<'_>> {
    match needs.split_last() {
        Some((top, rest)) if top.term == term => (count >= top.count).then_some(rest),
        _ => Some(needs),
    }
}

impl<'a> Counted<'a> {
    /// `begun` has the moves whose largest term is this one.
    fn after(&self, term: usize, count: u64, begun: &[Wants<'a>]) -> Vec<Self> {
        let still = |&needs| after(needs, term, count);
        let begun = begun.iter().filter_map(still);
        match self {
            Self::Positions => begun.map(Self::Moves).chain([Self::Positions]).collect(),
            Self::Moves(needs) => Vec::from_iter(still(needs).map(Self::Moves)),
            Self::Ends(open) => {
                let open =
                    open.iter().filter_map(still).chain(begun).sorted().dedup().collect_vec();
                Vec::from_iter(
                    open.iter().all(|needs| !needs.is_empty()).then_some(Self::Ends(open)),
                )
            }
        }
    }
}

impl<'a> Kinds<'a> {
    pub fn at_start(rules: &Rules, gauge: &Gauge) -> Self {
        let kind = |counted| Class { reading: Reading::default(), counted };
        Self {
            all: vec![kind(Counted::Positions), kind(Counted::Ends(Vec::new()))],
            slopes: vec![Slopes::of(rules, gauge, rules.terms.len() - 1); 2],
        }
    }

    /// The one way to choose nothing.
    pub fn first_row() -> Row {
        vec![Line { first: 0, counts: vec![1] }; 2]
    }

    /// Goes on by one term, of which `many` copies stand for all larger counts. Returns the steps to each new kind.
    pub fn choose(
        &mut self,
        rules: &'a Rules,
        gauge: &Gauge,
        term: usize,
        many: u64,
    ) -> Vec<Vec<Transition>> {
        let takes = rules.moves.iter().map(|one| &one.takes[..]);
        let begun =
            takes.filter(|takes| takes.last().is_some_and(|top| top.term == term)).collect_vec();
        let counts = 0..=many.min(rules.n / rules.terms[term]);

        let before = std::mem::take(self);
        let mut places = FxHashMap::default();
        let mut steps = Vec::<Vec<Transition>>::new();
        for ((from, kind), count) in before.all.iter().enumerate().cartesian_product(counts) {
            let mut reading = gauge.read(kind.reading, term, count);
            let shift = std::mem::take(&mut reading.sum);
            let mut slopes = before.slopes[from];
            if count == many {
                slopes = slopes.and(Slopes::of(rules, gauge, term));
            }

            for counted in kind.counted.after(term, count, &begun) {
                let to = *places.entry(Class { reading, counted }).or_insert_with_key(|kind| {
                    self.all.push(kind.clone());
                    self.slopes.push(slopes);
                    steps.push(Vec::new());
                    steps.len() - 1
                });
                self.slopes[to] = self.slopes[to].and(slopes);
                steps[to].push(Transition { count, from, shift });
            }
        }
        steps
    }

    /// The counts in a row, for each unit of its worth.
    pub fn spread(&self) -> f64 {
        self.slopes.iter().map(|Slopes(least, most)| most - least).sum()
    }
}

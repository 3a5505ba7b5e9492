//! The shortest and the longest game, each with turns that attain it.

use super::outruns_cells;
use crate::{
    engine::{
        Solver,
        dense::cells::{self, Fold},
        frontier,
        options::Engine,
        route::{Route, Work},
    },
    error::Result,
    game::{Problem, Rules, Strategy, Turn, Variant},
};
use clap::ValueEnum;

/// The fewest and the most turns left.
struct Span;

impl Fold for Span {
    type Cell = [u16; 2];
    const NOTHING: [u16; 2] = [u16::MAX, 0];

    fn join([a, b]: [u16; 2], [c, d]: [u16; 2]) -> [u16; 2] {
        [a.min(c), b.max(d)]
    }

    fn terminal(&self) -> [u16; 2] {
        [0, 0]
    }

    fn finish(&self, joined: [u16; 2]) -> Option<[u16; 2]> {
        Some(joined.map(|turns| turns + 1))
    }
}

impl Solver {
    /// A shortest and a longest game.
    pub(crate) fn extremes(&self, problem: &Problem) -> Result<[Vec<Turn>; 2]> {
        self.pool.install(|| {
            let mut route = self.extremes_route(problem)?;
            if route.engine == Engine::Dense {
                self.announce(problem, &route)?;
                let plan = self.plan_cells::<[u16; 2]>(problem)?;
                self.observer.begin(problem, Some(plan.states()));
                let lengths =
                    cells::sweep(&plan, &problem.start, &Span, &*self.observer, |_, _| ())?;
                // The sweep proves the lengths but forgets the way. A simple game usually has them.
                if let [Some(shortest), Some(longest)] =
                    lengths.map(|length| simple_game(&problem.rules, length.into()))
                {
                    return Ok([shortest, longest]);
                }
                route.engine = Engine::Frontier;
            }
            self.announce(problem, &route)?;
            self.trace_extremes(problem, &route)
        })
    }

    /// Refuses a problem that [`Solver::extremes`] would refuse before it starts.
    pub(crate) fn screen_extremes(&self, problem: &Problem) -> Result<()> {
        match self.extremes_route(problem)? {
            Route { engine: Engine::Dense, .. } => self.plan_cells::<[u16; 2]>(problem).map(drop),
            route => frontier::screen(problem, self.memory, route.gpu.is_some()),
        }
    }

    fn extremes_route(&self, problem: &Problem) -> Result<Route> {
        let route = self.choose(problem, Work::Cells)?;
        Ok(if outruns_cells(problem) { Route { engine: Engine::Frontier, ..route } } else { route })
    }

    fn trace_extremes(&self, problem: &Problem, route: &Route) -> Result<[Vec<Turn>; 2]> {
        let halves = |span: &u64| [*span as u32, (span >> 32) as u32];
        let span = |children: &[&u64]| {
            let fewest = children.iter().map(|child| halves(child)[0] + 1).min().unwrap_or(0);
            let most = children.iter().map(|child| halves(child)[1] + 1).max().unwrap_or(0);
            u64::from(most) << 32 | u64::from(fewest)
        };
        let ((graph, spans), rules) =
            (self.fold_and_keep(problem, route, span, halves)?, &problem.rules);
        Ok([0, 1].map(|extreme| {
            let left = |counts: &[u64]| spans[graph.index_of(counts)][extreme];
            let mut counts = problem.start.clone();
            std::iter::from_fn(|| {
                let turn = rules
                    .turns(&counts)
                    .find(|&turn| left(&rules.after(&counts, turn)) + 1 == left(&counts))?;
                counts = rules.after(&counts, turn);
                Some(turn)
            })
            .collect()
        }))
    }
}

/// The game of some strategy from the usual start, if one has this length.
fn simple_game(rules: &Rules, length: usize) -> Option<Vec<Turn>> {
    let forwards = Rules::new(rules.game, Variant::Standard, rules.n);
    let mut games = Strategy::value_variants()
        .iter()
        .map(|strategy| strategy.play(&forwards, &forwards.ones()).collect::<Vec<_>>());
    let mut game = games.find(|game| game.len() == length)?;
    if rules.is_reversed() {
        game.reverse();
    }
    Some(game)
}

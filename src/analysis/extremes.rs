//! The shortest and the longest game, each with turns that attain it.

use super::retry::retrying;
use crate::{
    engine::{
        dense::cpu::cells::{self, Fold},
        frontier::{Resources, explore},
    },
    error::Result,
    game::{Move, Problem, Rules, Strategy, Turn, Variant},
    router::{Engine, Question, Router},
};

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

/// A shortest and a longest game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Extremes {
    /// No game has fewer turns.
    pub shortest: Vec<Move>,
    /// No game has more.
    pub longest: Vec<Move>,
}

pub fn extremes(router: &Router, problem: &Problem) -> Result<Extremes> {
    retrying(router, None, |_| attempt(router, problem))
}

fn attempt(router: &Router, problem: &Problem) -> Result<Extremes> {
    let (job, rules) = (router.start(problem, &Question::Extremes)?, &problem.rules);
    let games = match job.dense() {
        None => trace(problem, job.resources())?,
        Some(run) => {
            router.monitor.begin(problem, Some(run.plan.states()));
            let lengths = cells::sweep(run.plan, &problem.start, &Span, run.monitor, |_, _| ())?;
            // The sweep proves the lengths but forgets the way. A simple game usually has them.
            match lengths.map(|lengths| lengths.map(|length| simple_game(rules, length.into()))) {
                Some([Some(shortest), Some(longest)]) => [shortest, longest],
                _ => return attempt(&router.with_engine(Engine::Frontier), problem),
            }
        }
    };
    let [shortest, longest] =
        games.map(|turns| turns.into_iter().map(|turn| Move::new(rules, turn)).collect());
    Ok(Extremes { shortest, longest })
}

fn trace(problem: &Problem, resources: Resources<'_>) -> Result<[Vec<Turn>; 2]> {
    let span = |children: &[&[u32; 2]]| {
        let fewest = children.iter().map(|child| child[0] + 1).min().unwrap_or(0);
        [fewest, children.iter().map(|child| child[1] + 1).max().unwrap_or(0)]
    };
    let (graph, rules) = (explore(problem, resources)?, &problem.rules);
    let spans = graph.fold_and_keep(resources, span)?;
    Ok([0, 1].map(|extreme| {
        let left =
            |counts: &[u64]| spans[graph.index_of(counts).expect("play leads there")][extreme];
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

/// The game of some strategy from the usual start, if one has this length.
fn simple_game(rules: &Rules, length: usize) -> Option<Vec<Turn>> {
    let forwards = Rules::new(rules.game, Variant::Standard, rules.n);
    let mut games = Strategy::ALL
        .iter()
        .map(|strategy| strategy.play(&forwards, &forwards.ones()).collect::<Vec<_>>());
    let mut game = games.find(|game| game.len() == length)?;
    if rules.is_reversed() {
        game.reverse();
    }
    Some(game)
}

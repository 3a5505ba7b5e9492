//! Who wins from given positions, and how.

use crate::{
    engine::{
        dense::plan::positions::{AllLabels, address},
        frontier::{Graph, Solved, explore},
    },
    error::{Error, Result},
    game::{Move, Player, Position, Problem},
    router::{Question, Router},
    store::table::Table,
};
use itertools::Itertools;
use std::path::Path;

/// Who wins at every position that a problem's start reaches, in memory or from a saved table.
///
/// A query fails for any other position, and for a table that cannot be read.
pub struct Labels {
    problem: Problem,
    source: Source,
}

enum Source {
    Dense(AllLabels),
    Frontier(Solved),
    Grundy(Graph, Vec<u32>),
    Table(Box<Table>),
}

impl From<Table> for Labels {
    fn from(table: Table) -> Self {
        Self { problem: table.problem.clone(), source: Source::Table(table.into()) }
    }
}

impl Labels {
    /// Those of a saved [`Table`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Table::open(path).map(Self::from)
    }

    /// The problem that was solved.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Whether the player to move loses.
    pub fn is_losing(&self, position: &Position) -> Result<bool> {
        let counts = self.problem.counts_of(position)?;
        match &self.source {
            Source::Dense(labels) => Ok(labels.is_losing(&counts)),
            Source::Frontier(solved) => Ok(solved.losing[self.find(&solved.graph, position)?]),
            Source::Grundy(graph, values) => Ok(values[self.find(graph, position)?] == 0),
            Source::Table(table) => table.is_losing(&counts),
        }
    }

    /// Who wins if play starts here.
    pub fn winner(&self, position: &Position) -> Result<Player> {
        self.is_losing(position).map(Player::winning)
    }

    /// The Grundy value, if these are from [`Solver::grundy_values`](crate::Solver::grundy_values).
    pub fn grundy(&self, position: &Position) -> Result<Option<u32>> {
        match &self.source {
            Source::Grundy(graph, values) => Ok(Some(values[self.find(graph, position)?])),
            _ => Ok(None),
        }
    }

    /// The moves that leave the opponent a losing position.
    pub fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        if self.is_losing(position)? {
            return Ok(Vec::new());
        }
        let judge = |one: Move| Ok(self.is_losing(&position.play(&one)?)?.then_some(one));
        position.moves(self.problem.variant()).map(judge).filter_map(Result::transpose).collect()
    }

    /// A winning move if there is one, or else the first legal one.
    pub fn best_move(&self, position: &Position) -> Result<Option<Move>> {
        let any = position.moves(self.problem.variant());
        Ok(self.winning_moves(position)?.into_iter().chain(any).next())
    }

    fn find(&self, graph: &Graph, position: &Position) -> Result<usize> {
        graph.index_of(&self.problem.counts_of(position)?).ok_or_else(|| {
            Error::Input(format!("no game from {} reaches {position}", self.problem.start()))
        })
    }
}

pub fn labels(router: &Router, problem: &Problem) -> Result<Labels> {
    let job = router.start(problem, &Question::Labels)?;
    let source = match job.dense() {
        Some(run) => Source::Dense(run.keep()?),
        None => Source::Frontier(Solved::new(problem, job.resources())?),
    };
    Ok(Labels { problem: problem.clone(), source })
}

/// A position's Grundy value is the least that none of its children has. One with no move has 0,
/// or 1 in misère play, so that in both the losing positions are those with 0.
pub fn grundy_values(router: &Router, problem: &Problem) -> Result<Labels> {
    let job = router.start(problem, &Question::GrundyValues)?;
    let least_missing = |children: &[&u64]| match children {
        [] => (!problem.game().is_lost_at_the_end()).into(),
        _ => (0..).find(|value| !children.contains(&value)).unwrap_or(0),
    };
    let graph = explore(problem, job.resources())?;
    let values = graph.fold_and_keep(job.resources(), least_missing, |&value| value as u32)?;
    Ok(Labels { problem: problem.clone(), source: Source::Grundy(graph, values) })
}

/// Whether each of some reachable positions is losing, in no more memory than solving takes.
pub fn losing_among(
    router: &Router,
    problem: &Problem,
    positions: &[Vec<u64>],
) -> Result<Vec<bool>> {
    let job = router.start(problem, &Question::Tree)?;
    let Some(run) = job.dense() else {
        let Solved { graph, losing } = Solved::new(problem, job.resources())?;
        let index = |counts: &Vec<u64>| graph.index_of(counts).expect("the position is reachable");
        return Ok(positions.iter().map(|counts| losing[index(counts)]).collect());
    };
    let addresses = positions.iter().map(|counts| address(run.plan, counts)).enumerate();
    let wanted =
        addresses.map(|(index, (id, word, bit))| (id, (index, word, bit))).into_group_map();
    let mut losing = vec![false; positions.len()];
    let mut look_up = |id, labels: Vec<u32>| {
        for &(index, word, bit) in wanted.get(&id).into_iter().flatten() {
            losing[index] = labels[word] >> bit & 1 == 1;
        }
        Ok(())
    };
    run.solve(None, Some(&mut look_up))?;
    Ok(losing)
}

//! Who wins from any position that a start reaches, and how.

use super::{
    retry::retrying,
    values::{self, Cell, Value},
};
use crate::{
    engine::{
        dense::plan::{
            Plan, Window,
            positions::{AllLabels, place},
        },
        frontier::{Graph, Solved},
    },
    error::{Error, Result},
    game::{Move, Player, Position, Problem},
    router::{Engine, Question, Router},
    store::table::Table,
};
use itertools::{Either, Itertools};
use std::{
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

/// Who wins at every position that a problem's start reaches, in memory or from a saved table.
///
/// A query fails for any other position, and for a table that cannot be read.
pub struct Labels {
    problem: Problem,
    source: Source,
}

enum Source {
    Dense(AllLabels),
    DenseValues(Arc<Plan>, Window<Vec<Cell>>),
    Frontier(Solved),
    FrontierValues(Graph, Vec<Value>),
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

    /// Every position that the start reaches, by rising counts from the largest term down.
    pub fn positions(&self) -> impl Iterator<Item = Position> + Send {
        let all = match self.graph() {
            None => Either::Left(self.problem.rules.partitions()),
            Some(graph) => Either::Right(graph.in_order().map(|index| {
                let mut counts = Vec::new();
                graph.unpack(index, &mut counts);
                counts
            })),
        };
        all.map(|counts| self.problem.position(&counts))
    }

    /// Whether the start reaches a position.
    pub fn contains(&self, position: &Position) -> bool {
        let counts = self.problem.counts_of(position);
        counts
            .is_ok_and(|counts| self.graph().is_none_or(|graph| graph.index_of(&counts).is_some()))
    }

    /// Whether the player to move loses.
    pub fn is_losing(&self, position: &Position) -> Result<bool> {
        self.loses_at(&self.problem.counts_of(position)?)
    }

    /// Who wins if play starts here.
    pub fn winner(&self, position: &Position) -> Result<Player> {
        self.is_losing(position).map(Player::winning)
    }

    /// The Grundy value and the turns left, if these are from [`Solver::values`](crate::Solver::values).
    pub fn value(&self, position: &Position) -> Result<Option<Value>> {
        self.value_at(&self.problem.counts_of(position)?)
    }

    /// The moves that leave the opponent a losing position.
    pub fn winning_moves(&self, position: &Position) -> Result<Vec<Move>> {
        let (rules, counts) = (&self.problem.rules, self.problem.counts_of(position)?);
        if self.loses_at(&counts)? {
            return Ok(Vec::new());
        }
        let judge =
            |turn| Ok(self.loses_at(&rules.after(&counts, turn))?.then(|| Move::new(rules, turn)));
        rules.turns(&counts).map(judge).filter_map(Result::transpose).collect()
    }

    /// The first winning move if there is one, or else the first legal one.
    pub fn best_move(&self, position: &Position) -> Result<Option<Move>> {
        let any = position.moves(self.problem.variant());
        Ok(self.winning_moves(position)?.into_iter().chain(any).next())
    }

    /// The move that wins soonest, or else loses latest. Fails unless the labels have [values](Self::value).
    pub fn quickest_move(&self, position: &Position) -> Result<Option<Move>> {
        let (rules, counts) = (&self.problem.rules, self.problem.counts_of(position)?);
        let standing = |counts: &[u64]| {
            let fault = || Error::Input("these labels say who wins, but not how soon".into());
            self.value_at(counts)?.map(Value::standing).ok_or_else(fault)
        };
        standing(&counts)?;
        let turns = rules
            .turns(&counts)
            .map(|turn| standing(&rules.after(&counts, turn)).map(|own| (turn, own)));
        let best = turns.process_results(|turns| turns.min_by_key(|&(_, standing)| standing))?;
        Ok(best.map(|(turn, _)| Move::new(rules, turn)))
    }

    fn graph(&self) -> Option<&Graph> {
        match &self.source {
            Source::Frontier(Solved { graph, .. }) | Source::FrontierValues(graph, _) => {
                Some(graph)
            }
            _ => None,
        }
    }

    /// Takes a count for each of the problem's terms.
    pub(super) fn loses_at(&self, counts: &[u64]) -> Result<bool> {
        match &self.source {
            Source::Dense(labels) => Ok(labels.is_losing(counts)),
            Source::Frontier(solved) => Ok(solved.losing[self.find(&solved.graph, counts)?]),
            Source::Table(table) => table.is_losing(counts),
            _ => Ok(self.value_at(counts)?.is_some_and(|value| value.grundy == 0)),
        }
    }

    fn value_at(&self, counts: &[u64]) -> Result<Option<Value>> {
        Ok(match &self.source {
            Source::DenseValues(plan, groups) => {
                let (id, place) = place(plan, counts);
                Some(Value::of_cell(groups.get(id).expect("every group was kept")[place]))
            }
            Source::FrontierValues(graph, values) => Some(values[self.find(graph, counts)?]),
            _ => None,
        })
    }

    fn find(&self, graph: &Graph, counts: &[u64]) -> Result<usize> {
        graph.index_of(counts).ok_or_else(|| {
            let (start, position) = (self.problem.start(), self.problem.position(counts));
            Error::Input(format!("no game from {start} reaches {position}"))
        })
    }
}

pub fn labels(router: &Router, problem: &Problem) -> Result<Labels> {
    retrying(router, None, |_| try_labels(router, problem))
}

pub fn with_values(router: &Router, problem: &Problem) -> Result<Labels> {
    retrying(router, None, |_| try_with_values(router, problem))
}

fn try_labels(router: &Router, problem: &Problem) -> Result<Labels> {
    let job = router.start(problem, &Question::Labels)?;
    let source = match job.dense() {
        Some(run) => Source::Dense(run.keep()?),
        None => Source::Frontier(Solved::new(problem, job.resources())?),
    };
    Ok(Labels { problem: problem.clone(), source })
}

fn try_with_values(router: &Router, problem: &Problem) -> Result<Labels> {
    let job = router.start(problem, &Question::Values)?;
    let Some(run) = job.dense() else {
        let (graph, values) = values::fold(problem, job.resources())?;
        return Ok(Labels {
            problem: problem.clone(),
            source: Source::FrontierValues(graph, values),
        });
    };
    let groups = Mutex::new(Window::new(run.plan));
    let keep = |id, cells: &[Cell]| {
        let cells = cells.to_vec();
        groups.lock().unwrap_or_else(PoisonError::into_inner).insert(id, cells);
    };
    if !values::sweep(router, &run, keep)? {
        drop(groups);
        return try_with_values(&router.with_engine(Engine::Frontier), problem);
    }
    let groups = groups.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(Labels { problem: problem.clone(), source: Source::DenseValues(run.plan.clone(), groups) })
}

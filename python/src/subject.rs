//! A problem with its options, and the questions about it.

use crate::{
    columns::{Columns, check_room, names, terms},
    proof::ProofRow,
    settings::{Looks, Settings, named},
    table::Table,
    worker::{self, Caller, raise},
};
use pyo3::{prelude::*, types::PyDict};
use std::sync::Arc;
use zeckgame::{
    Error, Move, Numbers, Options, Playbook, Player, Position, Problem, Result, Seatings, Solver,
    drawing::{self, Sketch},
    grid,
};

#[pyclass(frozen, module = "zeckgame._native")]
pub struct Subject {
    problem: Problem,
    options: Options,
    watcher: Py<PyAny>,
}

type Length = (u64, Vec<u8>, f64, String);

/// A game that beats a rule, and the blunder in it.
type Defeat = Option<(Vec<String>, Option<usize>)>;

impl Subject {
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Solver, &Problem, &Caller) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let problem = self.problem.clone();
        worker::run(self.watcher.bind(py), self.options.clone(), move |solver, caller| {
            work(solver, &problem, caller)
        })
    }
}

#[pymethods]
impl Subject {
    #[new]
    fn new(settings: Settings, watcher: Py<PyAny>) -> PyResult<Self> {
        Ok(Self {
            problem: settings.problem().map_err(raise)?,
            options: settings.options().map_err(raise)?,
            watcher,
        })
    }

    #[getter]
    fn n(&self) -> u64 {
        self.problem.n()
    }

    fn solve(&self, py: Python<'_>) -> PyResult<(u64, u64, u64, u64, String)> {
        let found = self.run(py, |solver, problem, _| solver.solve(problem))?;
        Ok((
            found.winner.number(),
            found.states,
            found.edges,
            found.losing,
            found.fingerprint.to_string(),
        ))
    }

    fn layers(&self, py: Python<'_>, by: &str) -> PyResult<Vec<[u64; 5]>> {
        let by = named("by", by).map_err(raise)?;
        let layers = self.run(py, move |solver, problem, _| solver.layers_by(problem, by))?;
        Ok(layers
            .iter()
            .map(|layer| [layer.index, layer.states, layer.edges, layer.losing, layer.terminal])
            .collect())
    }

    /// A number of games comes as its bytes, the lowest first. A probability comes as text too, which
    /// cannot underflow.
    fn lengths(&self, py: Python<'_>) -> PyResult<Vec<Length>> {
        let lengths = self.run(py, |solver, problem, _| solver.lengths(problem))?;
        let rows = lengths.iter().map(|row| {
            let chance = row.probability;
            (row.length, row.games.to_bytes_le(), chance.to_f64(), chance.to_string())
        });
        Ok(rows.collect())
    }

    fn teams(&self, py: Python<'_>, seats: &str) -> PyResult<Vec<(String, Option<String>)>> {
        let seatings: Seatings = seats.parse().map_err(raise)?;
        let names: Vec<_> = seatings.iter().map(ToString::to_string).collect();
        let winners = self.run(py, move |solver, problem, _| solver.teams(problem, &seatings))?;
        Ok(names.into_iter().zip(winners).collect())
    }

    fn positions<'py>(
        &self,
        py: Python<'py>,
        with_values: bool,
        with_moves: bool,
    ) -> PyResult<Bound<'py, PyDict>> {
        let columns = self.run(py, move |solver, problem, caller| {
            let terms = terms(problem).len();
            check_room(problem.positions().unwrap_or(0), terms, solver.memory())?;
            let labels =
                if with_values { solver.values(problem)? } else { solver.labels(problem)? };
            Columns::new(&labels, terms, with_moves, solver.memory(), caller)
        })?;
        columns.into_dict(py)
    }

    fn table(&self, py: Python<'_>) -> PyResult<Table> {
        self.run(py, |solver, problem, _| solver.labels(problem)).map(Table::from)
    }

    /// Returns the list in its standard form too.
    fn check_playbook(
        &self,
        py: Python<'_>,
        second: bool,
        list: &str,
    ) -> PyResult<(String, Defeat)> {
        let playbook: Playbook = list.parse().map_err(raise)?;
        let name = playbook.to_string();
        let defeat = self.run(py, move |solver, problem, _| {
            solver.check_strategy(problem, player(second), &playbook)
        })?;
        Ok((name, defeat.map(|defeat| (names(&defeat.game), defeat.blunder))))
    }

    /// `choose` returns a list as text, or `None`.
    fn check_choices(&self, py: Python<'_>, second: bool, choose: Py<PyAny>) -> PyResult<Defeat> {
        let choose = Arc::new(choose);
        let defeat = self.run(py, move |solver, problem, caller| {
            let terms = terms(problem).len();
            solver.check_choices(problem, player(second), |position: &Position, moves: &[Move]| {
                let choose = choose.clone();
                let mut counts = position.counts().to_vec();
                let legal = names(moves);
                counts.resize(terms, 0);

                let asked = (counts, legal.clone());
                let Some(list) =
                    caller.ask(move |py| choose.call1(py, asked)?.extract::<Option<String>>(py))?
                else {
                    return Ok(None);
                };

                if let Some(nth) = legal.iter().position(|name| *name == list) {
                    return Ok(Some(nth));
                }
                let chosen = list.parse::<Playbook>()?.choose(position, problem.variant())?;
                Ok(moves.iter().position(|one| Some(one) == chosen.as_ref()))
            })
        })?;
        Ok(defeat.map(|defeat| (names(&defeat.game), defeat.blunder)))
    }

    fn draw(
        &self,
        py: Python<'_>,
        seats: Option<String>,
        depth: Option<usize>,
        looks: Looks,
    ) -> PyResult<String> {
        self.run(py, move |solver, problem, _| {
            let seating = seats.as_deref().map(str::parse).transpose()?;
            let figure = looks.figure()?;
            Ok(drawing::svg(
                &solver.tree(problem, seating.as_ref(), depth.unwrap_or(usize::MAX))?,
                &figure,
            ))
        })
    }

    /// Of the problem, this and `prove` take only its game and variant.
    fn draw_first_rows(&self, py: Python<'_>, depth: usize, looks: Looks) -> PyResult<String> {
        self.run(py, move |_, problem, _| {
            problem.variant().check_for_every_n()?;
            Ok(Sketch::of_first_rows(&problem.game(), depth)?.svg(&looks.figure()?))
        })
    }

    fn prove(
        &self,
        py: Python<'_>,
        seats: Option<String>,
        max_depth: Option<usize>,
        looks: Looks,
    ) -> PyResult<ProofRow> {
        self.run(py, move |solver, problem, _| {
            problem.variant().check_for_every_n()?;
            let seatings: Option<Seatings> = seats.as_deref().map(str::parse).transpose()?;
            if seatings.as_ref().is_some_and(|all| all.len() > 1) {
                return Err(Error::Input("`seats` must be a single seating, such as AAB".into()));
            }
            let figure = looks.figure()?;

            let game = problem.game();
            let search = solver.prove(&game, seatings.as_ref().map(|all| &all[0]), max_depth)?;
            Ok(ProofRow::new(&game, &search, &figure))
        })
    }

    fn map(
        &self,
        py: Python<'_>,
        axes: Option<[String; 2]>,
        fixed: Option<String>,
        looks: Looks,
    ) -> PyResult<String> {
        self.run(py, move |solver, problem, _| {
            let axes = axes
                .map(|[across, up]| {
                    Ok::<_, Error>([Numbers::parse_one(&across)?, Numbers::parse_one(&up)?])
                })
                .transpose()?;
            let fixed = fixed.map(|text| Position::parse(problem.game(), &text)).transpose()?;
            let figure = looks.figure()?;
            Ok(grid::map(&solver.map(problem, axes, fixed.as_ref())?, &figure))
        })
    }
}

fn player(second: bool) -> Player {
    if second { Player::Two } else { Player::One }
}

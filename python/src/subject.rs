//! Problems with their options, and the questions about them. All but `solve`, `layers` and `estimate` take the largest.

use crate::{
    columns::{Columns, check_room, names, terms},
    estimate::{EstimateRow, Inquiry},
    layers,
    proof::ProofRow,
    settings::{Looks, Settings, named},
    table::Table,
    worker::{self, Caller, raise},
};
use pyo3::{prelude::*, types::PyDict};
use std::sync::Arc;
use zeckgame::{
    Error, Job, Move, Numbers, Options, Outcome, Playbook, Player, Position, PositionTable,
    Problem, Problems, Result, Seatings, Solver,
    drawing::{self, Sketch},
    grid,
};

/// In the accelerated game a position may have billions.
const MAX_MOVES: usize = 1_000_000;

#[pyclass(frozen, module = "zeckgame._native")]
pub struct Subject {
    problems: Problems,
    options: Options,
    watcher: Py<PyAny>,
}

/// The parameter, the winner, the states, the edges, the losing positions, the fingerprint and the total.
type Solved = (u64, u64, u64, u64, u64, String, u64);

type Length = (u64, Vec<u8>, f64, String);

/// A game that beats a rule, and the blunder in it.
type Defeat = Option<(Vec<String>, Option<usize>)>;

impl Subject {
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Solver, &Problem, &Caller) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let problem = self.problems.largest().clone();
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
            problems: settings.problems().map_err(raise)?,
            options: settings.options().map_err(raise)?,
            watcher,
        })
    }

    #[getter]
    fn n(&self) -> u64 {
        self.problems.largest().parameter()
    }

    #[getter]
    fn total(&self) -> u64 {
        self.problems.largest().n()
    }

    /// The rules file in its standard form, unless it is a (c,k) game.
    #[getter]
    fn rules(&self) -> Option<String> {
        self.problems.largest().game().rules().map(String::from)
    }

    fn solve(&self, py: Python<'_>) -> PyResult<Vec<Solved>> {
        let job = Job::winners(self.problems.clone());
        self.run(py, move |solver, _, _| {
            let mut rows = Vec::new();
            solver.run(&job, |problem, finished| {
                if let Outcome::Solution(found) = &finished.outcome {
                    let winner = found.winner.number();
                    let fingerprint = found.fingerprint.to_string();
                    rows.push((
                        problem.parameter(),
                        winner,
                        found.states,
                        found.edges,
                        found.losing,
                        fingerprint,
                        found.n,
                    ));
                }
                Ok(())
            })?;
            Ok(rows)
        })
    }

    fn estimate(&self, py: Python<'_>, inquiry: Inquiry) -> PyResult<Vec<EstimateRow>> {
        let problems = self.problems.clone();
        self.run(py, move |solver, _, caller| inquiry.answer(solver, problems, || caller.check()))
    }

    /// The name, the equation and the result of each move from the start.
    fn moves(&self, py: Python<'_>) -> PyResult<Vec<[String; 3]>> {
        self.run(py, |_, problem, caller| {
            // A game may not have this variant.
            Problem::new(problem.game(), problem.variant(), problem.n())?;
            let start = problem.start();
            let describe = |(nth, one): (usize, Move)| {
                caller.check()?;
                if nth == MAX_MOVES {
                    return Err(Error::TooLarge(format!("{start} has over {MAX_MOVES} moves")));
                }
                Ok([one.to_string(), one.equation(), start.play(&one)?.to_string()])
            };
            start.moves(problem.variant()).enumerate().map(describe).collect()
        })
    }

    fn layers(
        &self,
        py: Python<'_>,
        by: &str,
        counts_only: bool,
        summary: bool,
    ) -> PyResult<layers::Rows> {
        let by = named("by", by).map_err(raise)?;
        let problems = self.problems.clone();
        self.run(py, move |solver, _, _| layers::rows(solver, problems, by, counts_only, summary))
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
        extras: Vec<String>,
        conditions: Vec<String>,
        largest: u64,
    ) -> PyResult<Bound<'py, PyDict>> {
        let columns = self.run(py, move |solver, problem, caller| {
            let table = PositionTable::of(problem, largest, &extras, &conditions)?;
            if conditions.is_empty() {
                check_room(
                    problem.positions().unwrap_or(0),
                    terms(problem).len(),
                    solver.memory(),
                )?;
            }

            let with_moves = extras.iter().any(|extra| extra == "winning_moves");
            let with_values = extras.iter().any(|extra| extra != "winning_moves");
            let labels =
                if with_values { solver.values(problem)? } else { solver.labels(problem)? };
            Columns::new(&labels, &table, with_moves, solver.memory(), caller)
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
                counts.resize(terms.max(counts.len()), 0);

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

    /// The picture, and its winners as rows of bytes: 1, 2, or 0 where no game gets.
    fn map(
        &self,
        py: Python<'_>,
        axes: Option<[String; 2]>,
        fixed: Option<String>,
        looks: Looks,
    ) -> PyResult<(String, Vec<Vec<u8>>)> {
        self.run(py, move |solver, problem, _| {
            let axes = axes
                .map(|[across, up]| {
                    Ok::<_, Error>([Numbers::parse_one(&across)?, Numbers::parse_one(&up)?])
                })
                .transpose()?;
            let fixed = fixed.map(|text| Position::parse(problem.game(), &text)).transpose()?;
            let figure = looks.figure()?;
            let map = solver.map(problem, axes, fixed.as_ref())?;
            let number = |winner: &Option<Player>| winner.map_or(0, |player| player.number() as u8);
            let rows = map.rows.iter().map(|row| row.iter().map(number).collect());
            Ok((grid::map(&map, &figure), rows.collect()))
        })
    }
}

fn player(second: bool) -> Player {
    if second { Player::Two } else { Player::One }
}

//! One call of the package: what it is about, on which machine, and all that can be asked.

use crate::{
    columns::Gathering,
    labels::{KeptLabels, terms},
    settings::{Looks, Settings, from_json},
    worker::{self, Caller, raise},
};
use pyo3::{prelude::*, types::PyDict};
use std::{slice, sync::Arc};
use zeckgame::{
    Certificate, Error, Move, Options, Playbook, Player, Position, Result, Solver,
    drawing::Sketch,
    explain, grid,
    request::{
        Ask, Moments, OfEstimate, OfLayers, OfLengths, OfMap, OfPosition, OfPositions, OfSolve,
        OfStrategy, ProofRows, Request, Show, Subject, defeat_row, strategy_columns,
    },
    rows::{Column, Head, Row},
};

/// In the accelerated game a position may have billions.
const MAX_MOVES: usize = 1_000_000;

#[pyclass(frozen, module = "zeckgame._native")]
pub struct Call {
    subject: Subject,
    options: Options,
    watcher: Py<PyAny>,
}

/// What goes with a row of `prove`.
#[derive(IntoPyObject)]
struct ProofTexts {
    explanation: Option<String>,
    /// As SVG, unless the proof is too large to draw.
    figure: Option<String>,
    certificate: String,
    /// Unless the proof is too large for Lean.
    lean: Option<String>,
}

impl Call {
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Solver, Subject, &Caller) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let subject = self.subject.clone();
        worker::run(self.watcher.bind(py), self.options.clone(), move |solver, caller| {
            work(solver, subject, caller)
        })
    }

    fn gather(
        &self,
        py: Python<'_>,
        ask: Box<dyn Ask + Send>,
        conditions: Vec<String>,
    ) -> PyResult<Gathering> {
        self.run(py, move |solver, subject, caller| {
            let mut gathering = Gathering::new(caller, solver.memory(), &conditions)?;
            Request::new(subject).answer(&*ask, solver, &mut gathering).map(|()| gathering)
        })
    }
}

fn ask(command: &str, settings: &str) -> Result<Box<dyn Ask + Send>> {
    Ok(match command {
        "solve" => Box::new(from_json::<OfSolve>(settings)?),
        "layers" => Box::new(from_json::<OfLayers>(settings)?),
        "estimate" => Box::new(from_json::<OfEstimate>(settings)?),
        "lengths" => Box::new(OfLengths(Moments::default())),
        "position" => Box::new(from_json::<OfPosition>(settings)?),
        "positions" => Box::new(from_json::<OfPositions>(settings)?),
        "strategy" => Box::new(from_json::<OfStrategy>(settings)?),
        _ => return Err(Error::Input(format!("the package has no command {command:?}"))),
    })
}

fn one_row(solver: &Solver, caller: &Caller, columns: Vec<Column>, row: Row) -> Result<Gathering> {
    let mut gathering = Gathering::new(caller, solver.memory(), &[])?;
    gathering.head(Head::new(columns))?;
    gathering.rows(&[row]).map(|()| gathering)
}

#[pymethods]
impl Call {
    #[new]
    fn new(settings: Settings, watcher: Py<PyAny>) -> PyResult<Self> {
        let (subject, options) = settings.read().map_err(raise)?;
        Ok(Self { subject, options, watcher })
    }

    /// The rules file in its standard form, unless it is a (c,k) game.
    #[getter]
    fn rules(&self) -> Option<String> {
        self.subject.game.rules().map(String::from)
    }

    /// Those of one of the program's commands, whose own settings are JSON.
    fn columns<'py>(
        &self,
        py: Python<'py>,
        command: &str,
        settings: &str,
        conditions: Vec<String>,
    ) -> PyResult<Bound<'py, PyDict>> {
        self.gather(py, ask(command, settings).map_err(raise)?, conditions)?.into_dict(py)
    }

    /// The name, the equation and the result of each move from the start.
    fn moves(&self, py: Python<'_>) -> PyResult<Vec<[String; 3]>> {
        self.run(py, |_, subject, caller| {
            let start = subject.problem("moves")?.start();
            // A game may not have this variant.
            subject.usual(start.total())?;
            let describe = |(nth, one): (usize, Move)| {
                caller.check()?;
                if nth == MAX_MOVES {
                    return Err(Error::TooLarge(format!("{start} has over {MAX_MOVES} moves")));
                }
                Ok([one.to_string(), one.equation(), start.play(&one)?.to_string()])
            };
            start.moves(subject.variant).enumerate().map(describe).collect()
        })
    }

    fn labels(&self, py: Python<'_>) -> PyResult<KeptLabels> {
        self.run(py, |solver, subject, _| solver.labels(&subject.problem("a table")?))
            .map(KeptLabels)
    }

    /// A row of `strategy`. `choose` returns a list as text, or `None`.
    fn check_choices<'py>(
        &self,
        py: Python<'py>,
        is_second: bool,
        name: String,
        choose: Py<PyAny>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let choose = Arc::new(choose);
        let player = if is_second { Player::Two } else { Player::One };
        let gathering = self.run(py, move |solver, subject, caller| {
            let problem = &subject.problem("a strategy")?;
            let terms = terms(problem).len();
            let defeat =
                solver.check_choices(problem, player, |position: &Position, moves: &[Move]| {
                    let choose = choose.clone();
                    let mut counts = position.counts().to_vec();
                    let legal: Vec<_> = moves.iter().map(ToString::to_string).collect();
                    counts.resize(terms.max(counts.len()), 0);

                    let asked = (counts, legal.clone());
                    let ask = move |py: Python<'_>| {
                        choose.call1(py, asked)?.extract::<Option<String>>(py)
                    };
                    let Some(list) = caller.ask(ask)? else { return Ok(None) };

                    if let Some(nth) = legal.iter().position(|name| *name == list) {
                        return Ok(Some(nth));
                    }
                    let chosen = list.parse::<Playbook>()?.choose(position, problem.variant())?;
                    Ok(moves.iter().position(|one| Some(one) == chosen.as_ref()))
                })?;
            let row = defeat_row(problem, player, name, defeat.as_ref());
            one_row(solver, caller, strategy_columns(problem).into(), row)
        })?;
        gathering.into_dict(py)
    }

    fn draw(
        &self,
        py: Python<'_>,
        is_for_every_n: bool,
        depth: Option<usize>,
        looks: Looks,
    ) -> PyResult<String> {
        self.run(py, move |solver, subject, _| {
            let figure = looks.figure()?;
            let sketch = if is_for_every_n {
                subject.first_rows(depth)
            } else {
                subject.tree(solver, depth)
            };
            Ok(sketch?.svg(&figure))
        })
    }

    fn prove<'py>(
        &self,
        py: Python<'py>,
        max_depth: Option<usize>,
        looks: Looks,
    ) -> PyResult<(Bound<'py, PyDict>, ProofTexts)> {
        let (gathering, texts) = self.run(py, move |solver, subject, caller| {
            let figure = looks.figure()?;
            let search = subject.prove(solver, max_depth)?;

            let proof = search.proof.as_ref();
            let sketch = proof.and_then(|proof| Sketch::of_proof(proof).ok());
            let texts = ProofTexts {
                explanation: proof.map(|proof| explain::text(proof, figure.notation)),
                figure: sketch.map(|sketch| sketch.svg(&figure)),
                certificate: Certificate::new(&subject.game, slice::from_ref(&search)).to_string(),
                lean: zeckgame::lean(proof).ok(),
            };
            let rows = ProofRows::new(slice::from_ref(&search.seating));
            Ok((one_row(solver, caller, rows.columns(), rows.row(&search))?, texts))
        })?;
        Ok((gathering.into_dict(py)?, texts))
    }

    /// The picture, and its winners as rows of bytes: 1, 2, or 0 where no game gets.
    fn map(
        &self,
        py: Python<'_>,
        axes: Option<String>,
        fixed: Option<String>,
        looks: Looks,
    ) -> PyResult<(String, Vec<Vec<u8>>)> {
        let figure = looks.figure().map_err(raise)?;
        let ask = Box::new(OfMap { axes, fixed, figure: true });
        let map = self.gather(py, ask, Vec::new())?.map.expect("it was asked for");

        let number = |winner: &Option<Player>| winner.map_or(0, |player| player.number() as u8);
        let rows = map.rows.iter().map(|row| row.iter().map(number).collect());
        Ok((grid::map(&map, &figure), rows.collect()))
    }
}

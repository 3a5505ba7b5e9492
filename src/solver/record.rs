//! A result with how it was obtained, as one line of JSON. docs/formats.md has the format.

use super::task::Task;
use crate::{
    engine::{
        journal::{Finished, Outcome},
        method::Stints,
    },
    error::{Error, Result, bail},
    game::{LayersBy, Position, Problem, Seating, Variant},
    router::Router,
    store::{
        game::StoredGame,
        log::{self, Log},
    },
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{fmt, path::Path};

const FORMAT: &str = "zeckgame record";
const VERSION: u32 = 1;

/// A result of a [`Job`](crate::Job) that has a [`record`](crate::Job::record). Displays as what was asked.
#[derive(Clone, Debug)]
pub struct Record {
    line: usize,
    problem: Problem,
    task: Task,
    rows: Vec<Value>,
}

#[derive(Serialize, Deserialize)]
struct Line {
    format: String,
    version: u32,
    job: Asked,
    rows: Vec<Value>,
    runs: Stints,
    witness: Option<Stints>,
}

/// All that decides the rows.
#[derive(Serialize, Deserialize)]
struct Asked {
    #[serde(flatten)]
    game: StoredGame,
    variant: Variant,
    n: u64,
    start: Option<String>,
    seats: Option<Vec<String>>,
    layers: Option<LayersBy>,
}

impl Asked {
    fn new(problem: &Problem, task: &Task) -> Self {
        let (seats, layers) = match task {
            Task::Winners => (None, None),
            Task::Teams(seatings) => {
                (Some(seatings.iter().map(Seating::to_string).collect()), None)
            }
            &Task::Layers(by) => (None, Some(by)),
        };
        Self {
            game: StoredGame::new(&problem.game()),
            variant: problem.variant(),
            n: problem.n(),
            start: (!problem.has_usual_start()).then(|| problem.start().to_string()),
            seats,
            layers,
        }
    }

    fn problem(&self) -> Result<Problem> {
        let game = self.game.game()?;
        let problem = match &self.start {
            None => Problem::new(game, self.variant, self.n)?,
            Some(start) => Problem::starting_at(&Position::parse(game, start)?, self.variant),
        };
        if problem.n() != self.n {
            bail!(Input, "its start has the total {}, and not {}", problem.n(), self.n);
        }
        Ok(problem)
    }

    fn task(&self) -> Result<Task> {
        match (&self.seats, self.layers) {
            (None, None) => Ok(Task::Winners),
            (None, Some(by)) => Ok(Task::Layers(by)),
            (Some(seats), None) if !seats.is_empty() => {
                let seatings: Vec<_> =
                    seats.iter().map(|one| Seating::from_printed(one)).try_collect()?;
                Ok(Task::Teams(seatings.into()))
            }
            (Some(_), _) => bail!(Input, "its seats are empty, or stand beside layers"),
        }
    }
}

fn rows(n: u64, task: &Task, outcome: &Outcome) -> Vec<Value> {
    match task {
        Task::Winners => outcome.rows(n, &[], LayersBy::default()),
        Task::Teams(seatings) => outcome.rows(n, seatings, LayersBy::default()),
        &Task::Layers(by) => outcome.rows(n, &[], by),
    }
}

pub fn open_log(path: &Path) -> Result<Log> {
    Log::open(path, FORMAT)
}

pub fn line(problem: &Problem, task: &Task, finished: &Finished) -> String {
    let or_unknown = |runs: &Stints| if runs.is_empty() { vec![None] } else { runs.clone() };
    let line = Line {
        format: FORMAT.into(),
        version: VERSION,
        job: Asked::new(problem, task),
        rows: rows(problem.n(), task, &finished.outcome),
        runs: or_unknown(&finished.runs),
        witness: finished.confirmed_by.as_ref().map(|_| or_unknown(&finished.witness_runs)),
    };
    serde_json::to_string(&line).expect("a record is plain data")
}

impl Record {
    /// Whether a file begins with one.
    pub fn is_at(path: impl AsRef<Path>) -> bool {
        log::has_mark(path.as_ref(), FORMAT)
    }

    /// All those of a file. Only their form is checked.
    pub fn read_all(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        let path = path.as_ref();
        let text = log::read(path)?;
        let read = |(number, line)| {
            Self::parse(number, line).map_err(|fault| {
                Error::Check(format!("{}: line {number}: {fault}", path.display()))
            })
        };
        (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).map(read).collect()
    }

    fn parse(line: usize, text: &str) -> Result<Self> {
        let malformed = |fault: serde_json::Error| {
            Error::Input(format!("this is not a whole record ({fault})"))
        };
        let value: Value = serde_json::from_str(text).map_err(malformed)?;
        if value["format"] != FORMAT {
            bail!(Input, "this is not a {FORMAT}");
        }
        if value["version"] != VERSION {
            bail!(
                Input,
                "its version is {}, and this program reads version {VERSION}",
                value["version"]
            );
        }

        let Line { job, rows, .. } = serde_json::from_value(value).map_err(malformed)?;
        Ok(Self { line, problem: job.problem()?, task: job.task()?, rows })
    }

    /// Where it stands in its file, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The game and the start.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The one that it states, if it says who wins between two players.
    pub fn fingerprint(&self) -> Option<&str> {
        self.rows.first()?.get("fingerprint")?.as_str()
    }

    pub(super) fn is_reproduced(&self, router: &Router) -> Result<bool> {
        let route = router.route(&self.problem, &self.task.question())?;
        let outcome = self.task.answer(route, None, None)?;
        Ok(rows(self.problem.n(), &self.task, &outcome) == self.rows)
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} game, {}", self.problem.game(), self.problem.variant())?;
        if !self.problem.has_usual_start() {
            write!(f, ", from {}", self.problem.start())?;
        }
        match &self.task {
            Task::Winners => Ok(()),
            Task::Teams(seatings) if seatings.len() == 1 => write!(f, ", seats {}", seatings[0]),
            Task::Teams(seatings) => write!(f, ", {} seatings", seatings.len()),
            Task::Layers(by) => write!(f, ", layers by {}", by.name()),
        }
    }
}

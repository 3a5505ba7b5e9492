//! A result with how it was obtained, as one line of JSON. docs/formats.md has the format.

use super::job::Task;
use crate::{
    engine::{
        journal::{Finished, Outcome},
        method::{Method, Stint, Stints},
    },
    error::{At, Error, Result, bail},
    game::{Game, LayersBy, Position, Problem, Seating, Variant},
    router::{CrossCheck, Device, Route, Router},
    store::{
        game::StoredGame,
        json,
        log::{self, Log},
        read_text,
    },
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{fmt, fs::File, path::Path};

const FORMAT: &str = "zeckgame record";
const VERSION: u32 = 1;
/// As this program writes a line.
const OPENING: &str = r#"{"format":"zeckgame record""#;
const MAX_BYTES: u64 = 1 << 30;

/// A result of a [`Job`](crate::Job) that has a [`record`](crate::Job::record). Displays as what was asked.
#[derive(Clone, Debug)]
pub struct Record {
    line: usize,
    problem: Problem,
    task: Task,
    rows: Vec<Value>,
    runs: Stints,
    witness: Stints,
}

/// What came of computing a record again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recheck {
    /// Whether every row is the same.
    pub agrees: bool,
    /// The engine and the device.
    pub checked_by: String,
}

#[derive(Serialize, Deserialize)]
struct RecordLine {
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

    fn problem(&self, game: Game) -> Result<Problem> {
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
    Log::open(path, |head| first_entry(head).is_none_or(is_record))
}

/// Past any lines that were torn before they said what they are.
fn first_entry(text: &str) -> Option<&str> {
    text.lines().map(str::trim).find(|line| !OPENING[..OPENING.len() - 1].starts_with(line))
}

fn is_record(line: &str) -> bool {
    line.starts_with(OPENING)
        || serde_json::from_str::<Value>(line).is_ok_and(|value| value["format"] == FORMAT)
}

pub fn line(problem: &Problem, task: &Task, finished: &Finished) -> String {
    let or_unknown = |runs: &Stints| if runs.is_empty() { vec![None] } else { runs.clone() };
    let line = RecordLine {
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
        let path = path.as_ref();
        let head = || File::open(path).and_then(|file| read_text(file, log::HEAD));
        path.is_file() && head().is_ok_and(|head| Self::begins(&head))
    }

    /// Whether a text begins with one.
    pub fn begins(text: &str) -> bool {
        first_entry(text).is_some_and(is_record)
    }

    /// All those of a file, unless some line is not one. Only their form is checked.
    pub fn read_all(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        let path = path.as_ref();
        let file = File::open(path).at(path)?;
        if file.metadata().at(path)?.len() > MAX_BYTES {
            bail!(TooLarge, "{} is larger than the limit of 1 GiB", path.display());
        }
        let placed = |(number, record): (usize, Result<Self>)| {
            record.map_err(|fault| {
                Error::Check(format!("{}: line {number}: {fault}", path.display()))
            })
        };
        Self::each_in(&read_text(file, MAX_BYTES).at(path)?).map(placed).collect()
    }

    /// Each line of a text that is not blank, with its number. One that is torn, or says anything that could
    /// not be checked, is an error by itself.
    pub fn each_in(text: &str) -> impl Iterator<Item = (usize, Result<Self>)> {
        // Neighbours mostly share their game, whose rules take a moment to read and much memory to hold.
        let mut latest = None;
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        lines.map(move |(number, line)| (number, Self::parse(number, line, &mut latest)))
    }

    fn parse(line: usize, text: &str, latest: &mut Option<(StoredGame, Game)>) -> Result<Self> {
        // In our messages, backticks mark a setting.
        let malformed = |fault: serde_json::Error| {
            Error::Input(format!("this is not a whole record ({fault})").replace('`', "\""))
        };
        let stated = json::parse(text).map_err(malformed)?;
        if stated["format"] != FORMAT {
            bail!(Input, "this is not a {FORMAT}");
        }
        if stated["version"] != VERSION {
            let version = &stated["version"];
            bail!(Input, "its version is {version}, and this program reads version {VERSION}");
        }

        let mut read = RecordLine::deserialize(&stated).map_err(malformed)?;
        let game = match latest.take().filter(|(stored, _)| *stored == read.job.game) {
            Some((_, game)) => game,
            None => read.job.game.game()?,
        };
        *latest = Some((read.job.game.clone(), game.clone()));

        read.job.game = read.job.game.as_understood(&game);
        let understood = serde_json::to_value(&read).expect("a record is plain data");
        if let Some(unread) = json::unread(&stated, &understood) {
            bail!(Input, "{unread}");
        }
        let RecordLine { job, rows, runs, witness, .. } = read;
        if runs.is_empty() || witness.as_ref().is_some_and(Vec::is_empty) {
            bail!(Input, "it names no run for its result, or for its witness");
        }

        let witness = witness.unwrap_or_default();
        Ok(Self { line, problem: job.problem(game)?, task: job.task()?, rows, runs, witness })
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

    /// What it says computed and confirmed it. Nothing can check that.
    pub fn claimed_origin(&self) -> String {
        let name = |run: &Option<Stint>| match run {
            Some(run) => format!("{} engine on {}", run.engine, run.device.escape_debug()),
            None => "an unknown run".into(),
        };
        let [runs, witness] =
            [&self.runs, &self.witness].map(|all| all.iter().map(name).unique().join(" and "));
        if witness.is_empty() { runs } else { format!("{runs}, confirmed by {witness}") }
    }

    /// Unless the options name an engine or a device, this takes another than the record's own where one fits.
    pub(super) fn recheck(&self, router: &Router) -> Result<Recheck> {
        let question = self.task.question();
        let own = router.route(&self.problem, &question)?;
        let options = &router.options;
        let is_free =
            !options.names_engine() && options.device == Device::Auto && options.adapter.is_none();
        let is_same = |run: &Stint| {
            Method { engine: run.engine, on_gpu: run.driver.is_some() } == own.method()
        };
        let may_have_made_it = self.runs.iter().any(|run| run.as_ref().is_none_or(is_same));

        if is_free && may_have_made_it {
            let witness = router.witness(
                &self.problem,
                &question,
                own.method(),
                CrossCheck::Auto,
                own.offer(),
            );
            match witness.and_then(|route| self.compute_again(route)) {
                Err(Error::TooLarge(_) | Error::Input(_) | Error::NoAdapter(_)) => {}
                outcome => return outcome,
            }
        }
        self.compute_again(own)
    }

    fn compute_again(&self, route: Route) -> Result<Recheck> {
        let (outcome, trail) = self.task.answer(route, None, None)?;
        let agrees = rows(self.problem.n(), &self.task, &outcome) == self.rows;
        Ok(Recheck { agrees, checked_by: trail.description() })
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

//! What a user asks, and the rows that answer it. The program, the Python package and the page all come this way:
//! each fills in [`Words`] and an [`Ask`], and [shows](Show) what comes back.

mod drawings;
mod estimate;
mod layers;
mod lengths;
mod map;
mod position;
mod positions;
mod proofs;
mod rules;
mod simulate;
mod solve;
mod strategy;
mod subject;
mod values;
mod words;

pub use estimate::OfEstimate;
pub use layers::OfLayers;
pub use lengths::{Moments, OfExtremes, OfLengths};
pub use map::OfMap;
pub use position::OfPosition;
pub use positions::{Extra, OfPositions};
pub use proofs::ProofRows;
pub use rules::OfRules;
pub use simulate::OfSimulation;
pub use solve::{OfLosing, OfSolve};
pub use strategy::{OfStrategy, defeat_row, strategy_columns};
pub use subject::Subject;
pub use values::named;
pub use words::{MachineWords, Words};

use crate::{
    analysis::{
        layers::{LayerCount, LayerSummary},
        map::Map,
        moments::Distribution,
    },
    engine::journal::{Finished, Outcome},
    error::{Result, bail},
    game::{Problem, Problems},
    router::{CrossCheck, Question},
    rows::{Cell, Column, Head, Row},
    solver::{Job, Solver},
    store::outputs::Outputs,
};
use std::{path::PathBuf, time::Duration};

/// The rows of one batch are aligned with each other, and held in memory together.
const ROWS_AT_ONCE: usize = 4096;

/// A question, with its own settings as the user wrote them. docs/commands.md has the rows of each.
pub trait Ask {
    fn answer(&self, desk: &mut Desk<'_>) -> Result<()>;

    /// Whether it can be asked of teams.
    fn takes_seats(&self) -> bool {
        false
    }
}

/// What a long run keeps, as in a [`Job`].
#[derive(Clone, Default)]
pub struct Keeping {
    pub checkpoint: Option<PathBuf>,
    pub checkpoint_every: Option<Duration>,
    pub save: Option<PathBuf>,
    pub force: bool,
    pub cross_check: Option<CrossCheck>,
    pub record: Option<PathBuf>,
}

pub struct Request {
    pub subject: Subject,
    pub keeping: Keeping,
}

/// A front's end of a request. All but the rows themselves may be passed over.
pub trait Show: Send {
    /// Comes once, before any work.
    fn head(&mut self, head: Head) -> Result<()>;

    fn rows(&mut self, rows: &[Row]) -> Result<()>;

    /// The widest rows, ahead of their turn.
    fn make_room(&mut self, _: &[Row]) {}

    /// Lines for people, to stand under the rows so far.
    fn summary(&mut self, _: &[String]) -> Result<()> {
        Ok(())
    }

    /// A line about the work, which is no part of its result.
    fn remark(&mut self, _: &str) {}

    /// What the latest rows were made of, for a figure.
    fn answer(&mut self, _: Answer<'_>) -> Result<()> {
        Ok(())
    }
}

pub enum Answer<'a> {
    Winners(&'a Problem, &'a Outcome),
    Layers(&'a Problem, &'a [LayerCount], &'a LayerSummary),
    /// With how its games were drawn.
    Lengths(&'a Distribution, &'a str),
    /// The n at which a rule is beaten.
    Beaten(u64),
    Map(Map),
}

impl Request {
    pub fn new(subject: Subject) -> Self {
        Self { subject, keeping: Keeping::default() }
    }

    pub fn answer(&self, ask: &dyn Ask, solver: &Solver, show: &mut dyn Show) -> Result<()> {
        let Self { subject, keeping } = self;
        if subject.seatings.is_some() && !ask.takes_seats() {
            bail!(Input, "this is asked of two players; leave out `players` and `seats`");
        }
        ask.answer(&mut Desk { subject, keeping, solver, show })
    }
}

impl Keeping {
    /// Adds every file that the run may write, and fails if one of them is another output's.
    pub fn claim_files(&self, outputs: &mut Outputs) -> Result<()> {
        let [checkpoint, save, record] =
            [&self.checkpoint, &self.save, &self.record].map(Option::as_deref);
        outputs.claim_for_job(checkpoint, save, record)
    }

    fn apply(&self, mut job: Job) -> Job {
        Self {
            checkpoint: job.checkpoint,
            checkpoint_every: job.checkpoint_every,
            save: job.save,
            force: job.force,
            cross_check: job.cross_check,
            record: job.record,
        } = self.clone();
        job
    }

    /// The column that a cross-check adds.
    fn witness_column(&self) -> Option<Column> {
        self.cross_check.map(|_| Column::text("confirmed_by"))
    }

    fn witness(&self, finished: &Finished) -> Option<Cell> {
        self.cross_check.map(|_| finished.confirmed_by.as_ref().map(Cell::text).into())
    }
}

/// What every question is answered with.
pub struct Desk<'a> {
    subject: &'a Subject,
    keeping: &'a Keeping,
    solver: &'a Solver,
    show: &'a mut dyn Show,
}

impl Desk<'_> {
    /// Starts the rows, and says what was understood.
    fn begin(&mut self, head: Head) -> Result<()> {
        self.show.head(head)?;
        for line in self.subject.understood()? {
            self.show.remark(&line);
        }
        Ok(())
    }

    /// The same for rows that end in the total, if the starts are a family.
    fn begin_with_total(&mut self, mut head: Head) -> Result<()> {
        head.columns.extend(self.subject.total_column());
        self.begin(head)
    }

    fn rows_with_total(&mut self, problem: &Problem, mut rows: Vec<Row>) -> Result<()> {
        for row in &mut rows {
            row.extend(self.subject.total(problem));
        }
        self.show.rows(&rows)
    }

    /// Refuses a list whose largest n is too large, before its first row. A single n refuses itself.
    fn check_list(&self, problems: &Problems, question: &Question) -> Result<()> {
        if problems.is_single() { Ok(()) } else { self.solver.check(problems.largest(), question) }
    }
}

//! The flags of a long run.

use crate::{
    CrossCheck, Error, Finished, Job, Problem, Result, Solver,
    cli::session::Session,
    cli::table::row::{Cell, Column, Row},
};
use clap::Args;
use std::{path::PathBuf, time::Duration};

#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub struct Keeping {
    /// Save progress here; the same command resumes from it
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// Save this often [default: often enough to cost under 5 %]
    #[arg(long, value_name = "SECONDS", requires = "checkpoint", value_parser = super::seconds, allow_negative_numbers = true)]
    checkpoint_every: Option<Duration>,
    /// Solve again on the other device or engine, and compare
    #[arg(long, value_name = "OTHER", num_args = 0..=1, require_equals = true, default_missing_value = "auto")]
    cross_check: Option<CrossCheck>,
    /// Append a line of JSON for each result, with how it was obtained; `verify` computes those again
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

impl Keeping {
    /// The column that a cross-check adds.
    pub fn witness_column(&self) -> Option<Column> {
        self.cross_check.map(|_| Column::text("confirmed_by"))
    }

    pub fn witness(&self, finished: &Finished) -> Option<Cell> {
        self.cross_check.map(|_| finished.confirmed_by.as_ref().map(Cell::text).into())
    }

    pub fn add_witness(&self, finished: &Finished, rows: &mut [Row]) {
        rows.iter_mut().for_each(|row| row.extend(self.witness(finished)));
    }

    pub fn run(
        &self,
        session: &Session,
        solver: &Solver,
        mut job: Job,
        report: impl FnMut(&Problem, &Finished) -> Result<()> + Send,
    ) -> Result<()> {
        job.checkpoint = self.checkpoint.clone();
        job.checkpoint_every = self.checkpoint_every;
        job.cross_check = self.cross_check;
        job.record = self.record.clone();
        job.claim_files(&mut session.outputs())?;
        if job.record.is_some() {
            session.outlive_reader();
        }
        if job.checkpoint.is_some() || job.save.is_some() {
            session.defer_signals();
        }

        let outcome = solver.run(&job, report);
        if let (Err(Error::Interrupted), Some(folder)) = (&outcome, &self.checkpoint) {
            let folder = folder.display();
            session
                .console
                .say(&format!("saved in {folder}; run the same command again to resume"));
        }
        outcome
    }
}

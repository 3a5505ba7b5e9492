//! One question about a list of problems, and what a long run of it keeps.

use super::task::Task;
use crate::{
    error::{Result, bail},
    game::{LayersBy, Problems, Seatings},
    router::{CrossCheck, Router},
    store::{
        checkpoint, log,
        outputs::Outputs,
        table::{self, Target},
    },
};
use std::{path::PathBuf, time::Duration};

/// Work for [`Solver::run`](crate::Solver::run).
///
/// ```
/// use zeckgame::{Game, Job, Options, Problems, Solver, Variant};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let mut job = Job::winners(Problems::new(Game::FIBONACCI, Variant::Reversed, "2..30".parse()?)?);
/// job.checkpoint = Some(folder.path().into());
/// Solver::new(Options::default())?.run(&job, |problem, finished| {
///     println!("{problem}: {}", finished.outcome);
///     Ok(())
/// })?;
/// # Ok::<(), zeckgame::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Job {
    pub(super) problems: Problems,
    pub(super) task: Task,
    /// A folder to save progress in. The same job resumes from it, on any device and budget.
    pub checkpoint: Option<PathBuf>,
    /// By default, often enough to cost under a twentieth of the run.
    pub checkpoint_every: Option<Duration>,
    /// Where to write a [`Table`](crate::Table) of every label, for one n and two players.
    pub save: Option<PathBuf>,
    /// Lets `save` replace a file that is not this job's table, and a resumed run give up an unfinished
    /// table or compute again one that is gone.
    pub force: bool,
    /// Has every result found again in another way. One that differs is an error.
    pub cross_check: Option<CrossCheck>,
    /// A file that gains a [`Record`](crate::Record) of each result.
    pub record: Option<PathBuf>,
}

impl Job {
    fn new(problems: Problems, task: Task) -> Self {
        Self {
            problems,
            task,
            checkpoint: None,
            checkpoint_every: None,
            save: None,
            force: false,
            cross_check: None,
            record: None,
        }
    }

    /// Who wins each two-player game.
    pub fn winners(problems: impl Into<Problems>) -> Self {
        Self::new(problems.into(), Task::Winners)
    }

    /// Which team wins, in each seating.
    pub fn teams(problems: impl Into<Problems>, seatings: impl Into<Seatings>) -> Self {
        Self::new(problems.into(), Task::Teams(seatings.into()))
    }

    /// The totals of each layer.
    pub fn layers_by(problems: impl Into<Problems>, by: LayersBy) -> Self {
        Self::new(problems.into(), Task::Layers(by))
    }

    /// The totals at each depth.
    pub fn layers(problems: impl Into<Problems>) -> Self {
        Self::layers_by(problems, LayersBy::Depth)
    }

    /// The totals for each number of pieces.
    pub fn layers_by_pieces(problems: impl Into<Problems>) -> Self {
        Self::layers_by(problems, LayersBy::Pieces)
    }

    /// The totals for each Grundy value.
    pub fn layers_by_grundy(problems: impl Into<Problems>) -> Self {
        Self::layers_by(problems, LayersBy::Grundy)
    }

    /// Where the table lies until it is whole.
    pub fn unfinished_table(&self) -> Option<PathBuf> {
        self.save.as_deref().map(table::partial_path)
    }

    /// Adds every file that it may write, and fails if one of them is another output's.
    pub fn claim_files(&self, outputs: &mut Outputs) -> Result<()> {
        if let Some(folder) = &self.checkpoint {
            outputs.claim("`checkpoint`", folder)?;
            checkpoint::FILES
                .iter()
                .try_for_each(|name| outputs.claim("`checkpoint`", &folder.join(name)))?;
        }
        for name in self.save.iter().chain(&self.unfinished_table()) {
            outputs.claim("`save`", name)?;
        }
        if let Some(name) = &self.record {
            outputs.claim("`record`", name)?;
            outputs.claim("`record`", &log::turn_path(name))?;
        }
        Ok(())
    }

    pub(super) fn check(&self, router: &Router) -> Result<()> {
        self.claim_files(&mut Outputs::default())?;
        if self.save.is_some() {
            router.require_alone("`save`")?;
            if !self.problems.is_single() {
                bail!(Input, "`save` takes a single n");
            }
            if self.task != Task::Winners {
                bail!(Input, "`save` is for who wins between two players");
            }
        }
        self.cross_check.map_or(Ok(()), |_| router.require_alone("`cross_check`"))
    }

    pub(super) fn target(&self) -> Result<Option<Target>> {
        let checkpoint = self.checkpoint.as_deref();
        let target = |name| Target::new(name, self.problems.largest(), checkpoint, self.force);
        self.save.as_deref().map(target).transpose()
    }
}

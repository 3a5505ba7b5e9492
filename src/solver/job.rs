//! One question about a list of problems, and what a long run of it keeps.

use crate::{
    analysis::{layers, teams, winner},
    engine::journal::{JobId, Journal, Outcome},
    error::{Result, bail},
    game::{Problem, Problems, Seatings},
    router::{CrossCheck, Question, Router},
    store::table::{self, Target},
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
    pub(super) question: Question,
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
}

impl Job {
    fn new(problems: Problems, question: Question) -> Self {
        let (checkpoint, checkpoint_every, save, force, cross_check) = Default::default();
        Self { problems, question, checkpoint, checkpoint_every, save, force, cross_check }
    }

    /// Who wins each two-player game.
    pub fn winners(problems: impl Into<Problems>) -> Self {
        Self::new(problems.into(), Question::Winner)
    }

    /// Which team wins, in each seating.
    pub fn teams(problems: impl Into<Problems>, seatings: impl Into<Seatings>) -> Self {
        Self::new(problems.into(), Question::Teams(seatings.into()))
    }

    /// The totals at each depth.
    pub fn layers(problems: impl Into<Problems>) -> Self {
        Self::new(problems.into(), Question::Layers)
    }

    /// The totals for each number of pieces.
    pub fn layers_by_pieces(problems: impl Into<Problems>) -> Self {
        Self::new(problems.into(), Question::LayersByPieces)
    }

    /// The totals for each Grundy value.
    pub fn layers_by_grundy(problems: impl Into<Problems>) -> Self {
        Self::new(problems.into(), Question::LayersByGrundy)
    }

    /// Where the table lies until it is whole.
    pub fn unfinished_table(&self) -> Option<PathBuf> {
        self.save.as_deref().map(table::partial_path)
    }

    pub(super) fn id(&self) -> JobId {
        let id = JobId::new(&self.problems);
        match &self.question {
            Question::Teams(seatings) => JobId { seats: Some(seatings.to_string()), ..id },
            Question::Layers => JobId { layers: Some("depth".into()), ..id },
            Question::LayersByPieces => JobId { layers: Some("pieces".into()), ..id },
            Question::LayersByGrundy => JobId { layers: Some("grundy".into()), ..id },
            _ => id,
        }
    }

    pub(super) fn check(&self, router: &Router) -> Result<()> {
        if self.save.is_some() {
            router.require_alone("`save`")?;
            if !self.problems.is_single() {
                bail!(Input, "`save` takes a single n");
            }
            if self.question != Question::Winner {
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

    pub(super) fn answer(
        &self,
        router: &Router,
        problem: &Problem,
        journal: Option<&mut Journal>,
        table: Option<&Target>,
    ) -> Result<Outcome> {
        match &self.question {
            Question::Teams(seatings) => {
                teams::teams(router, problem, seatings, journal).map(Outcome::Teams)
            }
            Question::Layers => layers::by_depth(router, problem, journal).map(Outcome::Layers),
            Question::LayersByPieces => {
                layers::by_pieces(router, problem, journal).map(Outcome::Layers)
            }
            Question::LayersByGrundy => layers::by_grundy(router, problem).map(Outcome::Layers),
            _ => winner::solve(router, problem, journal, table).map(Outcome::Solution),
        }
    }
}

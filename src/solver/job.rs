//! One question about a list of problems, and what a long run of it keeps.

use crate::{
    analysis::{attempts::Diary, layers, teams, winner},
    engine::{
        journal::{JobId, Journal, Outcome},
        method::Trail,
    },
    error::{Result, bail},
    game::{LayersBy, Problems, Seatings},
    router::{CrossCheck, Question, Route, Router},
    store::{
        outputs::Outputs,
        table::{self, Target},
    },
};
use std::{path::PathBuf, sync::Arc, time::Duration};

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

    pub(super) fn check(&self, router: &Router) -> Result<()> {
        let [checkpoint, save, record] =
            [&self.checkpoint, &self.save, &self.record].map(Option::as_deref);
        Outputs::default().claim_for_job(checkpoint, save, record)?;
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

/// The questions that a job can ask: those whose answers a checkpoint holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Task {
    Winners,
    Teams(Seatings),
    Layers(LayersBy),
}

impl Task {
    pub fn of(question: &Question) -> Option<Self> {
        let by = [LayersBy::Depth, LayersBy::Pieces, LayersBy::Grundy];
        match question {
            Question::Winner => Some(Self::Winners),
            Question::Teams(seatings) => Some(Self::Teams(seatings.clone())),
            _ => by.map(Self::Layers).into_iter().find(|task| task.question() == *question),
        }
    }

    pub fn question(&self) -> Question {
        match self {
            Self::Winners => Question::Winner,
            Self::Teams(seatings) => Question::Teams(seatings.clone()),
            &Self::Layers(by) => by.into(),
        }
    }

    pub fn id(&self, problems: &Problems) -> JobId {
        let id = JobId::new(problems);
        match self {
            Self::Winners => id,
            Self::Teams(seatings) => JobId { seats: Some(seatings.to_string()), ..id },
            &Self::Layers(by) => JobId { layers: Some(by), ..id },
        }
    }

    /// With the trail of what found it. A table is left finished, but not yet published.
    pub fn answer(
        &self,
        route: Route,
        mut journal: Option<&mut Journal>,
        table: Option<&Target>,
    ) -> Result<(Outcome, Arc<Trail>)> {
        let trail = journal.as_deref_mut().map(Journal::take_up).unwrap_or_default();
        let diary = Diary { trail: trail.clone(), journal };
        let outcome = match (self, table) {
            (Self::Winners, None) => Outcome::Solution(winner::solve(route, diary)?),
            (Self::Winners, Some(table)) => Outcome::Solution(winner::save(route, diary, table)?),
            (Self::Teams(seatings), _) => Outcome::Teams(teams::teams(route, seatings, diary)?),
            (&Self::Layers(by), _) => Outcome::Layers(layers::layers(route, by, diary)?),
        };
        Ok((outcome, trail))
    }
}

//! Refuses at its start a job that would run out of memory or of disk.

use super::job::Job;
use crate::{
    engine::journal::Journal,
    error::Result,
    router::{Assignment, Router},
    store::{
        disk::{self, Need},
        folder_of,
        table::Target,
    },
};

/// The bytes that a job writes at its largest n.
#[derive(Default)]
pub struct Sizes {
    one_checkpoint: u64,
    scratch: u64,
    table: u64,
}

fn scratch_bytes(assignment: &Assignment<'_>) -> u64 {
    assignment.dense().map_or(0, |run| run.fit.disk)
}

impl Sizes {
    /// Fails if the job or its witness does not fit its budget.
    pub fn of(router: &Router, job: &Job) -> Result<Self> {
        let largest = job.problems.largest();
        let first = router.assign(largest, &job.question)?;
        let mut sizes = Self { scratch: scratch_bytes(&first), ..Self::default() };
        if job.checkpoint.is_some() {
            sizes.one_checkpoint = first.checkpoint_bytes();
        }
        if job.save.is_some() {
            first.route.require_dense(largest, "`save`")?;
            sizes.table = first.dense().map_or(0, |run| run.table_bytes());
        }

        if let Some(how) = job.cross_check {
            let witness = router.witness(largest, &job.question, first.route.method(), how)?;
            let second = witness.assign(largest, &job.question)?;
            sizes.scratch = sizes.scratch.max(scratch_bytes(&second));
        }
        Ok(sizes)
    }

    pub fn check_disks(
        &self,
        router: &Router,
        journal: Option<&Journal>,
        target: Option<&Target>,
    ) -> Result<()> {
        let checkpoints = journal.map(|journal| Need {
            what: "checkpoints",
            folder: &journal.path,
            bytes: journal.room_needed(self.one_checkpoint),
        });
        let scratch = router.options.scratch.as_deref().map(|folder| Need {
            what: "the scratch file",
            folder,
            bytes: self.scratch,
        });
        let table = target.map(|target| Need {
            what: "the table",
            folder: folder_of(&target.path),
            bytes: target.room_needed(self.table),
        });
        disk::check(&Vec::from_iter([checkpoints, scratch, table].into_iter().flatten()))
    }
}

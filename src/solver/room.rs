//! Refuses at its start a job that would run out of memory or of disk.

use super::{itinerary::Itinerary, job::Job};
use crate::{
    engine::journal::Journal,
    error::Result,
    router::Router,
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

impl Sizes {
    /// Fails if the job or its witness does not fit its budget.
    pub fn of(job: &Job, largest: &mut Itinerary<'_>) -> Result<Self> {
        let route = largest.own()?;
        let mut sizes = Self { scratch: route.scratch_bytes(), ..Self::default() };
        if job.checkpoint.is_some() {
            sizes.one_checkpoint = route.checkpoint_bytes();
        }
        if job.save.is_some() {
            route.require_dense("`save`")?;
            sizes.table = route.table_bytes().unwrap_or(0);
        }

        if let Some(how) = job.cross_check {
            let first = route.method();
            sizes.scratch = sizes.scratch.max(largest.witness(first, how)?.scratch_bytes());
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

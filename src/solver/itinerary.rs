//! The routes of one problem of a job: its own, and its witness's. Each is made once, when it is first
//! wanted, and they share one plan. What they would write is held against the disks before any work.

use super::job::Job;
use crate::{
    engine::{
        journal::{Journal, Midway},
        method::Method,
    },
    error::Result,
    game::Problem,
    router::{CrossCheck, Precedent, Route, Router},
    store::{
        disk::{self, Need},
        folder_of,
        table::Target,
    },
};
use std::mem;

pub struct Itinerary<'a> {
    router: &'a Router,
    job: &'a Job,
    pub problem: Problem,
    own: Option<Route>,
    /// With the method that it differs from.
    witness: Option<(Method, Route)>,
    /// Kept only for a witness.
    plan: Precedent,
}

impl<'a> Itinerary<'a> {
    pub fn new(router: &'a Router, job: &'a Job, problem: Problem) -> Self {
        Self { router, job, problem, own: None, witness: None, plan: Precedent::Nothing }
    }

    pub fn own(&mut self) -> Result<&Route> {
        let route = self.take_own()?;
        Ok(self.own.insert(route))
    }

    /// For a run, which uses it up.
    pub fn take_own(&mut self) -> Result<Route> {
        if let Some(route) = self.own.take() {
            return Ok(route);
        }
        let question = self.job.task.question();
        let route = self.router.route_after(&self.problem, &question, mem::take(&mut self.plan))?;
        if self.job.cross_check.is_some() {
            self.plan = route.offer();
        }
        Ok(route)
    }

    /// Its own route is from now on that of a sweep which has got so far.
    pub fn resume(&mut self, midway: &Midway) -> Result<&Route> {
        let route = self.take_own()?.resumed(midway)?;
        Ok(self.own.insert(route))
    }

    /// The first run may have fallen back on another method than its route had.
    pub fn take_witness(&mut self, first: Method, how: CrossCheck) -> Result<Route> {
        let question = self.job.task.question();
        match self.witness.take() {
            Some((expected, route)) if expected == first => Ok(route),
            _ => self.router.witness(&self.problem, &question, first, how, self.plan.clone()),
        }
    }

    /// Fails if the job or its witness does not fit its budget.
    pub fn file_sizes(&mut self) -> Result<FileSizes> {
        let job = self.job;
        let route = self.own()?;
        let plan = route.work().plan().map(AsRef::as_ref);
        let mut sizes = FileSizes { scratch: route.work().scratch_bytes(), ..FileSizes::default() };
        if job.checkpoint.is_some() {
            sizes.one_checkpoint = route.checkpoint_bytes(plan);
        }
        if job.save.is_some() {
            route.require_dense("`save`")?;
            sizes.table = route.table_bytes(plan).unwrap_or(0);
        }

        if let Some(how) = job.cross_check {
            let first = route.method();
            let witness = self.take_witness(first, how)?;
            sizes.scratch = sizes.scratch.max(witness.work().scratch_bytes());
            self.witness = Some((first, witness));
        }
        Ok(sizes)
    }
}

#[derive(Default)]
pub struct FileSizes {
    one_checkpoint: u64,
    scratch: u64,
    table: u64,
}

impl FileSizes {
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

//! The routes of one problem of a job: its own, and its witness's. Each is made once, when it is first
//! wanted, and they share one plan.

use super::job::Job;
use crate::{
    engine::{dense::plan::Plan, method::Method},
    error::Result,
    game::Problem,
    router::{CrossCheck, Route, Router},
};
use std::sync::Arc;

pub struct Itinerary<'a> {
    router: &'a Router,
    job: &'a Job,
    pub problem: Problem,
    own: Option<Route>,
    /// With the method that it differs from.
    witness: Option<(Method, Route)>,
    /// Kept only for a witness.
    plan: Option<Arc<Plan>>,
}

impl<'a> Itinerary<'a> {
    pub fn new(router: &'a Router, job: &'a Job, problem: Problem) -> Self {
        Self { router, job, problem, own: None, witness: None, plan: None }
    }

    pub fn own(&mut self) -> Result<&mut Route> {
        let route = self.take_own()?;
        Ok(self.own.insert(route))
    }

    /// For a run, which uses it up.
    pub fn take_own(&mut self) -> Result<Route> {
        if let Some(route) = self.own.take() {
            return Ok(route);
        }
        let question = self.job.task.question();
        let route = self.router.route_with(&self.problem, &question, self.plan.take())?;
        self.plan = route.plan.clone().filter(|_| self.job.cross_check.is_some());
        Ok(route)
    }

    pub fn witness(&mut self, first: Method, how: CrossCheck) -> Result<&Route> {
        let route = self.take_witness(first, how)?;
        Ok(&self.witness.insert((first, route)).1)
    }

    /// The first run may have fallen back on another method than its route had.
    pub fn take_witness(&mut self, first: Method, how: CrossCheck) -> Result<Route> {
        let question = self.job.task.question();
        match self.witness.take() {
            Some((expected, route)) if expected == first => Ok(route),
            _ => self.router.witness(&self.problem, &question, first, how, self.plan.clone()),
        }
    }
}

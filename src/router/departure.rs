//! What comes between a route and the work: the test of its GPUs, and word of what was chosen.

use super::{Engine, Question, Route, needs::not_dense};
use crate::{
    engine::method::{Method, Stint},
    error::Result,
    game::Variant,
};
use itertools::Itertools;
use web_time::SystemTime;

impl Route {
    pub fn begin(&mut self) -> Result<()> {
        self.depart()?;

        let monitor = &self.router.monitor;
        if let Some(what) = self.what_slows_it() {
            monitor.note(&format!("the faster engine cannot do {what}"));
        }
        if self.router.options.scratch.is_some() && self.budget.disk.is_none() {
            monitor.note("this job cannot spill, so `scratch` is not used");
        }
        monitor.expect(&self.needs.passes(&self.problem, self.holding));
        Ok(())
    }

    /// What it is about its rules that keeps a job from the dense engine, if nothing else does.
    fn what_slows_it(&self) -> Option<String> {
        let problem = &self.problem;
        let is_free =
            self.router.options.engine == Engine::Auto && self.question != Question::Lengths;
        let is_usual = problem.has_usual_start() && problem.variant() != Variant::Accelerated;
        (is_free && is_usual && self.engine() == Engine::Frontier).then(|| not_dense(problem))?
    }

    /// Every sweep does this, since its kernels may be others than those of the last.
    pub(super) fn depart(&mut self) -> Result<()> {
        self.vet()?;
        self.mark_trail();
        self.tell_notes();
        self.router.monitor.note(&self.to_string());
        Ok(())
    }

    pub(super) fn tell_notes(&mut self) {
        for note in self.notes.drain(..) {
            self.router.monitor.note(&note);
        }
    }

    /// Ranks may differ in their devices, and the result is the work of them all.
    fn mark_trail(&self) {
        let mut ranks = [0; 2];
        ranks[usize::from(self.is_on_gpu())] = 1;
        self.router.peers.sum(&mut ranks);

        for on_gpu in [false, true] {
            if ranks[usize::from(on_gpu)] > 0 {
                self.trail.add(Method { on_gpu, ..self.method() }, &self.to_string());
            }
        }
        self.trail.begin(self.stint());
    }

    fn stint(&self) -> Stint {
        let checks = [
            (self.is_on_gpu(), "kernel test"),
            (self.is_on_gpu(), "dispatch counts"),
            (self.holding.has_window(), "window checksums"),
            (self.engine() == Engine::Ordered, "table checksum"),
        ];
        let drivers = self.gpus.iter().map(|gpu| gpu.adapter.driver());
        Stint {
            program: crate::PROGRAM.into(),
            commit: Some(env!("ZECKGAME_COMMIT"))
                .filter(|commit| !commit.is_empty())
                .map(String::from),
            engine: self.engine(),
            device: self.device(),
            driver: self.is_on_gpu().then(|| drivers.unique().join(" and ")),
            ranks: self.budget.ranks,
            checks: checks
                .iter()
                .filter(|(is_made, _)| *is_made)
                .map(|(_, name)| (*name).into())
                .collect(),
            began: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
            seconds: 0.0,
        }
    }
}

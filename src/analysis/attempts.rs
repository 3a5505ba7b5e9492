//! Carries out a route, for every question. An attempt that cannot finish says why, and so asks for
//! another route: on the CPU, on a card that is opened anew, or for another engine.

use crate::{
    engine::{
        journal::Journal,
        method::{Method, Stint, Trail},
    },
    error::{Error, Result, bail},
    game::contest::Contest,
    router::{Precedent, Route, Router, Trial, Verdict},
};
use itertools::Itertools;
use std::sync::Arc;
use web_time::SystemTime;

const RETRIES: usize = 2;

/// What a run keeps of its work. By default nobody reads it.
#[derive(Default)]
pub struct Diary<'a> {
    /// Learns of every method that is started.
    pub trail: Arc<Trail>,
    pub journal: Option<&'a mut Journal>,
}

/// Why an attempt has no answer.
pub enum Setback {
    Failed(Error),
    /// A GPU that `auto` chose has failed its trial, in the way that this tells.
    Distrust(String),
    /// The dense engine met what it cannot hold. That is the error if it was asked for by name.
    Outgrown(Error),
    /// The dense engine has a part of the answer, and the rest takes stored positions.
    NeedsPositions,
    /// It has a part of the answer, and the next takes a sweep for this contest.
    NeedsSweep(Contest),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub type Attempt<T> = Result<T, Setback>;

/// A later attempt goes on from the last checkpoint, or else from the start.
pub fn carry_out<T>(
    route: Route,
    Diary { trail, mut journal }: Diary<'_>,
    mut attempt: impl FnMut(&Route, Option<&mut Journal>) -> Attempt<T>,
) -> Result<T> {
    // Ranks cannot go back alone.
    let mut retries = if route.devices.budget.ranks > 1 { 0 } else { RETRIES };
    let mut route = take_up(route, journal.as_deref())?;
    loop {
        let outcome = vet(&route).and_then(|()| {
            announce(&route, &trail);
            attempt(&route, journal.as_deref_mut())
        });

        let router = &route.router.clone();
        let next = match outcome {
            Ok(answer) => return Ok(answer),
            Err(Setback::NeedsSweep(contest)) => {
                route = route.for_contest(contest)?;
                continue;
            }
            Err(Setback::Distrust(account)) => route.on_cpu(&account)?,
            Err(Setback::Failed(fault @ (Error::Gpu(_) | Error::Corrupted(_)))) => {
                after_fault(route, fault, journal.as_deref(), &mut retries)?
            }
            Err(Setback::Failed(error)) => return Err(error),
            Err(Setback::Outgrown(error)) if router.options.names_engine() => return Err(error),
            Err(Setback::Outgrown(error)) => {
                router.monitor.warn(&format!("{error}; using the frontier engine"));
                route.again(&router.storing_positions(), Precedent::Nothing)?
            }
            Err(Setback::NeedsPositions) => {
                route.again(&router.storing_positions(), Precedent::Nothing)?
            }
        };
        route = take_up(next, journal.as_deref())?;
    }
}

fn take_up(route: Route, journal: Option<&Journal>) -> Result<Route> {
    let (route, done) = match journal.and_then(Journal::midway) {
        Some(midway) => (route.resumed(&midway)?, midway.earlier.len()),
        None => (route, 0),
    };
    route.router.monitor.expect(route.passes.get(done..).unwrap_or_default());
    Ok(route)
}

/// No GPU gets a sweep before it has passed a trial of that sweep's own kernels.
fn vet(route: &Route) -> Attempt<()> {
    let gpus = &route.router.gpus;
    for (gpu, trial) in route.devices.gpus.iter().zip(Trial::all_of(route.work())) {
        let failed = |how: &str| format!("{} failed its self-test: it {how}", gpu.adapter);
        // A breakdown is worth another try, and a wrong answer is not.
        let (account, fault) = match gpus.verdicts.judge(gpu, trial) {
            Ok(Verdict::Right) => continue,
            Ok(Verdict::Wrong { case }) => {
                let account = failed(&format!("disagrees with the CPU on {case:?}"));
                (account.clone(), Error::Check(format!("{account}; use `device = cpu`")))
            }
            Err(Error::Gpu(fault)) => {
                gpus.close();
                let account = failed(&format!("broke down: {fault}"));
                (account.clone(), Error::Gpu(account))
            }
            Err(error) => return Err(error.into()),
        };
        return Err(if route.may_leave_gpus() { Setback::Distrust(account) } else { fault.into() });
    }
    Ok(())
}

/// Tells the trail and the user what is about to work.
fn announce(route: &Route, trail: &Trail) {
    let Router { peers, monitor, options, .. } = &route.router;

    // Ranks may differ in their devices, and the result is the work of them all.
    let mut ranks = [0; 2];
    ranks[usize::from(route.is_on_gpu())] = 1;
    peers.sum(&mut ranks);
    for on_gpu in [false, true] {
        if ranks[usize::from(on_gpu)] > 0 {
            trail.add(Method { on_gpu, ..route.method() }, &route.to_string());
        }
    }
    trail.begin(stint(route));

    for note in &route.devices.notes {
        monitor.note(note);
    }
    monitor.note(&route.to_string());
    if let Some(what) = route.what_slows_it() {
        monitor.note(&format!("the faster engine cannot do {what}"));
    }
    if options.scratch.is_some() && route.devices.budget.disk.is_none() {
        monitor.note("this job cannot spill, so `scratch` is not used");
    }
}

fn stint(route: &Route) -> Stint {
    let is_on_gpu = route.is_on_gpu();
    let of_gpus = ["kernel test", "dispatch counts"].into_iter().filter(|_| is_on_gpu);
    let drivers = route.devices.gpus.iter().map(|gpu| gpu.adapter.driver());
    let commit = Some(env!("ZECKGAME_COMMIT")).filter(|commit| !commit.is_empty());
    Stint {
        program: crate::PROGRAM.into(),
        commit: commit.map(String::from),
        engine: route.engine(),
        device: route.device(),
        driver: is_on_gpu.then(|| drivers.unique().join(" and ")),
        ranks: route.devices.budget.ranks,
        checks: of_gpus.chain(route.holding.checksums()).map(String::from).collect(),
        began: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
        seconds: 0.0,
    }
}

/// The route of another try, after a GPU has failed or a bit has flipped.
fn after_fault(
    route: Route,
    fault: Error,
    journal: Option<&Journal>,
    retries: &mut usize,
) -> Result<Route> {
    let router = route.router.clone();
    if let Error::Gpu(_) = fault {
        router.gpus.close_after_job();
    }
    // A browser may keep a card from a page that has lost it, and a page has no checkpoint.
    if cfg!(target_family = "wasm") {
        if !route.may_leave_gpus() {
            return Err(fault);
        }
        router.monitor.warn(&format!("the CPU has taken over, since {fault}"));
        return route.again(&router.on_cpu(), Precedent::Nothing);
    }
    let Some(left) = retries.checked_sub(1) else { return give_up(fault, journal) };
    *retries = left;

    router.monitor.warn(&format!("{fault}; trying again from the last good state"));
    journal.map_or(Ok(()), Journal::check_again)?;
    match fault {
        // The bit may have been in the plan, or in the diagram that it came from.
        Error::Corrupted(_) => route.again(&Router { diagram: None, ..router }, Precedent::Nothing),
        _ => {
            let plan = route.offer();
            route.again(&router, plan)
        }
    }
}

fn give_up<T>(fault: Error, journal: Option<&Journal>) -> Result<T> {
    let advice = match journal {
        Some(journal) => format!("The same job will resume from {}", journal.path.display()),
        None => "With `checkpoint`, a run resumes when it is started again".into(),
    };
    match fault {
        Error::Gpu(fault) => bail!(Gpu, "{fault}. {advice}; `device = cpu` can take over"),
        flipped => bail!(Check, "{flipped}. This machine's memory may be failing. {advice}"),
    }
}

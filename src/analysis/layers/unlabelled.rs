//! Layers with no labels: by sums where the rules allow, and else by a visit to each position.

use super::{LayerCount, gauged, visit};
use crate::{
    bytes::Bytes,
    engine::{
        dense::plan::census::{self, Counting, Gauge},
        sums::{Pipeline, Sums},
    },
    error::{Error, Result, bail},
    game::{LayersBy, Problem, Problems, Rules, count, depths, slabs},
    router::{Question, Router},
    runtime::Work,
};
use itertools::Itertools;

/// Those of a number of a gauge: its three sums, the same by layer, and the layer.
const BYTES_PER_NUMBER: f64 = 192.0;
/// The n of a list share a pass while their results take no more than this, so that rows keep coming.
const SHARED_BYTES: f64 = 256e6;
/// The unit of time for the progress of a pass.
const PASS: f64 = 1e15;

pub type OnLayers<'a> = dyn FnMut(&Problem, Vec<LayerCount>) -> Result<()> + Send + 'a;

pub fn count(
    router: &Router,
    problems: &Problems,
    by: LayersBy,
    report: &mut OnLayers<'_>,
) -> Result<()> {
    if let Some(counter) = choose(router, problems, by)? {
        return counter.run(router, problems, report);
    }
    problems.iter().try_for_each(|problem| {
        if adds_up_lists(router, &problem, by) {
            return report(&problem, of_lists(&problem)?);
        }
        let route = router.route(&problem, &Question::UnlabelledLayers(by))?;
        report(&problem, visit(route, by)?)
    })
}

fn adds_up_lists(router: &Router, problem: &Problem, by: LayersBy) -> bool {
    by == LayersBy::Pieces
        && router.needs_no_keys(problem, &Question::Winner)
        && problem.game().is_ordered()
}

/// By pieces.
fn of_lists(problem: &Problem) -> Result<Vec<LayerCount>> {
    let Some(counts) = count::lists_by_pieces(&problem.rules) else {
        bail!(TooLarge, "n = {} has more moves than the limit of 2^128", problem.n());
    };
    let layer = |(index, [states, edges, terminal]): (u64, [u128; 3])| LayerCount {
        index,
        states,
        edges,
        losing: None,
        terminal,
    };
    Ok((0..).zip(counts).map(layer).filter(|layer| layer.states > 0).collect())
}

/// Adds to a refusal of labelled layers that their counts alone could be had.
pub fn advise(router: &Router, problems: &Problems, by: LayersBy, error: Error) -> Error {
    match error {
        Error::TooLarge(why) if choose(router, problems, by).is_ok() => Error::TooLarge(format!(
            "{}. With `counts_only`, which leaves out who wins, it would run.",
            why.trim_end_matches('.')
        )),
        error => error,
    }
}

/// The distinct positions that play reaches.
pub fn positions(router: &Router, problem: &Problem) -> Result<u128> {
    if let Some(count) = problem.positions() {
        return Ok(count);
    }
    let mut all = 0;
    let mut add = |_: &Problem, layers: Vec<LayerCount>| {
        all = layers.iter().map(|layer| layer.states).sum();
        Ok(())
    };

    let problems = problem.clone().into();
    match counting(&problems, LayersBy::Pieces) {
        Some(counting) => {
            Counter::new(router, problem, counting)?.run(router, &problems, &mut add)?
        }
        None => count(router, &problems, LayersBy::Pieces, &mut add)?,
    }
    Ok(all)
}

/// The gauges whose sums give these layers, if any do.
fn counting(problems: &Problems, by: LayersBy) -> Option<Counting> {
    let largest = problems.largest();
    let is_dense = |problem: &Problem| slabs::obstacle(problem).is_none();
    // What holds of n ones holds of fewer, but a family's starts are unlike each other.
    let are_dense = is_dense(largest)
        && (problems.family_start().is_none() || problems.iter().all(|problem| is_dense(&problem)));
    match by {
        _ if !are_dense || largest.n() > census::MAX_N || largest.rules.repeat_limit() > 1 => None,
        LayersBy::Pieces => Some(Counting::Pieces),
        LayersBy::Depth => depths::follow_from_counts(&largest.rules).then_some(Counting::Depths),
        LayersBy::Grundy => None,
    }
}

/// `None` for lists, and where the positions must be visited. It fails if the largest problem would be refused.
fn choose<'a>(
    router: &Router,
    problems: &'a Problems,
    by: LayersBy,
) -> Result<Option<Counter<'a>>> {
    if by == LayersBy::Grundy {
        bail!(Input, "a Grundy value is a label, so `counts_only` is for depths and pieces");
    }
    router.require_alone("`counts_only`")?;
    let largest = problems.largest();
    largest.check()?;

    let counting = counting(problems, by).filter(|_| router.may_sweep());
    if counting.is_none() && !adds_up_lists(router, largest, by) {
        return router.route(largest, &Question::UnlabelledLayers(by)).map(|_| None);
    }
    if router.options.insists_on_gpu() {
        bail!(Input, "these counts are added up on the CPU; leave out `device` and `adapter`");
    }
    match counting {
        Some(counting) => Counter::new(router, largest, counting).map(Some),
        None => of_lists(largest).map(|_| None),
    }
}

struct Counter<'a> {
    rules: &'a Rules,
    gauges: Vec<Gauge>,
    /// The memory that is left for results.
    room: f64,
}

impl<'a> Counter<'a> {
    fn new(router: &Router, largest: &'a Problem, counting: Counting) -> Result<Self> {
        let rules = &largest.rules;
        let n = largest.n();
        let gauges = Gauge::all(rules, counting);
        let held =
            gauges.iter().map(|gauge| Pipeline::new(rules, gauge).bytes(n)).fold(0.0, f64::max);
        let counter = Self { rules, gauges, room: router.memory as f64 - held };

        if counter.result_bytes(n) > counter.room {
            let [needed, budget] =
                [(held + counter.result_bytes(n)) as u64, router.memory].map(Bytes);
            bail!(
                TooLarge,
                "to count the layers of n = {n} takes about {needed}, and the budget is {budget}; raise `memory`"
            );
        }
        let most = u128::MAX / (rules.moves.len() as u128 + 1);
        let choices = rules.terms[1..].iter().map(|term| (n / term + 1) as f64).product::<f64>();
        if choices > most as f64 / 2.0
            && count::partitions(&rules.terms, n as usize)[n as usize] > most
        {
            bail!(TooLarge, "n = {n} may have more moves than the limit of 2^128");
        }
        Ok(counter)
    }

    fn result_bytes(&self, n: u64) -> f64 {
        let numbers: usize =
            self.gauges.iter().map(|gauge| Sums::length(self.rules, gauge, n)).sum();
        numbers as f64 * BYTES_PER_NUMBER
    }

    fn run(&self, router: &Router, problems: &Problems, report: &mut OnLayers<'_>) -> Result<()> {
        let monitor = &router.monitor;
        monitor.note("counting by sums on the CPU, with no position visited");

        let mut problems = problems.iter().peekable();
        while let Some(first) = problems.next() {
            let mut bytes = self.result_bytes(first.n());
            let fits = |next: &Problem| {
                bytes += self.result_bytes(next.n());
                bytes <= self.room.min(SHARED_BYTES)
            };
            let group = [first].into_iter().chain(problems.peeking_take_while(fits)).collect_vec();
            let ns = group.iter().map(Problem::n).collect_vec();
            let largest = group.iter().max_by_key(|problem| problem.n()).expect("it has a first");

            // The greatest depth has more kinds than the pieces, and longer lines.
            monitor.expect(&[1.0, 9.0][..self.gauges.len()]);
            let count = |gauge| {
                monitor.begin_work(largest, Some(Work { positions: 0, time: PASS as u64 }));
                Pipeline::new(self.rules, gauge).run(&ns, |share| {
                    monitor.advance_by(Work { positions: 0, time: (share * PASS) as u64 });
                    monitor.tick(0)
                })
            };
            let sums: Vec<_> = self.gauges.iter().map(count).try_collect()?;

            for (nth, problem) in group.iter().enumerate() {
                let own = sums.iter().map(|all| &all[nth]).collect_vec();
                report(problem, gauged::unlabelled(&own, problem.n()))?;
            }
        }
        Ok(())
    }
}

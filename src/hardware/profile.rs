//! Measures a GPU on the largest job that it holds, beside the CPU, within a time limit.

use super::{
    AdapterInfo, SelfTest, adapter,
    lap::{Course, Lap},
};
use crate::{
    engine::dense::{
        cpu::{self, CpuLabeller},
        gpu::{GpuLabeller, Layout},
        memory::{
            fit::Budget,
            sizes::{Keeper, Timeline},
        },
    },
    error::{Error, Result, bail},
    game::{Game, Problem, Variant, count::largest_n},
    gpu::{Gpu, KernelTimes, Traffic},
    router::{Device, Placed, Question, Trial, Verdict},
    runtime::block_on,
    solver::Solver,
};
use itertools::Itertools;
use serde::{Serialize, Serializer};
use std::{env::consts, mem, time::Duration};
use web_time::Instant;

/// No card holds this n.
const BEYOND_REACH: u64 = 2000;

/// All that is worth knowing of a card, to be serialised. After a failure it has what was found
/// until then. docs/performance.md explains its fields.
#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Profile {
    program: &'static str,
    system: String,
    adapter: AdapterInfo,
    #[serde(flatten)]
    figures: Figures,
    #[serde(serialize_with = "as_text")]
    #[cfg_attr(target_family = "wasm", tsify(type = "string | null"))]
    error: Option<Error>,
}

fn as_text<S: Serializer>(error: &Option<Error>, serializer: S) -> Result<S::Ok, S::Error> {
    error.as_ref().map(Error::to_string).serialize(serializer)
}

impl Profile {
    /// The failure that ended it, if any.
    pub fn outcome(self) -> Result<()> {
        self.error.map_or(Ok(()), Err)
    }
}

/// Filled in from the top.
#[derive(Default, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
struct Figures {
    /// Without them, no kernel is timed.
    timestamps: bool,
    selftest: Vec<Test>,
    /// Those that there was no time for.
    tests_left_out: Vec<&'static str>,
    /// Read and written by copies within the device.
    bandwidth_bytes_per_second: Option<f64>,
    budget_bytes: Option<u64>,
    largest_n: Option<u64>,
    job: Option<Workload>,
    cpu: Option<Lap>,
    gpu: Option<GpuLap>,
    /// The steps whose totals and fingerprint both devices found, and found alike.
    steps_confirmed: usize,
}

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
struct Test {
    name: &'static str,
    passed: bool,
    #[cfg_attr(target_family = "wasm", tsify(type = "unknown"))]
    kernels: KernelTimes,
}

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
struct Workload {
    n: u64,
    states: u64,
    steps: usize,
    device_bytes: u64,
    levels_held: usize,
}

#[derive(Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
struct GpuLap {
    #[serde(flatten)]
    lap: Lap,
    #[cfg_attr(target_family = "wasm", tsify(type = "unknown"))]
    kernels: KernelTimes,
    /// The labels that a sweep must read and write, by count.
    kernel_bytes: u64,
    bandwidth_share: Option<f64>,
    dispatches: u64,
    submissions: u64,
    /// Outside the driver's calls that submit work or wait for it.
    host_seconds: f64,
}

fn fibonacci(n: u64) -> Result<Problem> {
    Problem::new(Game::FIBONACCI, Variant::Standard, n)
}

fn take_times(gpu: &Gpu) -> KernelTimes {
    mem::take(&mut gpu.kernel_times())
}

/// Tests the solver's GPU, and then runs this n, or else the largest that fits, on it and on the
/// CPU. A device that runs out of time stops early.
pub fn profile(solver: &Solver, n: Option<u64>, time: Duration) -> Result<Profile> {
    let solver = &Solver { router: solver.router.sweeping_on(Device::Gpu) };
    let adapter = adapter(solver)?;
    let mut figures = Figures::default();
    match solver.router.call(|_| measure(solver, n, time, &mut figures)) {
        // The report of a card that fails is the one most wanted. A refusal tells nothing of it.
        Err(refusal @ (Error::Input(_) | Error::TooLarge(_))) => Err(refusal),
        outcome => {
            let os = if cfg!(target_family = "wasm") { "browser" } else { consts::OS };
            let system = format!("{os} on {}", consts::ARCH);
            Ok(Profile { program: crate::PROGRAM, system, adapter, figures, error: outcome.err() })
        }
    }
}

fn measure(solver: &Solver, n: Option<u64>, time: Duration, out: &mut Figures) -> Result<()> {
    let began = Instant::now();
    let router = &solver.router;
    let gpu = router.gpu()?;
    let beyond = fibonacci(BEYOND_REACH)?;
    let draft = router.draft(&beyond, &Question::Winner)?;
    let budget = &draft.devices.budget;
    let held =
        |problem: &Problem| budget.may_hold(&problem.rules).then(|| draft.held_whole(problem))?;
    let fits = |n| fibonacci(n).is_ok_and(|problem| held(&problem).is_some());
    let largest = largest_n(&beyond.rules, beyond.n(), |rules| fits(rules.n));

    out.budget_bytes = budget.gpus.first().map(|gpu| gpu.bytes);
    out.largest_n = largest;
    let Some(largest) = largest else { bail!(TooLarge, "no n fits in so small a budget") };
    let problem = &fibonacci(n.unwrap_or(largest))?;
    let Some(Placed { plan, fit }) = &held(problem) else {
        bail!(TooLarge, "n = {} does not fit on this GPU; n = {largest} does", problem.n());
    };

    out.timestamps = gpu.time_kernels();
    test_all(solver, &gpu, out, || began.elapsed() < time / 2)?;
    let bandwidth = *out.bandwidth_bytes_per_second.insert(gpu.bandwidth()?);

    let layout = fit.layouts[0];
    out.job = Some(Workload {
        n: problem.n(),
        states: plan.states(),
        steps: plan.steps(),
        device_bytes: layout.bytes(),
        levels_held: layout.levels,
    });

    // The trial of the job's own kernels compiles them too.
    let trial = Trial::Dense { plan, layout: &layout };
    if let Verdict::Wrong { case } = router.gpus.verdicts.judge(&gpu, trial)? {
        bail!(Check, "{} disagrees with the CPU on {case:?}", gpu.adapter);
    }
    take_times(&gpu);
    let spent = began.elapsed();

    // The laps get their share, however long the tests took.
    let began = Instant::now();
    let time = time.saturating_sub(spent).max(time / 2);
    let course = || Course {
        problem,
        plan,
        monitor: &router.monitor,
        steps: plan.steps(),
        stride: cpu::pass_height(plan).unwrap_or(1),
        time: time.saturating_sub(began.elapsed()),
    };

    let on_cpu = out.cpu.insert(lap_on_cpu(course(), budget, router.describe_cpu())?);
    let on_gpu = out.gpu.insert(lap_on_gpu(course(), &gpu, layout, on_cpu.steps, bandwidth)?);
    on_cpu.confirm(&on_gpu.lap).map(|steps| out.steps_confirmed = steps)
}

fn test_all(
    solver: &Solver,
    gpu: &Gpu,
    out: &mut Figures,
    has_time: impl Fn() -> bool,
) -> Result<()> {
    solver.router.monitor.note(&format!("testing {} against the CPU", gpu.adapter));
    let tests = &mut out.selftest;
    for test in SelfTest::all() {
        if !tests.is_empty() && !has_time() {
            out.tests_left_out.push(test.name());
            continue;
        }
        let passed = test.run(solver)?.passed;
        tests.push(Test { name: test.name(), passed, kernels: take_times(gpu) });
    }
    if let Some(Test { name, .. }) = tests.iter().find(|test| !test.passed) {
        bail!(Check, "{} disagrees with the CPU on \"{name}\"; use `device = cpu`", gpu.adapter);
    }
    Ok(())
}

/// The CPU gets a third of the time. It also stops when its memory is full, for a card may well
/// hold more than its host.
fn lap_on_cpu(whole: Course<'_>, budget: &Budget, name: String) -> Result<Lap> {
    let plan = whole.plan;
    let timeline = Timeline::whole(whole.plan, Keeper::Cpu);
    let held = timeline.by_step().take(whole.steps);
    let held = held.take_while(budget.fits_on_cpu(plan)).collect_vec();
    let steps =
        if held.len() < whole.steps { held.len() - held.len() % whole.stride } else { whole.steps };
    let course = Course { steps, time: whole.time / 3, ..whole };
    let labeller = Box::new(CpuLabeller::new(plan, held.into_iter().max().unwrap_or(0)));
    course.run(name, labeller, |_| true)
}

fn lap_on_gpu(
    course: Course<'_>,
    gpu: &Gpu,
    layout: Layout,
    split: usize,
    bandwidth: f64,
) -> Result<GpuLap> {
    let plan = course.plan;
    let labeller = Box::new(block_on(GpuLabeller::alone(plan, gpu, layout))?);
    *gpu.traffic() = Traffic::default();

    let lap = course.run(gpu.adapter.to_string(), labeller, |steps| steps == split)?;

    let labelled = (0..lap.steps).flat_map(|step| plan.groups(step));
    let kernel_bytes = labelled.map(|id| plan.bytes_moved(id)).sum();
    let traffic = *gpu.traffic();
    Ok(GpuLap {
        kernels: take_times(gpu),
        kernel_bytes,
        bandwidth_share: lap
            .states_per_second
            .map(|_| kernel_bytes as f64 / lap.seconds / bandwidth),
        dispatches: traffic.dispatches,
        submissions: traffic.submissions,
        host_seconds: lap.seconds - traffic.waiting.as_secs_f64(),
        lap,
    })
}

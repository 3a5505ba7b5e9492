//! Compares a GPU with the CPU, on games that between them reach every path of the kernels.

use super::options::Engine;
use crate::{
    engine::{
        dense::{
            gpu::Cuts,
            memory::fit::{Budget, GpuBudget},
            plan::{Plan, Purpose, census::Counting},
            sweep::{Run, Swept},
        },
        frontier::{Device, Resources, Solved},
    },
    error::{Result, bail},
    game::{Fingerprint, Game, Problem, Solution, Variant, contest::Contest},
    gpu::{Gpu, Limits},
    runtime::{SILENT, peers::Alone},
};
use Cutting::{Fine, FineAndPlain, Usual};
use std::{sync::Arc, time::Duration};

const MEMORY: u64 = 1 << 30;

pub struct Case {
    pub name: &'static str,
    pub engine: Engine,
    game: (u32, u32),
    variant: Variant,
    pub n: u64,
    cutting: Cutting,
    purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cutting {
    Usual,
    /// As a record run is cut: wide blocks, several buffers, and many dispatches.
    Fine,
    /// The same with no binding array, even if the device has them.
    FineAndPlain,
}

const fn case(
    name: &'static str,
    engine: Engine,
    game: (u32, u32),
    variant: Variant,
    n: u64,
    cutting: Cutting,
) -> Case {
    Case { name, engine, game, variant, n, cutting, purpose: Purpose::WINNER }
}

/// AAAABB
const FOUR_AGAINST_TWO: Contest = Contest::single(6, 0b101);

/// These many make the short form.
const SHORT: usize = 3;

pub static CASES: [Case; 11] = [
    case("Fibonacci", Engine::Dense, (1, 1), Variant::Standard, 160, Usual),
    case("reversed, in small batches", Engine::Dense, (1, 1), Variant::Reversed, 130, Fine),
    case("stored keys", Engine::Frontier, (1, 1), Variant::Standard, 40, Usual),
    case("Fibonacci, many workgroups", Engine::Dense, (1, 1), Variant::Standard, 300, Usual),
    case(
        "Tribonacci, in small batches",
        Engine::Dense,
        (1, 2),
        Variant::Standard,
        250,
        FineAndPlain,
    ),
    case("(2,1), reversed", Engine::Dense, (2, 1), Variant::Reversed, 900, Usual),
    case("(40,1), long slabs", Engine::Dense, (40, 1), Variant::Standard, 400_000, Usual),
    case("two-word keys, reversed", Engine::Frontier, (1, 1), Variant::Reversed, 100, Fine),
    case("accelerated", Engine::Frontier, (1, 1), Variant::Accelerated, 50, Usual),
    Case {
        purpose: Purpose { contest: FOUR_AGAINST_TWO, counting: None },
        ..case("teams", Engine::Dense, (1, 1), Variant::Standard, 140, Usual)
    },
    Case {
        purpose: Purpose { counting: Some(Counting::Depths), ..Purpose::WINNER },
        ..case("layers", Engine::Dense, (1, 1), Variant::Standard, 160, Usual)
    },
];

/// What a device made of a case.
#[derive(PartialEq, Eq)]
pub struct Found {
    pub states: u64,
    /// Teams have none.
    pub fingerprint: Option<Fingerprint>,
    /// Everything else that must agree.
    rest: Vec<u64>,
}

impl From<Solution> for Found {
    fn from(Solution { winner, states, edges, losing, fingerprint, .. }: Solution) -> Self {
        Self { states, fingerprint: Some(fingerprint), rest: vec![winner.number(), edges, losing] }
    }
}

impl Case {
    /// What the GPU finds, and whether the CPU agrees.
    pub fn run(&self, gpu: &Gpu) -> Result<(Found, bool)> {
        let found = self.solve(Some(gpu))?;
        self.solve(None).map(|expected| found == expected).map(|agrees| (found, agrees))
    }

    fn solve(&self, gpu: Option<&Gpu>) -> Result<Found> {
        let problem = Problem::new(Game::new(self.game.0, self.game.1)?, self.variant, self.n)?;
        if self.engine == Engine::Frontier {
            let gpu = gpu.map(|gpu| Device {
                gpu,
                bytes: if self.cutting == Usual { MEMORY } else { 1 << 18 },
            });
            return Ok(Solved::new(&problem, Resources { memory: MEMORY, gpu, monitor: &SILENT })?
                .solution(&SILENT)?
                .into());
        }
        let on_gpu = |gpu: &Gpu| {
            let usual = Cuts::new(gpu, MEMORY);
            let fine = Cuts {
                arenas: 2,
                padding: f64::INFINITY,
                words: 1 << 11,
                span: 3,
                row: 4,
                ..usual
            };
            let cuts = match self.cutting {
                Usual => usual,
                Fine => fine,
                FineAndPlain => Cuts { limits: Limits { array_elements: 0, ..gpu.limits }, ..fine },
            };
            GpuBudget { bytes: MEMORY, cuts, shared: false }
        };
        let budget = Budget { gpu: gpu.map(on_gpu), ..Budget::on_host(MEMORY, 1) };
        let (problem, plan) = (&problem, &Arc::new(Plan::with(&problem.rules, self.purpose)?));
        let Some(fit) = &budget.fit(plan) else {
            bail!(
                TooLarge,
                "this GPU binds too little memory for its self-test; use `device = cpu`"
            );
        };
        let spot_checks = Duration::MAX;
        let run = Run {
            problem,
            plan,
            budget,
            fit,
            gpu,
            scratch: None,
            peers: &Alone,
            monitor: &SILENT,
            spot_checks,
        };
        if !plan.planes.are_two_players() {
            let labels = run.keep()?;
            let words = plan.all_groups().flat_map(|id| labels.group(id)).map(|&word| word.into());
            return Ok(Found { states: plan.states(), fingerprint: None, rest: words.collect() });
        }
        let Swept { start, tally, counts } = run.sweep_after(&[], None)?;
        let rest = [counts, vec![start, tally.losing]].concat();
        Ok(Found { states: tally.states, fingerprint: Some(Fingerprint(tally.fingerprint)), rest })
    }

    pub fn require(&self, gpu: &Gpu) -> Result<()> {
        if !self.run(gpu)?.1 {
            let (adapter, name) = (&gpu.adapter, self.name);
            bail!(
                Check,
                "{adapter} failed its self-test: it disagrees with the CPU on \"{name}\"; use `device = cpu`"
            );
        }
        Ok(())
    }
}

/// The short form, with the cases for any further kernel that this purpose takes.
pub fn short(purpose: Purpose) -> impl Iterator<Item = &'static Case> {
    let kernels = |of: Purpose| (of.contest != Contest::TWO_PLAYERS, of.counting.is_some());
    let is_needed =
        move |case: &&Case| purpose != Purpose::WINNER && kernels(case.purpose) == kernels(purpose);
    CASES[..SHORT].iter().chain(CASES.iter().filter(is_needed))
}

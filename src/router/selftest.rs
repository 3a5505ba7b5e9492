//! Compares a GPU with the CPU, on games that between them reach every path of the kernels.

use super::options::Engine;
use crate::{
    engine::{
        dense::{
            gpu::Cuts,
            memory::fit::{Budget, GpuBudget},
            plan::Plan,
            sweep::Run,
        },
        frontier::{Device, Resources, Solved},
    },
    error::{Result, bail},
    game::{Game, Problem, Solution, Variant},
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
    Case { name, engine, game, variant, n, cutting }
}

/// The short form is the first three.
pub const CASES: [Case; 9] = [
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
];

impl Case {
    pub fn solve(&self, gpu: Option<&Gpu>) -> Result<Solution> {
        let problem = Problem::new(Game::new(self.game.0, self.game.1)?, self.variant, self.n)?;
        if self.engine == Engine::Frontier {
            let gpu = gpu.map(|gpu| Device {
                gpu,
                bytes: if self.cutting == Usual { MEMORY } else { 1 << 18 },
            });
            return Ok(Solved::new(&problem, Resources { memory: MEMORY, gpu, monitor: &SILENT })?
                .solution());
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
        let (problem, plan) = (&problem, &Arc::new(Plan::new(&problem.rules)?));
        let Some(fit) = &budget.fit(plan, 0) else {
            bail!(
                TooLarge,
                "this GPU binds too little memory for its self-test; use `device = cpu`"
            );
        };
        let spot_checks = Duration::MAX;
        Run {
            problem,
            plan,
            budget,
            fit,
            gpu,
            scratch: None,
            peers: &Alone,
            monitor: &SILENT,
            spot_checks,
        }
        .solve(None, None)
    }
}

pub fn short(gpu: &Gpu) -> Result<()> {
    for case in &CASES[..3] {
        if case.solve(Some(gpu))? != case.solve(None)? {
            bail!(
                Check,
                "{} failed its self-test: it disagrees with the CPU on \"{}\"; use `device = cpu`",
                gpu.adapter,
                case.name
            );
        }
    }
    Ok(())
}

//! What the unit tests share.

pub mod shaders;
pub mod wires;

use crate::{
    Game, Problem, Variant,
    engine::{
        Solution, reference,
        watch::{Observer, Unobserved},
    },
    gpu::{self, Gpu, Limits},
};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use std::sync::{LazyLock, Mutex};

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1597), failure_persistence: None, ..Config::default() }
}

/// Within some of the adapter's limits. Fails, and never skips, if there is no adapter.
pub fn open_gpu(within: impl FnOnce(Limits) -> Limits) -> Gpu {
    let adapter =
        gpu::choose(None, 0).expect("the tests need an adapter; scripts/test.sh installs one");
    let limits = within(adapter.limits());
    Gpu::open_within(adapter, limits).unwrap()
}

/// Shared, so that each shader is compiled once.
pub static GPU: LazyLock<Gpu> = LazyLock::new(|| open_gpu(|limits| limits));

pub fn problem(c: u32, k: u32, variant: Variant, n: u64) -> Problem {
    Problem::new(Game::new(c, k).unwrap(), variant, n).unwrap()
}

pub fn by_reference(problem: &Problem) -> Solution {
    reference::solution(problem, &reference::label(problem, u64::MAX, &Unobserved).unwrap())
}

/// Games of up to about `positions`, with shifts below, at and beyond a word.
pub fn dense_problems(positions: f64) -> impl Strategy<Value = Problem> {
    let c = prop_oneof![4 => Just(1), 3 => 2..9u32, 2 => 30..34u32, 1 => 63..70u32];
    let variant = prop_oneof![Just(Variant::Standard), Just(Variant::Reversed)];
    (c, 1..5u32, variant, 0.0..1.0f64).prop_map(move |(c, k, variant, share)| {
        let fits =
            |rules: &crate::game::Rules| crate::game::count::positions_at_least(rules) <= positions;
        let largest =
            crate::engine::refusal::largest_n(&problem(c, k, variant, 250_000).rules, fits)
                .unwrap();
        problem(c, k, variant, 1 + (largest as f64 * share.sqrt()) as u64)
    })
}

/// Keeps the notes and warnings.
#[derive(Default)]
pub struct Transcript(Mutex<String>);

impl Transcript {
    pub fn take(&self) -> String {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

impl Observer for Transcript {
    fn note(&self, message: &str) {
        *self.0.lock().unwrap() += &format!("{message}\n");
    }

    fn warn(&self, message: &str) {
        self.note(message);
    }
}

//! What the unit tests share.

use crate::{
    Game, Problem, Variant,
    engine::{Solution, reference, watch::Unobserved},
    gpu::{self, Gpu},
};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use std::sync::LazyLock;

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1597), failure_persistence: None, ..Config::default() }
}

/// Fails, and never skips, if there is no adapter.
pub fn open_gpu(binding: u64) -> Gpu {
    let adapter =
        gpu::choose(None, 0).expect("the tests need an adapter; scripts/test.sh installs one");
    Gpu::open_with_binding(adapter, binding).unwrap()
}

/// Shared, so that each shader is compiled once.
pub static GPU: LazyLock<Gpu> = LazyLock::new(|| open_gpu(128 << 20));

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

#[test]
fn every_shader_translates_for_every_backend() {
    use crate::engine::{dense::gpu as dense, frontier::gpu as frontier};
    use naga::{back, valid};
    let shaders = [
        &dense::LOCATE,
        &dense::GATHER,
        &dense::GATHER_ACROSS,
        &dense::SWEEP,
        &frontier::EXPAND,
        &frontier::LABEL,
        &frontier::SETTLE,
    ];
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        assert!(
            shaders.iter().any(|shader| shader.source.contains(&text)),
            "a file is in no shader"
        );
    }
    for shader in shaders {
        let module = naga::front::wgsl::parse_str(shader.source).unwrap();
        // No optional capability may be needed.
        let info =
            valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::empty())
                .validate(&module)
                .unwrap();
        assert!(
            !back::spv::write_vec(&module, &info, &Default::default(), None).unwrap().is_empty()
        );
        let options = back::msl::Options { lang_version: (2, 0), ..Default::default() };
        let (_, msl) =
            back::msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(msl.entry_point_names.iter().all(Result::is_ok), "{}", shader.name);
        let (mut text, options, pipeline) = (String::new(), Default::default(), Default::default());
        let hlsl = back::hlsl::Writer::new(&mut text, &options, &pipeline)
            .write(&module, &info, None)
            .unwrap();
        assert!(hlsl.entry_point_names.iter().all(Result::is_ok), "{}", shader.name);
    }
}

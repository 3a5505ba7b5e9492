//! Criterion benchmarks: each kernel, on a game in which it does nearly all the work.

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use zeckgame::{Device, Engine, Game, Options, Problem, Result, Solver, Variant};

type Work = fn(&Solver, &Problem) -> Result<()>;

fn kernels(criterion: &mut Criterion) {
    use {Device::*, Engine::*, Variant::*};
    let solve: Work = |solver, problem| solver.solve(problem).map(drop);
    let teams: Work = |solver, problem| solver.teams(problem, &["AAAABB".parse()?]).map(drop);
    let layers: Work = |solver, problem| solver.layers(problem).map(drop);
    let mut group = criterion.benchmark_group("kernels");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for (name, engine, device, (c, k), variant, n, work) in [
        ("dense lanes", Dense, Cpu, (1, 1), Standard, 400, solve),
        ("dense lanes, reversed", Dense, Cpu, (1, 1), Reversed, 400, solve),
        ("dense lanes, Tribonacci", Dense, Cpu, (1, 2), Standard, 640, solve),
        ("dense rows", Dense, Cpu, (10, 1), Standard, 100_000, solve),
        ("dense planes, teams", Dense, Cpu, (1, 1), Standard, 250, teams),
        ("dense census, depths", Dense, Cpu, (1, 1), Standard, 250, layers),
        ("dense shaders", Dense, Gpu, (1, 1), Standard, 250, solve),
        ("frontier threads", Frontier, Cpu, (1, 1), Standard, 150, solve),
        ("frontier shaders", Frontier, Gpu, (1, 1), Standard, 120, solve),
    ] {
        let mut options = Options::default();
        options.engine = engine;
        options.device = device;

        let solver = Solver::new(options).unwrap();
        let problem = Problem::new(Game::new(c, k).unwrap(), variant, n).unwrap();
        match solver.solve(&problem) {
            Ok(solution) => {
                group.throughput(Throughput::Elements(solution.states));
                group.bench_function(name, |bencher| {
                    bencher.iter(|| work(&solver, &problem).unwrap())
                });
            }
            Err(error) => eprintln!("{name} was not run: {error}"),
        }
    }
}

criterion_group!(benches, kernels);
criterion_main!(benches);

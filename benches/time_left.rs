//! Holds the time left against the truth, for each kind of job. The target is 0.7 to 1.3 times the truth,
//! from 20 to 80 % of a run. Arguments pick the jobs whose names contain one of them.

use std::{
    ops::{ControlFlow, RangeInclusive},
    path::PathBuf,
    sync::{Arc, Mutex},
    time::Instant,
};
use zeckgame::{
    Device, Event, Job, Options, Problem, Problems, Result, Simulation, Solver, Table, Variant,
};

const TARGET: RangeInclusive<f64> = 0.7..=1.3;
const TENTHS: RangeInclusive<u32> = 2..=8;
/// A machine that changes its pace in mid-run fools any forecast, so each ratio is the median of so many runs.
const RUNS: usize = 5;

type Work = fn(&Solver) -> Result<()>;

fn game(name: &str, n: u64) -> Result<Problem> {
    Problem::new(name.parse()?, Variant::Standard, n)
}

fn fibonacci(variant: Variant, n: u64) -> Result<Problem> {
    Problem::new("fibonacci".parse()?, variant, n)
}

fn range(solver: &Solver, name: &str, variant: Variant, numbers: &str) -> Result<()> {
    solver
        .run(&Job::winners(Problems::new(name.parse()?, variant, numbers.parse()?)?), |_, _| Ok(()))
}

/// It is deleted after each run.
fn table_path() -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("time-left.bin")
}

fn save(solver: &Solver, n: u64) -> Result<()> {
    let mut job = Job::winners(game("fibonacci", n)?);
    job.save = Some(table_path());
    job.force = true;
    solver.run(&job, |_, _| Ok(()))
}

/// Making the table takes little of the time.
fn verify(solver: &Solver) -> Result<()> {
    save(&Solver::new(on_cpu())?, 320)?;
    solver.verify(&Table::open(table_path())?, None).map(drop)
}

fn on_cpu() -> Options {
    let mut options = Options::default();
    options.device = Device::Cpu;
    options
}

const JOBS: [(&str, Work); 21] = [
    ("solve", |it| it.solve(&game("fibonacci", 680)?).map(drop)),
    ("solve reversed", |it| it.solve(&fibonacci(Variant::Reversed, 660)?).map(drop)),
    ("solve range", |it| range(it, "fibonacci", Variant::Standard, "1..420")),
    ("solve and save", |it| save(it, 560)),
    ("solve teams", |it| it.teams(&game("fibonacci", 540)?, &["AAAABB".parse()?]).map(drop)),
    ("solve quilt", |it| it.solve(&game("quilt", 140)?).map(drop)),
    ("solve quilt range", |it| range(it, "quilt", Variant::Standard, "1..110")),
    ("solve black hole", |it| it.solve(&game("black-hole:6", 440)?).map(drop)),
    ("solve bergman", |it| it.solve(&game("bergman", 20)?).map(drop)),
    ("solve accelerated", |it| it.solve(&fibonacci(Variant::Accelerated, 230)?).map(drop)),
    ("solve ordered", |it| it.solve(&game("ordered", 36)?).map(drop)),
    ("solve ordered range", |it| range(it, "ordered", Variant::Standard, "1..35")),
    ("layers ordered", |it| it.layers_by_pieces(&game("ordered", 36)?).map(drop)),
    ("layers", |it| it.layers(&game("fibonacci", 580)?).map(drop)),
    ("layers pieces", |it| it.layers_by_pieces(&game("fibonacci", 580)?).map(drop)),
    ("layers quilt", |it| it.layers(&game("quilt", 115)?).map(drop)),
    ("layers grundy", |it| it.layers_by_grundy(&game("fibonacci", 420)?).map(drop)),
    ("lengths", |it| it.lengths(&game("fibonacci", 120)?).map(drop)),
    ("lengths extremes", |it| it.extremes(&game("fibonacci", 430)?).map(drop)),
    ("simulate", |it| it.simulate(&game("fibonacci", 10_000)?, &Simulation::new(20_000)).map(drop)),
    ("verify", verify),
];

/// At each tenth from 20 to 80 %, the time left that was last shown, over the true one.
fn ratios(work: Work) -> Result<Vec<Option<f64>>> {
    let shown = Arc::new(Mutex::new(Vec::new()));
    let heard = shown.clone();
    let began = Instant::now();

    let solver = Solver::new(on_cpu())?.with_callback(move |event| {
        if let Event::Progress(progress) = event {
            let left = progress.list.or(progress.problem).and_then(|share| share.time_left());
            heard.lock().unwrap().push((began.elapsed(), left));
        }
        ControlFlow::Continue(())
    });
    work(&solver)?;

    let all = began.elapsed();
    drop(std::fs::remove_file(table_path()));

    let shown = shown.lock().unwrap();
    let at = |tenth: u32| {
        let &(time, left) = shown.iter().rfind(|(time, _)| *time <= all * tenth / 10)?;
        Some(left?.div_duration_f64(all - time))
    };
    Ok(TENTHS.map(at).collect())
}

/// No time counts as less than any.
fn median_ratios(work: Work) -> Result<Vec<Option<f64>>> {
    let runs = (0..RUNS).map(|_| ratios(work)).collect::<Result<Vec<_>>>()?;
    let median = |nth: usize| {
        let mut all: Vec<Option<f64>> = runs.iter().map(|run| run[nth]).collect();
        all.sort_by(|a, b| a.partial_cmp(b).expect("no ratio is NaN"));
        all[RUNS / 2]
    };
    Ok((0..TENTHS.count()).map(median).collect())
}

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    for (name, work) in JOBS {
        if wanted.is_empty() || wanted.iter().any(|word| name.contains(word)) {
            let ratios = median_ratios(work)?;
            let shown: Vec<&f64> = ratios.iter().flatten().collect();
            let verdict = if shown.is_empty() || shown.iter().any(|ratio| !TARGET.contains(ratio)) {
                "MISSED"
            } else if shown.len() < ratios.len() {
                // A two-sided game has a count and no bar while it is explored.
                "met where a time is shown"
            } else {
                "met"
            };
            let cell =
                |ratio: &Option<f64>| ratio.map_or("     -".into(), |ratio| format!("{ratio:6.2}"));
            let cells: String = ratios.iter().map(cell).collect();
            println!("{name:20}{cells}  {verdict}");
        }
    }
    Ok(())
}

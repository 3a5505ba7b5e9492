//! `bench`: every solver on this machine, side by side.
//!
//! All solvers first run one small n. Each then climbs to the largest n that it can do in the time
//! limit, because a size that suits the slowest says nothing about the fastest.

mod heat;
mod rehearse;
mod standings;

pub use heat::{Heat, LAUNCHER};

use super::{
    args::{GameArgs, Output, Plot, seconds},
    session::Session,
};
use crate::{Device, Error, Numbers, Options, Problem, Result, error::bail, hardware, plot};
use clap::Args;
use heat::{Racer, Setup, Time};
use itertools::Itertools;
use standings::{Standing, Standings};
use std::time::Duration;

/// The positions in the n that every solver runs.
const COMMON: f64 = 1e5;
/// By how much the positions may grow from one rung to the next.
const RUNG: f64 = 30.0;
/// `{n}` for the help. clap would make a line break of it, but for the invisible escape inside.
const SHOWN_N: &str = "{\x1b[0mn}";

/// Time every solver on this machine, and check that they agree
#[derive(Args)]
#[command(after_help = format!("Examples:
  zeckgame bench
  zeckgame bench 1000 --time-limit 20 --format json > my-gpu.json
  zeckgame bench 300 --external './my-solver {SHOWN_N}' --plot bench.svg
  zeckgame bench 1000 --rehearse"))]
pub struct Bench {
    /// The n to aim for; a solver that would be too slow stops at a smaller one
    #[arg(default_value = "600", value_parser = Numbers::parse_one, allow_negative_numbers = true)]
    n: u64,
    /// About the longest that one run should take
    #[arg(long, value_name = "SECONDS", default_value = "4", value_parser = seconds)]
    time_limit: Duration,
    /// The runs behind each median
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    #[arg(long, value_name = "COMMAND", help = format!(
        "Also time this shell command, with {SHOWN_N} replaced; a fingerprint that it prints is checked"
    ))]
    external: Vec<String>,
    /// Only plan and encode a GPU run, and count the bytes that its kernels would move
    #[arg(long, conflicts_with_all = ["external", "plot"])]
    rehearse: bool,
    /// Only this device's solvers, beside the reference; auto means all
    #[arg(long, value_enum, default_value_t, hide_possible_values = true)]
    device: Device,
    /// Only these GPUs, one at a time: indices in `devices` or parts of names
    #[arg(long, value_name = "INDEX|NAME")]
    adapter: Option<String>,
    /// The most CPU threads; the fastest engine runs on each lower power of two as well [default: all cores]
    #[arg(long)]
    threads: Option<usize>,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    plot: Plot,
}

enum Contender {
    /// With a problem of the game.
    Ours(Setup, Problem),
    /// A shell command.
    External(String),
}

/// A solver on a device.
struct Entrant {
    solver: Contender,
    device: String,
    /// Bytes a second.
    bandwidth: Option<f64>,
}

impl Entrant {
    fn name(&self) -> String {
        match &self.solver {
            Contender::Ours(setup, _) => setup.method.name(),
            Contender::External(command) => command.clone(),
        }
    }

    fn time(&self, n: u64) -> Result<Time> {
        match &self.solver {
            Contender::Ours(setup, problem) => setup.spawn(problem, n),
            Contender::External(command) => heat::external(command, n),
        }
    }
}

impl Bench {
    pub fn run(self, session: &Session) -> Result<()> {
        let subject = self.rules.words().read()?;
        let goal = subject.usual(self.n)?;
        if goal.game().is_two_sided() {
            bail!(
                Input,
                "bench sizes its runs by their positions, which in a two-sided game are known only after solving"
            );
        }
        if self.rehearse {
            return rehearse::run(&self, session, &goal);
        }

        self.plot.prepare(session, &subject.game_title())?;
        if let Some(command) = self.external.iter().find(|command| !command.contains("{n}")) {
            bail!(Input, "the command {command:?} has no {{n}} to replace");
        }

        session.console.say(&subject.describe(&format!("n up to {}", self.n)));
        let entrants = self.entrants(session, &goal)?;
        let mut table = Standings::open(&self, &subject, session, &entrants)?;
        let common = rung(&goal, COMMON);
        let mut latest = Vec::new();
        for entrant in &entrants {
            latest.push(table.add(entrant, common, self.median(entrant, common, None)?)?);
        }

        for (entrant, latest) in entrants.iter().zip(&mut latest) {
            if let Some((n, timing)) =
                self.climb(session, entrant, &goal, common, latest.seconds)?
            {
                *latest = table.add(entrant, n, self.median(entrant, n, Some(timing))?)?;
            }
        }

        let bar = |(entrant, last): (&Entrant, &Standing)| {
            (format!("{}, {}, n = {}", entrant.name(), entrant.device, last.n), last.rate)
        };
        self.plot.write(|figure| {
            plot::rates(
                &subject.game_title(),
                &entrants.iter().zip(&latest).map(bar).collect_vec(),
                figure,
            )
        })
    }

    fn entrants(&self, session: &Session, goal: &Problem) -> Result<Vec<Entrant>> {
        let entrant = |setup: Setup, device: String, bandwidth| {
            let able = setup.method.engine().obstacle(goal).is_none();
            let solver = Contender::Ours(setup, goal.clone());
            able.then_some(Entrant { solver, device, bandwidth: Some(bandwidth) })
        };
        let solver_of = |threads| session.solver(Options { threads, ..Options::default() });
        let on_gpu = |adapter| session.solver(Options { adapter, ..Options::default() });
        let on_cpu = |threads: usize, methods: &[Racer]| {
            let bandwidth = hardware::cpu_bandwidth(&solver_of(Some(threads))?);
            let device = format!("CPU, {threads} thread{}", if threads == 1 { "" } else { "s" });
            let setups = methods.iter().map(|&method| Setup {
                method,
                adapter: None,
                threads: Some(threads),
            });
            Ok::<_, Error>(
                setups.filter_map(|setup| entrant(setup, device.clone(), bandwidth)).collect_vec(),
            )
        };

        let all = hardware::threads(&solver_of(self.threads)?);
        let mut entrants = Vec::new();
        if self.device == Device::Gpu {
            entrants.extend(on_cpu(1, &[Racer::Reference])?);
        } else {
            entrants.extend(on_cpu(1, &[Racer::Reference, Racer::Ranked])?);
            entrants.extend(on_cpu(all, &[Racer::Frontier, Racer::Dense, Racer::Ordered])?);
            // The fastest engine runs on fewer threads too, to show what the others give.
            for threads in (0..all.next_power_of_two().ilog2()).rev().map(|bits| 1 << bits) {
                entrants.extend(on_cpu(threads, &[Racer::Dense, Racer::Ordered])?);
            }
        }

        if self.device != Device::Cpu {
            let wanted = self.device == Device::Gpu || self.adapter.is_some();
            let chosen =
                wanted.then(|| hardware::chosen(&on_gpu(self.adapter.clone())?)).transpose()?;
            let open = || hardware::adapters().into_iter().filter(|one| !one.is_barred).collect();
            for adapter in chosen.filter(|_| self.adapter.is_some()).unwrap_or_else(open) {
                let bandwidth = hardware::gpu_bandwidth(&on_gpu(Some(adapter.index.to_string()))?)?;
                for method in [Racer::Frontier, Racer::Dense, Racer::Ordered] {
                    let setup =
                        Setup { method, adapter: Some(adapter.index), threads: self.threads };
                    entrants.extend(entrant(setup, adapter.to_string(), bandwidth));
                }
            }
        }

        entrants.extend(self.external.iter().map(|command| Entrant {
            solver: Contender::External(command.clone()),
            device: "external".into(),
            bandwidth: None,
        }));
        Ok(entrants)
    }

    fn median(&self, entrant: &Entrant, n: u64, first: Option<Time>) -> Result<Time> {
        let more = std::iter::repeat_with(|| entrant.time(n));
        let mut runs: Vec<Time> =
            first.map(Ok).into_iter().chain(more).take(self.runs.into()).try_collect()?;
        if !runs.iter().map(|run| &run.fingerprint).all_equal() {
            bail!(
                Check,
                "{} gave different fingerprints for n = {n} from run to run",
                entrant.name()
            );
        }
        runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        Ok(runs.swap_remove(runs.len() / 2))
    }

    /// The largest n above `n` that the entrant does in time, with one run of it.
    fn climb(
        &self,
        session: &Session,
        entrant: &Entrant,
        goal: &Problem,
        mut n: u64,
        mut seconds: f64,
    ) -> Result<Option<(u64, Time)>> {
        let mut reached = None;
        loop {
            let positions = Problem::new(goal.game(), goal.variant(), n)?.positions_at_least();
            let growth = (self.time_limit.as_secs_f64() / seconds).min(RUNG);
            let next = rung(goal, positions * growth);
            if next <= n || growth < 2.0 && next < goal.n() {
                return Ok(reached);
            }

            let timing = match entrant.time(next) {
                Err(Error::TooLarge(refusal)) => {
                    session.console.say(&refusal);
                    return Ok(reached);
                }
                timing => timing?,
            };

            n = next;
            seconds = timing.seconds;
            reached = Some((next, timing));
        }
    }
}

/// The goal, or else a round n with at most about this many positions.
fn rung(goal: &Problem, positions: f64) -> u64 {
    match goal.largest_n_within(positions).unwrap_or(1) {
        n if n == goal.n() => n,
        n => n - n % 10u64.pow(n.ilog10().saturating_sub(1)),
    }
}

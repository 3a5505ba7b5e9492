//! Picks the engine, and has what else must be known of each.

use super::{
    Device, Engine, Options, Question, Router,
    holding::{Holding, Stored},
    needs::{Fast, Needs, not_dense, usual_to_sweep},
};
use crate::{
    engine::dense::{cpu, plan::Plan},
    error::{Error, Result, bail},
    game::Problem,
};

/// A huge c can make a game this small of an n that is past the dense engine's limits.
const SPARSE: f64 = 1e9;

impl Engine {
    /// Why this engine cannot say who wins a problem, however much memory it has, if it cannot.
    pub fn obstacle(self, problem: &Problem) -> Option<String> {
        if let Err(fault) = problem.check() {
            return Some(fault.to_string());
        }
        let what = match (self, problem.game().is_ordered()) {
            (Self::Auto | Self::Reference, _) | (Self::Frontier, false) => None,
            (Self::Dense, false) if usual_to_sweep(problem).is_some() => None,
            (Self::Dense | Self::Frontier, true) | (Self::Dense, false) => not_dense(problem),
            (Self::Ordered, false) => Some("any game but the ordered one".into()),
            (Self::Ordered, true) if problem.has_usual_start() => None,
            (Self::Ordered, true) => Some("another start than the usual one".into()),
        };
        what.map(|what| format!("it cannot do {what}"))
    }

    /// What lets it solve a problem to which it has no [obstacle](Self::obstacle).
    pub(crate) fn ground(self, problem: &Problem) -> String {
        let game = problem.game();
        let reach = match (game.is_known_for_every_n(), game.is_two_sided()) {
            (true, _) => String::new(),
            (false, true) => ", within the indices that the program takes".into(),
            (false, false) => format!(", up to n = {}", game.max_total()),
        };
        match self {
            Self::Dense => {
                "play reaches every partition of n, and each move makes a larger term".into()
            }
            Self::Auto | Self::Frontier => {
                format!("no mix of moves returns to where it began{reach}")
            }
            Self::Reference => "for small n".into(),
            Self::Ordered => "play reaches every list".into(),
        }
    }

    /// Those that are worth a word for this problem's game.
    pub(crate) fn all_for(problem: &Problem) -> impl Iterator<Item = Self> {
        let is_ordered = problem.game().is_ordered();
        Self::ALL.into_iter().filter(move |&engine| is_ordered || engine != Self::Ordered)
    }

    pub(crate) fn describe_cpu(self, threads: usize) -> String {
        let threads = match threads {
            1 => "1 thread".into(),
            several => format!("{several} threads"),
        };
        match self {
            Self::Reference => "CPU (1 thread)".into(),
            Self::Dense => format!("CPU ({threads}, {})", cpu::instructions()),
            Self::Auto | Self::Frontier | Self::Ordered => format!("CPU ({threads})"),
        }
    }

    /// The time of a game, in any unit. Small games have short rows and thin levels, so each of their positions costs more.
    pub(crate) fn time_for(self, positions: f64) -> f64 {
        let overhead = match self {
            Self::Dense => 2500.0,
            Self::Frontier => 60.0,
            Self::Auto | Self::Ordered | Self::Reference => 0.0,
        };
        positions + overhead * positions.powf(0.7)
    }

    /// Whether it keeps one bit for a position, and so labels all that the usual start reaches.
    pub(crate) fn keeps_bits(self) -> bool {
        matches!(self, Self::Dense | Self::Ordered)
    }
}

impl Holding {
    pub fn engine(self) -> Engine {
        match self {
            Self::Positions(Stored::Reference) => Engine::Reference,
            Self::Positions(Stored::Label | Stored::ByPlace(_)) => Engine::Ordered,
            Self::Positions(Stored::Keys { .. }) => Engine::Frontier,
            Self::Window(_)
            | Self::Labels
            | Self::Cells(_)
            | Self::AllCells(_)
            | Self::LabelsAndCells(_) => Engine::Dense,
        }
    }
}

pub fn needs_dense(problem: &Problem, what: &str) -> Error {
    let reason = not_dense(problem).map(|what| format!(", which cannot do {what}"));
    Error::Input(format!("{what} needs the dense engine{}", reason.unwrap_or_default()))
}

impl Router {
    /// The same machine, for work that must find out which positions play reaches.
    pub fn storing_positions(&self) -> Self {
        self.with(Engine::Frontier, self.options.device)
    }

    /// The same machine, for a measurement of the dense engine.
    pub fn sweeping_on(&self, device: Device) -> Self {
        self.with(Engine::Dense, device)
    }

    /// Whether the options leave a job to the dense engine's methods.
    pub fn may_sweep(&self) -> bool {
        matches!(self.options.engine, Engine::Auto | Engine::Dense)
    }

    fn with(&self, engine: Engine, device: Device) -> Self {
        Self { options: Options { engine, device, ..self.options.clone() }, ..self.clone() }
    }

    /// Its threads, as they sweep.
    pub fn describe_cpu(&self) -> String {
        Engine::Dense.describe_cpu(self.threads())
    }

    /// The engine that a route would take. This opens no device, and plans nothing.
    pub fn engine(&self, problem: &Problem, question: &Question) -> Result<Engine> {
        let needs = question.needs(problem, self.options.insists_on_gpu())?;
        self.holding(problem, &needs).map(Holding::engine)
    }

    /// Whether that engine is one of the quick ones, which keep no keys.
    pub fn needs_no_keys(&self, problem: &Problem, question: &Question) -> bool {
        self.engine(problem, question).is_ok_and(Engine::keeps_bits)
    }

    /// What the job will hold, and thereby which engine takes it.
    pub(super) fn holding(&self, problem: &Problem, needs: &Needs) -> Result<Holding> {
        if problem.game().is_ordered() {
            return self.holding_of_lists(needs);
        }

        // Only a job that insists on a GPU takes the frontier engine there.
        let on_gpu = self.options.insists_on_gpu();
        let frontier = Holding::Positions(Stored::Keys { on_gpu, load: needs.load });

        Ok(match (self.options.engine, &needs.fast) {
            (Engine::Ordered, _) => bail!(Input, "the ordered engine is only for `game = ordered`"),
            (Engine::Dense | Engine::Reference, Fast::NeverFinds(what)) => {
                bail!(Input, "only the frontier engine finds {what}")
            }
            (Engine::Dense, Fast::Obstacle(obstacle)) => {
                bail!(Input, "the dense engine {obstacle}; use `engine = frontier`")
            }
            (Engine::Reference, _) if !needs.has_reference => bail!(
                Input,
                "the reference solver only does `solve` for two players; use `engine = frontier`"
            ),

            (Engine::Reference, _) => Holding::Positions(Stored::Reference),
            (Engine::Dense, &Fast::Holds(holding)) => holding,
            (Engine::Auto, &Fast::Holds(holding)) if !is_sparse(problem) => holding,
            (Engine::Auto | Engine::Frontier, _)
            | (Engine::Dense, Fast::Outrun | Fast::OnlyOnCpu(_)) => frontier,
        })
    }

    fn holding_of_lists(&self, needs: &Needs) -> Result<Holding> {
        let engine = self.options.engine;
        let must_be_fast = engine == Engine::Ordered || self.options.insists_on_gpu();
        match (engine, &needs.fast) {
            (Engine::Dense | Engine::Frontier, _) => {
                bail!(Input, "the {engine} engine cannot do lists; leave out `engine`")
            }
            (Engine::Auto | Engine::Ordered, &Fast::Holds(holding)) => Ok(holding),
            (_, Fast::OnlyOnCpu(what)) => {
                bail!(
                    Input,
                    "of lists, only the CPU finds {what}; leave out `device` and `adapter`"
                )
            }
            (_, Fast::Obstacle(obstacle)) if must_be_fast => bail!(
                Input,
                "the ordered engine {obstacle}; use `engine = reference`, which runs on the CPU"
            ),
            _ => Ok(Holding::Positions(Stored::Reference)),
        }
    }
}

fn is_sparse(problem: &Problem) -> bool {
    Plan::check_limits(&problem.rules).is_err() && problem.positions_at_least() < SPARSE
}

//! `estimate`: size, memory and time, without solving.

use super::{
    args::{GameArgs, Machine, Output, Teams, note_other_reading},
    session::Session,
};
use crate::{
    Bytes, Engine, Estimate as Size, Home, LayersBy, Numbers, Options, Question, RankEstimate,
    Rate, Result, Solver,
    cli::table::{
        report::Format,
        row::{Cell, Column, Kind, Row},
    },
    error::bail,
};
use clap::Args;

/// Say what a job would take, here or on another machine, and whether it fits
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame estimate 600..1500:100
  zeckgame estimate 1200 --memory 8G --scratch /var/tmp
  zeckgame estimate --largest --gpu-memory 43G --memory 64G --rate 2e11
  zeckgame estimate 1000 --layers depth
  zeckgame estimate 2000 --ranks 64")]
pub struct Estimate {
    /// A number, a range (3..200, 10..500:10) or a list of those (16,30..32)
    #[arg(required_unless_present = "largest", allow_negative_numbers = true)]
    n: Option<Numbers>,
    /// The largest n that fits, in place of N
    #[arg(long, conflicts_with_all = ["n", "ranks"])]
    largest: bool,
    /// A row for each of this many MPI ranks: its memory, and all the bytes that it sends
    #[arg(long, conflicts_with = "teams", value_parser = clap::value_parser!(u16).range(1..=4096))]
    ranks: Option<u16>,
    /// For `layers` by this, in place of `solve`
    #[arg(long, value_name = "BY", conflicts_with_all = ["ranks", "teams"])]
    layers: Option<LayersBy>,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    teams: Teams,
    #[command(flatten)]
    machine: Machine,
    /// The room for --scratch [default: what is free here]
    #[arg(long, value_name = "SIZE", help_heading = "Machine")]
    disk: Option<Bytes>,
    /// Positions a second, such as 2e10 or 20G [default: from a short measurement here]
    #[arg(long, conflicts_with = "ranks", help_heading = "Machine")]
    rate: Option<Rate>,
    #[command(flatten)]
    output: Output,
}

const ENGINES: [Engine; 4] = [Engine::Dense, Engine::Frontier, Engine::Reference, Engine::Ordered];
const HOMES: [Home; 6] =
    [Home::Host, Home::Scratch, Home::Gpu, Home::HostToGpu, Home::ScratchToGpu, Home::TooLarge];

impl Estimate {
    pub fn run(self, session: &Session) -> Result<()> {
        let solver = session.solver(Options { disk: self.disk, ..self.machine.options() })?;
        let teams = self.teams.seatings()?.map(Question::Teams);
        let question = self.layers.map(Question::from).or(teams).unwrap_or(Question::Winner);
        self.output.open(session, &self.columns(), self.ranks.is_none().then_some("n"))?;
        if self.disk.is_some() && self.machine.scratch.is_none() {
            session.console.say("note: a job spills only with --scratch, so --disk is not used");
        }

        let numbers = match &self.n {
            Some(numbers) => numbers.clone(),
            None => self.largest_n(&solver, &question)?,
        };
        self.rules.echo(session, &format!("n = {numbers}"));
        note_other_reading(session, &numbers);

        // The largest n is refused before the first row, and sets the rate and the columns' widths.
        let largest = self.rules.problem(numbers.largest())?;
        let (rate, last_rows) = match self.ranks {
            Some(_) => (None, self.rows(&solver, &question, largest.n(), None)?),
            None => {
                let size = solver.estimate(&largest, &question)?;
                let measure = || solver.rate(&largest, &question, &size);
                let rate = self.rate.map_or_else(measure, |rate| Ok(Some(rate)))?;
                (rate, self.with_spelled_states(vec![whole(largest.n(), size, rate)]))
            }
        };

        session.make_room(&last_rows)?;
        for n in numbers.iter() {
            if n == largest.n() {
                session.rows(&last_rows)?;
            } else {
                session.rows(&self.rows(&solver, &question, n, rate)?)?;
            }
        }
        Ok(())
    }

    fn largest_n(&self, solver: &Solver, question: &Question) -> Result<Numbers> {
        match solver.largest(&self.rules.game(), self.rules.variant(), question)? {
            Some(problem) => problem.n().to_string().parse(),
            None => bail!(TooLarge, "no n fits a budget of {}", solver.memory()),
        }
    }

    /// Most readers of JSON round a number above 2^53.
    fn spells_states(&self) -> bool {
        self.output.format == Format::Json
    }

    fn columns(&self) -> Vec<Column> {
        let mut columns = ["n", "states", "bytes"].map(Column::whole).to_vec();
        columns.push(Column::text("size"));
        match self.ranks {
            Some(_) => columns.extend(["rank", "rank_states", "sent"].map(Column::whole)),
            None => columns.extend([
                Column::new("engine", Kind::one_of(ENGINES)),
                Column::new("window", Kind::one_of(HOMES)),
                Column::new("fits", Kind::one_of(["yes", "no"])),
                Column::whole("scratch_bytes"),
                Column::whole("checkpoint_bytes"),
                Column::whole("table_bytes"),
                Column::real("seconds"),
            ]),
        }

        if self.spells_states() {
            columns.push(Column::whole("states_exact"));
        }
        columns
    }

    fn rows(
        &self,
        solver: &Solver,
        question: &Question,
        n: u64,
        rate: Option<Rate>,
    ) -> Result<Vec<Row>> {
        let problem = self.rules.problem(n)?;
        Ok(self.with_spelled_states(match self.ranks {
            Some(ranks) => by_rank(n, &solver.estimate_ranks(&problem, ranks.into())?),
            None => vec![whole(n, solver.estimate(&problem, question)?, rate)],
        }))
    }

    fn with_spelled_states(&self, mut rows: Vec<Row>) -> Vec<Row> {
        if self.spells_states() {
            for row in &mut rows {
                row.push(Cell::text(row[1].plain()));
            }
        }
        rows
    }
}

fn whole(n: u64, estimate: Size, rate: Option<Rate>) -> Row {
    let Size { states, engine, bytes, home, .. } = estimate;
    vec![
        n.into(),
        Cell::number(states),
        Cell::number(bytes),
        Cell::text(estimate.size()),
        Cell::text(engine),
        Cell::text(home),
        Cell::text(if estimate.fits() { "yes" } else { "no" }),
        estimate.scratch_bytes.into(),
        estimate.checkpoint_bytes.into(),
        estimate.table_bytes.into(),
        rate.map(|rate| Cell::real(rate.seconds(&estimate), 2)).into(),
    ]
}

fn by_rank(n: u64, shares: &[RankEstimate]) -> Vec<Row> {
    let all: u64 = shares.iter().map(|share| share.states).sum();
    let row = |(rank, &RankEstimate { states, bytes, sent }): (u64, _)| {
        let size = Cell::text(Bytes(bytes));
        vec![n.into(), all.into(), bytes.into(), size, rank.into(), states.into(), sent.into()]
    };
    (0..).zip(shares).map(row).collect()
}

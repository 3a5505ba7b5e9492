//! `estimate`: size and memory, without solving.

use super::{
    args::{GameArgs, Machine, Output, Teams, note_other_reading},
    session::Session,
};
use crate::{
    Bytes, Engine, Estimate as Size, Home, LayersBy, Numbers, Question, RankEstimate, Result,
    Solver,
    cli::table::{
        report::Format,
        row::{Cell, Column, Kind, Row},
    },
};
use clap::Args;

/// Count the positions and the memory, and say where the labels would live
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame estimate 600..1500:100
  zeckgame estimate 1200 --memory 8G --scratch /var/tmp
  zeckgame estimate 1000 --layers depth
  zeckgame estimate 2000 --ranks 64")]
pub struct Estimate {
    /// A number, a range (3..200, 10..500:10) or a list of those (16,30..32)
    #[arg(allow_negative_numbers = true)]
    n: Numbers,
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
    #[command(flatten)]
    output: Output,
}

const ENGINES: [Engine; 3] = [Engine::Dense, Engine::Frontier, Engine::Reference];
const HOMES: [Home; 6] =
    [Home::Host, Home::Scratch, Home::Gpu, Home::HostToGpu, Home::ScratchToGpu, Home::TooLarge];

impl Estimate {
    pub fn run(self, session: &Session) -> Result<()> {
        let solver = session.solver(self.machine.options())?;
        let teams = self.teams.seatings()?.map(Question::Teams);
        let question = self.layers.map(Question::from).or(teams).unwrap_or(Question::Winner);

        self.output.open(session, &self.columns(), self.ranks.is_none().then_some("n"))?;
        self.rules.echo(session, &format!("n = {}", self.n));
        note_other_reading(session, &self.n);

        // The largest n is refused before the first row, and sets the columns' widths.
        let largest = self.rows(&solver, &question, self.n.largest())?;
        session.make_room(&largest)?;
        for n in self.n.iter() {
            if n == self.n.largest() {
                session.rows(&largest)?;
            } else {
                session.rows(&self.rows(&solver, &question, n)?)?;
            }
        }
        Ok(())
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
            ]),
        }

        if self.spells_states() {
            columns.push(Column::whole("states_exact"));
        }
        columns
    }

    fn rows(&self, solver: &Solver, question: &Question, n: u64) -> Result<Vec<Row>> {
        let problem = self.rules.problem(n)?;
        let mut rows = match self.ranks {
            Some(ranks) => by_rank(n, &solver.estimate_ranks(&problem, ranks.into())?),
            None => vec![whole(n, solver.estimate(&problem, question)?)],
        };
        if self.spells_states() {
            for row in &mut rows {
                row.push(Cell::text(row[1].plain()));
            }
        }
        Ok(rows)
    }
}

fn whole(n: u64, Size { states, engine, bytes, is_lower_bound, home }: Size) -> Row {
    let size = Bytes(bytes.try_into().unwrap_or(u64::MAX));
    let bound = if is_lower_bound { "over " } else { "" };
    vec![
        n.into(),
        Cell::number(states),
        Cell::number(bytes),
        Cell::text(format!("{bound}{size}")),
        Cell::text(engine),
        Cell::text(home),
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

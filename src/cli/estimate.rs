//! `estimate`: size and memory, without solving.

use super::{
    args::{GameArgs, Machine, Output, Teams, note_other_reading},
    session::Session,
};
use crate::{
    Bytes, Engine, Estimate as Size, Home, LayersBy, Numbers, Question, RankEstimate, Result,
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
        let more = match self.ranks {
            Some(_) => ["rank", "rank_states", "sent"].map(Column::whole).to_vec(),
            None => vec![
                Column::new("engine", Kind::one_of(ENGINES)),
                Column::new("window", Kind::one_of(HOMES)),
            ],
        };
        // Most readers of JSON round a number above 2^53.
        let is_json = self.output.format == Format::Json;
        let more: Vec<_> =
            more.into_iter().chain(is_json.then_some(Column::whole("states_exact"))).collect();
        let columns = [
            &[
                Column::whole("n"),
                Column::whole("states"),
                Column::whole("bytes"),
                Column::text("size"),
            ],
            &more[..],
        ]
        .concat();
        self.output.open(session, &columns, self.ranks.is_none().then_some("n"))?;
        self.rules.echo(session, &format!("n = {}", self.n));
        note_other_reading(session, &self.n);
        let rows = |n: u64| -> Result<Vec<Row>> {
            let problem = self.rules.problem(n)?;
            let Some(ranks) = self.ranks else {
                let Size { states, engine, bytes, is_lower_bound, home } =
                    solver.estimate(&problem, &question)?;
                let size = format!(
                    "{}{}",
                    if is_lower_bound { "over " } else { "" },
                    Bytes(bytes.try_into().unwrap_or(u64::MAX))
                );
                return Ok(vec![vec![
                    n.into(),
                    Cell::number(states),
                    Cell::number(bytes),
                    Cell::text(size),
                    Cell::text(engine),
                    Cell::text(home),
                ]]);
            };
            let shares = solver.estimate_ranks(&problem, ranks.into())?;
            let all: u64 = shares.iter().map(|share| share.states).sum();
            let row = |(rank, &RankEstimate { states, bytes, sent }): (u64, _)| {
                vec![
                    n.into(),
                    all.into(),
                    bytes.into(),
                    Cell::text(Bytes(bytes)),
                    rank.into(),
                    states.into(),
                    sent.into(),
                ]
            };
            Ok((0..).zip(&shares).map(row).collect())
        };
        let rows = |n| {
            let exact = |row: &mut Row| row.extend(is_json.then(|| Cell::text(row[1].plain())));
            rows(n).map(|mut rows| {
                rows.iter_mut().for_each(exact);
                rows
            })
        };
        // The largest n is refused before the first row, and sets the columns' widths.
        let largest = rows(self.n.largest())?;
        session.make_room(&largest)?;
        self.n.iter().try_for_each(|n| {
            if n == self.n.largest() { session.rows(&largest) } else { session.rows(&rows(n)?) }
        })
    }
}

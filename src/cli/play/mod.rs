//! `play`: a game in the terminal against perfect play.

mod adviser;
mod screen;

use super::{
    args::{Machine, StartArgs, TeamArgs},
    session::Session,
};
use crate::{Result, error::bail, request::Words};
use adviser::Adviser;
use clap::Args;
use screen::Match;
use std::{io, path::PathBuf, slice};

/// Play against perfect play
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame play 20
  zeckgame play 30 --seat 2 --game tribonacci
  zeckgame play 30 --seats AAB
  zeckgame play 300 --table n300.table")]
pub struct Play {
    /// Your seat; seat 1 moves first [default: one on the side that can win]
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=64))]
    seat: Option<u8>,
    /// Have the program win as soon, or lose as late, as it can, and hints say how
    #[arg(long, conflicts_with_all = ["table", "teams"])]
    quickest: bool,
    /// Look the labels up in a table from `solve --save`
    #[arg(long, value_name = "FILE", conflicts_with = "teams")]
    table: Option<PathBuf>,
    #[command(flatten)]
    starts: StartArgs,
    #[command(flatten)]
    teams: TeamArgs,
    #[command(flatten)]
    machine: Machine,
}

impl Play {
    pub fn run(self, session: &Session) -> Result<()> {
        let subject = self.teams.seat(Words { table: self.table, ..self.starts.words() }).read()?;
        let problem = subject.problem("play")?;
        let seating = subject.seating("play")?;
        let teams =
            seating.map_or_else(|| vec!["1".into(), "2".into()], |it| it.team_of_each_seat());
        if let Some(seat) = self.seat.filter(|&seat| usize::from(seat) > teams.len()) {
            bail!(Input, "there are {} seats, so --seat cannot be {seat}", teams.len());
        }

        let solver = session.solver(self.machine.options())?;
        session.console.say_all(&subject.understood()?);

        let labels;
        let (adviser, winner) = match seating {
            Some(seating) => {
                let winner = solver.teams(&problem, slice::from_ref(seating))?.remove(0);
                (Adviser::Teams(&solver, problem.variant()), winner)
            }
            None => {
                labels = subject.labels(|| solver.labels_covering(&problem, self.quickest))?;
                (
                    Adviser::Labels(&labels),
                    Some(labels.winner(&problem.start())?.number().to_string()),
                )
            }
        };
        let chosen = self.seat.map(|seat| teams[usize::from(seat) - 1].clone());
        let own = chosen.or(winner).unwrap_or_else(|| teams[0].clone());
        let is_users = teams.iter().map(|team| *team == own).collect();

        session.console.clear();
        Match::new(adviser, is_users, problem.start(), &mut io::stdout()).play(io::stdin().lock())
    }
}

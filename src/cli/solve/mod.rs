//! `solve`: who wins.

mod runner;

use super::{
    args::{Machine, Output, Plot, Subject, seconds},
    session::Session,
};
use crate::{
    engine::crosscheck::Other,
    error::{Error, Result, bail},
    game::Seating,
};
use clap::{Args, ValueEnum};
use itertools::Itertools;
use runner::Runner;
use std::{path::PathBuf, str::FromStr, time::Duration};

/// Label every position, and say who wins
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame solve 600
  zeckgame solve 2..250 --variant reversed --format bfile --where winner=2
  zeckgame solve 30..40 --seats 4v2
  zeckgame solve --from '1^3+2^2+5^7' --variant accelerated
  zeckgame solve 1200 --checkpoint run1200 --scratch /var/tmp
  mpirun -n 8 zeckgame solve 1500")]
pub struct Solve {
    #[command(flatten)]
    subject: Subject,
    /// Up to 64 players, each alone
    #[arg(long, value_name = "P", group = "teams", help_heading = "Game")]
    players: Option<usize>,
    /// Teams: AABBCC, 1,2,3,4|5,6, or 4v2 for every seating with those sizes
    #[arg(long, group = "teams", help_heading = "Game")]
    seats: Option<Seats>,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    keeping: Keeping,
    #[command(flatten)]
    output: Output,
    /// Stream these positions, in place of the result
    #[arg(long, value_name = "WHICH", conflicts_with_all = ["teams", "save", "checkpoint", "cross_check", "plot"], help_heading = "Output")]
    list: Option<List>,
    #[command(flatten)]
    plot: Plot,
}

#[derive(Args)]
#[command(next_help_heading = "Long runs")]
struct Keeping {
    /// Save progress here; the same command resumes from it
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// Save this often [default: often enough to cost under 5 %]
    #[arg(long, value_name = "SECONDS", requires = "checkpoint", value_parser = seconds, allow_negative_numbers = true)]
    checkpoint_every: Option<Duration>,
    /// Write every label to a table, for `verify` and `position`
    #[arg(long, value_name = "FILE", conflicts_with = "teams")]
    save: Option<PathBuf>,
    /// Solve again on the other device or engine, and compare
    #[arg(long, value_name = "OTHER", num_args = 0..=1, require_equals = true, default_missing_value = "auto")]
    cross_check: Option<Other>,
}

#[derive(Clone, Copy, ValueEnum)]
enum List {
    /// Those that the player to move loses
    Losing,
}

#[derive(Clone)]
struct Seats {
    /// In a standard form.
    name: String,
    seatings: Vec<Seating>,
}

impl From<Seating> for Seats {
    fn from(seating: Seating) -> Self {
        Self { name: seating.to_string(), seatings: vec![seating] }
    }
}

impl FromStr for Seats {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text
            .split(['v', 'V'])
            .map(|size| size.trim().parse())
            .collect::<Result<Vec<usize>, _>>()
        {
            Ok(sizes) if sizes.len() > 1 => Ok(Self {
                name: sizes.iter().join("v"),
                seatings: Seating::all_with_sizes(&sizes)?,
            }),
            _ => text.parse::<Seating>().map(Self::from),
        }
    }
}

impl Solve {
    pub fn run(self, session: &Session) -> Result<()> {
        let seats =
            self.players.map(Seating::players).transpose()?.map(Seats::from).or(self.seats.clone());
        self.check_flags(session, seats.is_some())?;
        Runner { command: &self, session, solver: session.solver(&self.machine)?, seats }.run()
    }

    fn check_flags(&self, session: &Session, teams: bool) -> Result<()> {
        let Keeping { save, cross_check, .. } = &self.keeping;
        if session.peers.ranks() > 1
            && (teams
                || save.is_some()
                || cross_check.is_some()
                || self.list.is_some()
                || self.machine.scratch.is_some())
        {
            bail!(
                Input,
                "teams, --save, --list, --scratch and --cross-check do not run on several ranks"
            );
        }
        if teams && (self.plot.is_wanted() || self.machine.scratch.is_some()) {
            bail!(Input, "--plot and --scratch are for two players");
        }
        save.iter().try_for_each(|_| self.subject.require_single("--save"))?;
        self.plot.check()
    }
}

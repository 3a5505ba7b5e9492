//! `solve`: who wins.

use super::{
    args::{KeepingArgs, Machine, Output, Plot, StartArgs, TeamArgs},
    score::Score,
    session::Session,
};
use crate::{
    Game, Outcome, Result, Seatings, Variant, grid, plot,
    request::{Answer, Ask, Keeping, OfLosing, OfSolve, Request, Words},
};
use clap::{Args, ValueEnum};
use std::path::PathBuf;

/// Label every position, and say who wins
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame solve 600
  zeckgame solve 2..250 --variant reversed --format bfile --where winner=2
  zeckgame solve 30..40 --seats 4v2
  zeckgame solve 1..30 --players 2..6 --grid --plot players.svg
  zeckgame solve --from '1^3+2^2+5^7' --variant accelerated
  zeckgame solve 1..40 --from '1^n+2^3'
  zeckgame solve 2..33 --game ordered
  zeckgame solve 1200 --checkpoint run1200 --scratch /var/tmp
  mpirun -n 8 zeckgame solve 1500")]
pub struct Solve {
    #[command(flatten)]
    starts: StartArgs,
    #[command(flatten)]
    teams: TeamArgs,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    keeping: KeepingArgs,
    /// Write every label to a table, for `verify` and `position`
    #[arg(long, value_name = "FILE", conflicts_with = "teams", help_heading = "Long runs")]
    save: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
    /// Stream these positions, in place of the result
    #[arg(long, value_name = "WHICH", conflicts_with_all = ["teams", "save", "checkpoint", "cross_check", "record", "plot"], help_heading = "Output")]
    list: Option<Which>,
    /// For teams: a row for each n, and a column for each seating
    #[arg(long, requires = "teams", help_heading = "Output")]
    grid: bool,
    #[command(flatten)]
    plot: Plot,
}

#[derive(Clone, Copy, ValueEnum)]
enum Which {
    /// Those that the player to move loses
    Losing,
}

impl Solve {
    pub fn run(self, session: &Session) -> Result<()> {
        let words = Words { checkpoint: self.keeping.checkpoint.clone(), ..self.starts.words() };
        let request = &Request {
            subject: self.teams.seat(words).read()?,
            keeping: Keeping {
                save: self.save,
                force: self.plot.looks.force,
                ..self.keeping.keeping()
            },
        };
        let ask: &dyn Ask =
            if self.list.is_some() { &OfLosing } else { &OfSolve { grid: self.grid } };
        let subject = &request.subject;
        let seats = subject.seatings.as_ref();
        self.plot.prepare(session, &subject.game_title())?;
        let solver = &session.solver(self.machine.options())?;

        let mut winners = Vec::new();
        let mut teams = Vec::new();
        let mut scores = vec![Score::default(); seats.map_or(1, |seats| seats.len())];
        session.print_and(solver, request, ask, Some(&self.output), |answer| {
            let Answer::Winners(problem, outcome) = answer else { return Ok(()) };
            let n = problem.parameter();
            match Some(outcome).filter(|_| self.plot.is_wanted()) {
                Some(Outcome::Solution(solution)) => winners.push((n, solution.winner)),
                Some(Outcome::Teams(winners)) => teams.push((n, winners.clone())),
                _ => {}
            }
            for (score, side) in scores.iter_mut().zip(sides(outcome)) {
                score.add(n, side);
            }
            Ok(())
        })?;
        if !subject.is_single() {
            sum_up(session, &scores, seats);
        }
        if session.ranks.rank() > 0 {
            return Ok(());
        }

        let is_golden = subject.game == Game::FIBONACCI
            && subject.variant == Variant::Reversed
            && subject.from.is_none();
        self.plot.write(|figure| match seats {
            Some(seats) => Ok(grid::teams(&subject.title()?, seats, &teams, figure)),
            None if is_golden => plot::reversed_winners(&subject.title()?, &winners, figure),
            None => plot::winners(&subject.title()?, &winners, figure),
        })
    }
}

/// The winner of each row.
fn sides(outcome: &Outcome) -> Vec<String> {
    match outcome {
        Outcome::Solution(solution) => vec![format!("Player {}", solution.winner.number())],
        Outcome::Teams(winners) => {
            winners.iter().map(|team| team.as_deref().unwrap_or("none").into()).collect()
        }
        _ => Vec::new(),
    }
}

fn sum_up(session: &Session, scores: &[Score], seats: Option<&Seatings>) {
    const MAX_LINES: usize = 40;
    if scores.len() > MAX_LINES {
        return;
    }
    for (nth, line) in scores.iter().filter_map(Score::line).enumerate() {
        let seating = seats.map(|seats| format!("{}: ", seats[nth]));
        session.console.say(&format!("{}{line}", seating.unwrap_or_default()));
    }
}

//! `play`: a game in the terminal against perfect play.

use super::{
    args::{Machine, Subject},
    session::Session,
};
use crate::{Labels, Move, Position, Result, error::At};
use clap::Args;
use itertools::Itertools;
use std::{
    io::{self, BufRead, Write},
    iter, mem,
    path::PathBuf,
};

const HELP: &str =
    "Type a move by number (1), by name (C1) or as a sum (1+1=2); or hint, undo, help or quit.";

/// Play against perfect play
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame play 20
  zeckgame play 30 --seat 2 --game tribonacci
  zeckgame play 300 --table n300.table")]
pub struct Play {
    /// Your seat; seat 1 moves first
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=2))]
    seat: u8,
    /// Have the program win as soon, or lose as late, as it can, and hints say how
    #[arg(long, conflicts_with = "table")]
    quickest: bool,
    /// Look the labels up in a table from `solve --save`
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    machine: Machine,
}

impl Play {
    pub fn run(mut self, session: &Session) -> Result<()> {
        self.subject.require_single("play")?;
        let table = self.subject.adopt(self.table.as_deref())?;
        let solver = session.solver(self.machine.options())?;
        let problem = self.subject.largest()?;
        self.subject.echo(session)?;

        let labels = match table {
            Some(labels) => labels,
            None => solver.labels_covering(&problem, self.quickest)?,
        };
        session.console.clear();
        Match {
            labels: &labels,
            position: problem.start(),
            earlier: Vec::new(),
            out: &mut io::stdout(),
        }
        .play(self.seat == 1, io::stdin().lock())
    }
}

struct Match<'a> {
    labels: &'a Labels,
    position: Position,
    /// The positions that the user has moved from.
    earlier: Vec<Position>,
    out: &'a mut dyn Write,
}

/// Each ends in LF, CR or both. One that is far too long for any move ends the game.
fn lines_of(input: impl BufRead) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    const MAX_LINE: usize = 1 << 16;
    let mut bytes = input.bytes();
    let mut is_after_return = false;
    iter::from_fn(move || {
        let mut line = Vec::new();
        while line.len() < MAX_LINE {
            let byte = match bytes.next() {
                None => return (!line.is_empty()).then_some(Ok(line)),
                Some(Err(fault)) => return Some(Err(fault)),
                Some(Ok(byte)) => byte,
            };
            match (byte, mem::replace(&mut is_after_return, byte == b'\r')) {
                (b'\n', true) => {}
                (b'\n' | b'\r', _) => return Some(Ok(line)),
                _ => line.push(byte),
            }
        }
        Some(Err(io::Error::other("a line is too long")))
    })
}

fn describe(one: &Move) -> String {
    format!("{one} ({})", one.equation())
}

impl Match<'_> {
    fn say(&mut self, text: &str) -> Result<()> {
        self.out.write_all(text.as_bytes()).and_then(|()| self.out.flush()).at("standard output")
    }

    fn play(mut self, mut users_turn: bool, input: impl BufRead) -> Result<()> {
        let mut lines = lines_of(input);
        self.say(&format!(
            "You are Player {}, and whoever moves last {}.\n{HELP}\n",
            if users_turn { 1 } else { 2 },
            if self.position.game().is_misere() { "loses" } else { "wins" }
        ))?;
        while let Some(best) = self.best_move()? {
            let turn = if users_turn { self.ask(&mut lines)? } else { Some(best) };
            let Some(turn) = turn else { return self.say("\nGoodbye.\n") };
            self.say(&format!(
                "{} play {}.\n",
                if users_turn { "You" } else { "I" },
                describe(&turn)
            ))?;
            self.earlier.extend(users_turn.then(|| self.position.clone()));
            self.position = self.position.play(&turn)?;
            users_turn = !users_turn;
        }

        self.say(&format!(
            "\nNo move is left at {}. {} win.\n",
            self.position,
            if users_turn == self.labels.is_losing(&self.position)? { "I" } else { "You" }
        ))
    }

    /// `None` if the user leaves.
    fn ask(
        &mut self,
        lines: &mut impl Iterator<Item = io::Result<Vec<u8>>>,
    ) -> Result<Option<Move>> {
        loop {
            let turns = self.position.moves(self.labels.problem().variant()).collect_vec();
            let menu = (1..)
                .zip(&turns)
                .map(|(number, turn)| format!("  {number}. {}\n", describe(turn)))
                .join("");
            self.say(&format!("\n{}\n{menu}> ", self.position))?;
            let Some(line) = lines.next().transpose().at("standard input")? else {
                return Ok(None);
            };

            let reply = match String::from_utf8_lossy(&line).trim().to_lowercase().as_str() {
                "q" | "quit" | "exit" => return Ok(None),
                "" | "?" | "help" => HELP.into(),
                "h" | "hint" => self.hint()?,
                "u" | "undo" => self.undo().into(),
                typed => {
                    let named = (1..)
                        .zip(&turns)
                        .filter(|&(number, turn)| Self::names(typed, number, turn));
                    match named.map(|(_, turn)| turn).collect_vec()[..] {
                        [turn] => return Ok(Some(turn.clone())),
                        [] => format!("That is not a legal move here. {HELP}"),
                        ref several => format!(
                            "That could be {}.",
                            several.iter().copied().map(describe).join(" or ")
                        ),
                    }
                }
            };
            self.say(&format!("{reply}\n"))?;
        }
    }

    fn best_move(&self) -> Result<Option<Move>> {
        match self.labels.value(&self.position)? {
            Some(_) => self.labels.quickest_move(&self.position),
            None => self.labels.best_move(&self.position),
        }
    }

    fn hint(&self) -> Result<String> {
        let (hint, best) = match &self.labels.winning_moves(&self.position)?[..] {
            [] => ("Every move loses against perfect play.".into(), "slowest loss"),
            turns => {
                (format!("You win by {}.", turns.iter().map(describe).join(" or ")), "quickest win")
            }
        };
        Ok(match self.labels.value(&self.position)?.zip(self.best_move()?) {
            Some((value, first)) => format!(
                "{hint} The {best} begins with {first}, and comes at turn {} from here.",
                value.turns_left
            ),
            None => hint,
        })
    }

    fn undo(&mut self) -> &'static str {
        let Some(earlier) = self.earlier.pop() else { return "There is nothing to undo." };
        self.position = earlier;
        "Your last move and my reply are taken back."
    }

    /// A sum may be in any order, and may leave out its right side.
    fn names(typed: &str, number: usize, one: &Move) -> bool {
        if let Ok(typed) = typed.parse::<usize>() {
            return typed == number;
        }
        let is = |text: &str, side: Position| {
            text.trim() == side.to_string() || Position::parse(side.game(), text).ok() == Some(side)
        };
        typed.eq_ignore_ascii_case(&one.to_string())
            || match typed.split_once('=') {
                Some((left, right)) => is(left, one.takes()) && is(right, one.gives()),
                // As a position, S2 would be the second term.
                None => typed.starts_with(|c: char| c.is_ascii_digit()) && is(typed, one.takes()),
            }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Game, Options, Problem, Solver, Variant};

    /// Returns the number of games that begin with these moves by the user.
    fn try_every_reply(labels: &Labels, moves: &str) -> usize {
        let mut out = Vec::new();
        Match { labels, position: labels.problem().start(), earlier: vec![], out: &mut out }
            .play(true, moves.as_bytes())
            .unwrap();

        let screen = String::from_utf8(out).unwrap();
        if !screen.ends_with("Goodbye.\n") {
            assert!(screen.ends_with("I win.\n"), "{screen}");
            return 1;
        }
        let choices =
            screen.lines().rev().skip(2).take_while(|line| line.starts_with("  ")).count();
        (1..=choices).map(|choice| try_every_reply(labels, &format!("{moves}{choice}\n"))).sum()
    }

    #[test]
    fn player_two_beats_every_opponent() {
        let solver = Solver::new(Options::default()).unwrap();
        let games = (3..=18).map(|n| {
            let problem = Problem::new(Game::FIBONACCI, Variant::Standard, n).unwrap();
            try_every_reply(&solver.labels(&problem).unwrap(), "")
        });
        let games = games.collect_vec();
        assert!(games.iter().all(|&count| count > 0) && games[15] > 100, "{games:?}");
    }
}

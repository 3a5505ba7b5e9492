//! The turns of one game, and what the user sees and types.

use super::adviser::Adviser;
use crate::{Move, Position, Result, error::At};
use itertools::Itertools;
use std::{
    io::{self, BufRead, Write},
    iter, mem,
};

const HELP: &str =
    "Type a move by number (1), by name (C1) or as a sum (1+1=2); or hint, undo, help or quit.";

pub struct Match<'a> {
    adviser: Adviser<'a>,
    now: Moment,
    /// Those at which the user has moved.
    earlier: Vec<Moment>,
    out: &'a mut dyn Write,
}

#[derive(Clone)]
struct Moment {
    position: Position,
    /// Whether each seat is the user's, from the one that is to move.
    is_users: Vec<bool>,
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

impl<'a> Match<'a> {
    pub fn new(
        adviser: Adviser<'a>,
        is_users: Vec<bool>,
        start: Position,
        out: &'a mut dyn Write,
    ) -> Self {
        Self { adviser, now: Moment { position: start, is_users }, earlier: Vec::new(), out }
    }

    fn say(&mut self, text: &str) -> Result<()> {
        self.out.write_all(text.as_bytes()).and_then(|()| self.out.flush()).at("standard output")
    }

    pub fn play(mut self, input: impl BufRead) -> Result<()> {
        let mut lines = lines_of(input);
        let is_misere = self.now.position.game().is_misere();
        let seats = self
            .now
            .is_users
            .iter()
            .positions(|&is_users| is_users)
            .map(|seat| seat + 1)
            .join(", ");
        let role = match self.now.is_users.len() {
            2 => format!("are Player {seats}"),
            all => format!("move at turn {seats} of every {all}"),
        };
        let ending = if is_misere { "loses" } else { "wins" };
        self.say(&format!("You {role}, and whoever moves last {ending}.\n{HELP}\n"))?;

        while self.now.position.moves(self.adviser.variant()).next().is_some() {
            let is_users_turn = self.now.is_users[0];
            let turn = if is_users_turn { self.ask(&mut lines)? } else { self.best_move()? };
            let Some(turn) = turn else { return self.say("\nGoodbye.\n") };
            self.say(&format!(
                "{} play {}.\n",
                if is_users_turn { "You" } else { "I" },
                describe(&turn)
            ))?;

            self.earlier.extend(is_users_turn.then(|| self.now.clone()));
            self.now.position = self.now.position.play(&turn)?;
            self.now.is_users.rotate_left(1);
        }

        let user_moved_last = self.now.is_users.last() == Some(&true);
        let winner = if user_moved_last != is_misere { "You" } else { "I" };
        self.say(&format!("\nNo move is left at {}. {winner} win.\n", self.now.position))
    }

    /// `None` if the user leaves.
    fn ask(
        &mut self,
        lines: &mut impl Iterator<Item = io::Result<Vec<u8>>>,
    ) -> Result<Option<Move>> {
        loop {
            let turns = self.now.position.moves(self.adviser.variant()).collect_vec();
            let menu = (1..)
                .zip(&turns)
                .map(|(number, turn)| format!("  {number}. {}\n", describe(turn)))
                .join("");
            self.say(&format!("\n{}\n{menu}> ", self.now.position))?;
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
        self.adviser.best_move(&self.now.position, &self.now.is_users)
    }

    fn hint(&self) -> Result<String> {
        let (hint, best) =
            match &self.adviser.winning_moves(&self.now.position, &self.now.is_users)?[..] {
                [] => ("Every move loses against perfect play.".into(), "slowest loss"),
                turns => (
                    format!("You win by {}.", turns.iter().map(describe).join(" or ")),
                    "quickest win",
                ),
            };
        let Some(value) = self.adviser.value(&self.now.position)? else { return Ok(hint) };
        let Some(first) = self.best_move()? else { return Ok(hint) };
        Ok(format!(
            "{hint} The {best} begins with {first}, and comes at turn {} from here.",
            value.turns_left
        ))
    }

    fn undo(&mut self) -> &'static str {
        let Some(earlier) = self.earlier.pop() else { return "There is nothing to undo." };
        self.now = earlier;
        "Your last move is taken back, with all that came after it."
    }

    /// A sum may be in any order, and may leave out its right side.
    fn names(typed: &str, number: usize, one: &Move) -> bool {
        if let Ok(typed) = typed.parse::<usize>() {
            return typed == number;
        }
        let is = |text: &str, side: Position| {
            text.trim() == side.to_string() || Position::parse(side.game(), text).ok() == Some(side)
        };
        // In a list, a name may leave out where the move is played.
        let name = one.to_string();
        let bare = name.split('@').next().unwrap_or_default();
        [&name, bare].iter().any(|name| typed.eq_ignore_ascii_case(name))
            || match typed.split_once('=') {
                Some((left, right)) => is(left, one.takes()) && is(right, one.gives()),
                // As a position, S2 would be the second term.
                None => {
                    typed.starts_with(|c: char| c.is_ascii_digit() || c == 'a' || c == '(')
                        && is(typed, one.takes())
                }
            }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Game, Options, Problem, Solver, Variant};

    /// Returns the number of games that begin with these moves by the user.
    fn try_every_reply(
        adviser: Adviser<'_>,
        is_users: &[bool],
        start: &Position,
        moves: &str,
    ) -> usize {
        let mut out = Vec::new();
        Match::new(adviser, is_users.into(), start.clone(), &mut out)
            .play(moves.as_bytes())
            .unwrap();

        let screen = String::from_utf8(out).unwrap();
        if !screen.ends_with("Goodbye.\n") {
            assert!(screen.ends_with("I win.\n"), "{screen}");
            return 1;
        }
        let choices =
            screen.lines().rev().skip(2).take_while(|line| line.starts_with("  ")).count();
        (1..=choices)
            .map(|choice| try_every_reply(adviser, is_users, start, &format!("{moves}{choice}\n")))
            .sum()
    }

    #[test]
    fn player_two_beats_every_opponent() {
        let solver = Solver::new(Options::default()).unwrap();
        let games = (3..=18).map(|n| {
            let problem = Problem::new(Game::FIBONACCI, Variant::Standard, n).unwrap();
            let labels = solver.labels(&problem).unwrap();
            try_every_reply(Adviser::Labels(&labels), &[true, false], &problem.start(), "")
        });
        let games = games.collect_vec();
        assert!(games.iter().all(|&count| count > 0) && games[15] > 100, "{games:?}");
    }

    /// Of three players, none can win from n = 5 on.
    #[test]
    fn two_seats_beat_every_play_of_the_third() {
        let solver = Solver::new(Options::default()).unwrap();
        let adviser = Adviser::Teams(&solver, Variant::Standard);
        let start = Position::parse(Game::FIBONACCI, "1^11").unwrap();
        for seat in 0..3 {
            let is_users = [0, 1, 2].map(|own| own == seat);
            assert!(try_every_reply(adviser, &is_users, &start, "") > 1);
        }
    }
}

//! Which terms get room in a key.
//!
//! In most games all do. How far a two-sided game spreads is found by playing: a few simple games give a
//! guess, and an exploration that meets a move out of it starts again with more room.

use super::{Packing, moves::KeyMove};
use crate::{
    error::Result,
    game::{Problem, Rule, Rules, Strategy},
};

/// The turns of one game that go into the guess.
const PATIENCE: usize = 1 << 16;

pub struct Spread {
    /// 1 for each term that has room, as if it were a position.
    present: Vec<u64>,
}

/// A move that gives a term with no room.
pub struct Exit<'a> {
    pub rule: &'a Rule,
    /// It is legal where the move is.
    pub taking: KeyMove,
}

impl Spread {
    pub fn of_start(problem: &Problem) -> Self {
        Self { present: problem.start.iter().map(|&count| count.min(1)).collect() }
    }

    pub fn guess(problem: &Problem) -> Result<Self> {
        let Problem { rules, start, .. } = problem;
        if !rules.game.is_two_sided() {
            return Ok(Self { present: vec![1; start.len()] });
        }

        let mut spread = Self::of_start(problem);
        for strategy in Strategy::ALL {
            for turn in strategy.play(&rules.moves, start).take(PATIENCE) {
                spread.admit(rules, &rules.moves[turn.which])?;
            }
        }
        Ok(spread)
    }

    /// Makes room for what a move gives.
    pub fn admit(&mut self, rules: &Rules, one: &Rule) -> Result<()> {
        for pile in &one.gives {
            self.present[pile.term] = 1;
        }
        rules.check_spread(&self.present)
    }

    fn has(&self, term: usize) -> bool {
        self.present[term] > 0
    }

    pub fn packing(&self, problem: &Problem) -> Result<Packing> {
        Packing::of_terms(problem, |term| self.has(term))
    }

    /// Those that some key could allow.
    pub fn exits<'a>(&self, rules: &'a Rules, packing: &Packing) -> Vec<Exit<'a>> {
        let leaving =
            rules.moves.iter().filter(|one| one.gives.iter().any(|pile| !self.has(pile.term)));
        let exit = |rule: &'a Rule| {
            let taking = Rule { gives: Vec::new(), ..rule.clone() };
            Some(Exit { rule, taking: packing.key_move(rules, &taking, 1, false)? })
        };
        leaving.filter_map(exit).collect()
    }
}

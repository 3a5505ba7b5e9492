//! A game's name, with its first terms and moves.

use itertools::Itertools;
use serde::Serialize;
use tsify::Tsify;
use zeckgame::{Move, Problem, Result, Variant, request::Subject};

/// So many terms are described, with the moves among them.
const TERMS: usize = 8;
const MOVES: usize = 100;

#[derive(Serialize, Tsify)]
pub struct GameRules {
    name: String,
    terms: Vec<String>,
    moves: Vec<Example>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct Example {
    name: String,
    equation: String,
    is_last_resort: bool,
}

impl GameRules {
    pub fn of(Subject { game, variant, .. }: &Subject) -> Result<Self> {
        let first =
            game.terms().take_while(|&term| term <= 1_000_000_000_000).take(TERMS).collect_vec();
        let terms = match game.is_two_sided() {
            true => ["…", "a(-1)", "a(0)", "a(1)"].map(String::from).to_vec(),
            false => first.iter().map(u64::to_string).collect(),
        };

        // Those of a two-sided game go on in both directions.
        let distance = |one: &Move| match game.is_two_sided() {
            true => one.takes().indexed_piles().map(|(index, _)| index.abs()).max(),
            false => None,
        };
        let example = |one: Move| Example {
            name: one.to_string(),
            equation: match variant {
                Variant::Reversed => one.equation().rsplit('=').join("="),
                _ => one.equation(),
            },
            is_last_resort: one.is_last_resort(),
        };
        let n = first.iter().sum::<u64>().max(TERMS as u64);
        let problem = Problem::new(game.clone(), Variant::Standard, n)?;
        let moves = problem.moves().sorted_by_key(distance).take(MOVES).map(example).collect();
        Ok(Self { name: game.to_string(), terms, moves })
    }
}

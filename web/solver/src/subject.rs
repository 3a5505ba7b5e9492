//! What is played, and from where, read as the command line would read it.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};
use zeckgame::{
    Error, Game, Move, Position, Problem, Problems, Result, Seating, Seatings, Variant,
};

/// So many terms are described, with the moves among them.
const TERMS: usize = 8;
const MOVES: usize = 100;

#[derive(Deserialize)]
pub struct Subject {
    game: String,
    rules: Option<String>,
    pub variant: Variant,
    misere: bool,
    seats: Option<String>,
}

#[derive(Deserialize)]
pub struct Starts {
    n: Option<String>,
    position: Option<String>,
}

impl Subject {
    pub fn game(&self) -> Result<Game> {
        let game = self.rules.as_deref().map_or_else(|| self.game.parse(), Game::from_rules)?;
        Ok(game.misere(self.misere))
    }

    pub fn problems(&self, starts: &Starts) -> Result<Problems> {
        let game = self.game()?;
        match (&starts.n, &starts.position) {
            (Some(n), None) => Problems::new(game, self.variant, n.parse()?),
            (Some(n), Some(start)) => Problems::family(game, self.variant, n.parse()?, start),
            (None, start) => {
                let start = Position::parse(game, start.as_deref().unwrap_or_default())?;
                Ok(Problems::starting_at(&start, self.variant))
            }
        }
    }

    pub fn problem(&self, starts: &Starts) -> Result<Problem> {
        match self.problems(starts)? {
            problems if problems.is_single() => Ok(problems.largest().clone()),
            _ => Err(Error::Input("this takes a single n".into())),
        }
    }

    /// A number stands for so many players. There are none for the usual two.
    pub fn seatings(&self) -> Result<Option<Seatings>> {
        let Some(seats) = self.seats.as_deref().map(str::trim) else { return Ok(None) };
        match seats.parse() {
            Ok(2) => Ok(None),
            Ok(players) => Ok(Some(Seating::players(players)?.into())),
            Err(_) => seats.parse().map(Some),
        }
    }

    pub fn seating(&self) -> Result<Option<Seating>> {
        match self.seatings()?.as_deref() {
            None => Ok(None),
            Some([only]) => Ok(Some(only.clone())),
            Some(_) => Err(Error::Input("this takes a single seating, such as AAB".into())),
        }
    }

    /// The name, the first terms and the first moves.
    pub fn describe(&self) -> Result<Value> {
        let game = self.game()?;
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
        let n = first.iter().sum::<u64>().max(TERMS as u64);
        let problem = Problem::new(game.clone(), Variant::Standard, n)?;
        let moves = problem.moves().sorted_by_key(distance).take(MOVES).map(|one| {
            let mut equation = one.equation();
            if self.variant == Variant::Reversed {
                equation = equation.rsplit('=').join("=");
            }
            json!({ "name": one.to_string(), "equation": equation, "isLastResort": one.is_last_resort() })
        });
        Ok(json!({ "name": game.to_string(), "terms": terms, "moves": moves.collect_vec() }))
    }
}

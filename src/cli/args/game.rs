//! The flags that say what is played, from where, and by whom. The library reads them.

use super::word;
use crate::{Variant, request::Words};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
#[command(next_help_heading = "Game")]
pub struct GameArgs {
    /// fibonacci, tribonacci, quilt, bergman, ordered, black-hole:M, or C,K such as 2,1 [default: fibonacci]
    #[arg(long, allow_hyphen_values = true)]
    game: Option<String>,
    /// The game in a rules file
    #[arg(long = "rules", id = "rules_file", value_name = "FILE")]
    file: Option<PathBuf>,
    /// How the moves are used [default: standard]
    #[arg(long)]
    variant: Option<Variant>,
    /// Whoever moves last loses
    #[arg(long)]
    misere: bool,
}

#[derive(Args)]
pub struct StartArgs {
    /// A number, a range (3..200, 10..500:10) or a list of those (16,30..32)
    #[arg(required_unless_present = "from", allow_negative_numbers = true)]
    n: Option<String>,
    #[command(flatten)]
    rules: GameArgs,
    /// Start here instead, such as 1^3+2^2+5; with N, at one that depends on it, such as 1^n+2^3
    #[arg(long, value_name = "POSITION", help_heading = "Game")]
    from: Option<String>,
}

#[derive(Args)]
pub struct TeamArgs {
    /// Up to 64 players, each alone, or a range such as 3..8
    #[arg(long, value_name = "P", group = "teams", help_heading = "Game")]
    players: Option<String>,
    /// Teams: AABBCC, 1,2,3,4|5,6, or 4v2 for every seating with those sizes
    #[arg(long, group = "teams", help_heading = "Game")]
    seats: Option<String>,
}

impl GameArgs {
    pub fn words(&self) -> Words {
        Words {
            game: self.game.clone(),
            rules_file: self.file.clone(),
            variant: self.variant.map(word),
            misere: self.misere,
            ..Words::default()
        }
    }
}

impl StartArgs {
    pub fn words(&self) -> Words {
        Words { n: self.n.clone(), from: self.from.clone(), ..self.rules.words() }
    }
}

impl TeamArgs {
    pub fn seat(&self, words: Words) -> Words {
        Words { players: self.players.clone(), seats: self.seats.clone(), ..words }
    }
}

//! The flags that seat more than two players.

use crate::{Result, Seating, Seatings};
use clap::Args;

#[derive(Args)]
pub struct Teams {
    /// Up to 64 players, each alone
    #[arg(long, value_name = "P", group = "teams", help_heading = "Game")]
    players: Option<usize>,
    /// Teams: AABBCC, 1,2,3,4|5,6, or 4v2 for every seating with those sizes
    #[arg(long, group = "teams", help_heading = "Game")]
    seats: Option<Seatings>,
}

impl Teams {
    pub fn seatings(&self) -> Result<Option<Seatings>> {
        let players = self.players.map(Seating::players).transpose()?;
        Ok(players.map(Seatings::from).or(self.seats.clone()))
    }
}

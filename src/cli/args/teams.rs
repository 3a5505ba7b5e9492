//! The flags that seat more than two players.

use crate::{Numbers, Result, Seating, Seatings, error::bail};
use clap::Args;
use itertools::Itertools;

#[derive(Args)]
pub struct Teams {
    /// Up to 64 players, each alone, or a range such as 3..8
    #[arg(long, value_name = "P", group = "teams", help_heading = "Game")]
    players: Option<Numbers>,
    /// Teams: AABBCC, 1,2,3,4|5,6, or 4v2 for every seating with those sizes
    #[arg(long, group = "teams", help_heading = "Game")]
    seats: Option<Seatings>,
}

impl Teams {
    pub fn seatings(&self) -> Result<Option<Seatings>> {
        let Some(players) = &self.players else { return Ok(self.seats.clone()) };
        let all: Vec<_> =
            players.iter().unique().map(|seats| Seating::players(seats as usize)).try_collect()?;
        Ok(Some(all.into()))
    }

    pub fn single(&self, what: &str) -> Result<Option<Seating>> {
        match self.seatings()?.as_deref() {
            Some([_, _, ..]) => bail!(Input, "{what} takes a single seating, such as AAB"),
            seatings => Ok(seatings.and_then(<[Seating]>::first).cloned()),
        }
    }
}

//! What the sides and the seats of a game are called in a sentence.

use crate::game::{Game, Seating};

/// `Player 1` or `team A`.
pub fn side(name: &str) -> String {
    let kind = if name.starts_with(char::is_numeric) { "Player" } else { "team" };
    format!("{kind} {name}")
}

/// Such as `team A wins`.
pub fn outcome(winner: Option<&str>) -> String {
    format!("{} wins", winner.map_or_else(|| "none".into(), side))
}

/// That a team can force a win, or that it cannot. Of two teams, the other one then wins.
pub fn verdict(seating: &Seating, team: &str, wins: bool) -> String {
    match &seating.team_names()[..] {
        _ if wins => outcome(Some(team)),
        [one, other] => outcome(Some(if team == one { other } else { one })),
        _ => format!("{} has no winning strategy", side(team)),
    }
}

/// Who moves at this turn, counted from 0.
pub fn mover(seating: &Seating, turn: usize) -> String {
    let kind = if seating.is_of_players() { "Player" } else { "seat" };
    format!("{kind} {}", turn + 1)
}

/// Such as `Fibonacci game for 3 players`.
pub fn contest(game: &Game, seating: &Seating) -> String {
    match seating.teams().len() {
        2 if seating.is_of_players() => format!("{game} game"),
        players if seating.is_of_players() => format!("{game} game for {players} players"),
        _ => format!("{game} game with the seats {seating}"),
    }
}

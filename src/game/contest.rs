//! Team games as bit arithmetic, so that one pass labels many seats and seatings.
//!
//! Asking whether a team wins splits the p seats into two sides. A position gets p bits: bit s
//! says that, with seat s to move, the side of seat s − 1 wins. The side of seat s wins if some
//! child has bit s + 1 set, and seat s − 1 shares that fate unless the sides change between them:
//!
//! ```text
//! label = rotate(OR of the children's labels) XOR changes
//! ```
//!
//! Only the pattern of changes matters, and its rotations are the same bits read from another
//! seat; a pattern that repeats needs only one period. The two-player game is the case p = 1 with a change at every turn: its bit is "losing".

use super::{Game, Seating};
use itertools::Itertools;
use std::collections::BTreeMap;

/// As many patterns of `seats` bits as fit in a label of 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contest {
    pub seats: u32,
    /// The bit of the last seat in each pattern.
    pub last_seats: u64,
    pub changes: u64,
    /// Whether whoever moved last has won a position with no move; see [`Contest::of`].
    last_wins: bool,
}

impl Contest {
    pub const TWO_PLAYERS: Self = Self::single(1, 1);

    /// One pattern, in normal play.
    pub const fn single(seats: u32, changes: u64) -> Self {
        Self { seats, last_seats: 1 << (seats - 1), changes, last_wins: true }
    }

    /// The same seats, at the end of this game.
    pub fn of(self, game: &Game) -> Self {
        Self { last_wins: game.is_lost_at_the_end(), ..self }
    }

    /// The bits in a label.
    pub fn bits(self) -> u32 {
        u64::BITS - self.last_seats.leading_zeros()
    }

    /// Those of a cell that holds a label.
    pub fn bytes(self) -> usize {
        match self.bits() {
            ..=8 => 1,
            9..=16 => 2,
            _ => 8,
        }
    }

    /// The label of a position with no move.
    pub fn terminal(self) -> u64 {
        if self.last_wins { u64::MAX >> self.last_seats.leading_zeros() } else { 0 }
    }

    /// The label of a position that has moves, from the OR of its children's labels.
    pub fn label(self, children: u64) -> u64 {
        let wrapped = children << (self.seats - 1) & self.last_seats;
        (children >> 1 & !self.last_seats | wrapped) ^ self.changes
    }

    /// The same for any position. One with no move has no OR.
    pub fn label_or_terminal(self, children: Option<u64>) -> u64 {
        children.map_or(self.terminal(), |children| self.label(children))
    }
}

/// Where a pattern's bits lie: which contest, and from which bit.
type Field = (usize, u32);

/// The contests that settle a list of seatings.
pub struct Tournament<'a> {
    seatings: &'a [Seating],
    pub contests: Vec<Contest>,
    /// By number of seats and pattern.
    places: BTreeMap<(u32, u64), Field>,
}

impl<'a> Tournament<'a> {
    /// A contest takes up to so many bits, or else one pattern.
    pub fn new(seatings: &'a [Seating], bits: u32) -> Self {
        let mut places = BTreeMap::new();
        for seating in seatings {
            for &team in seating.teams().iter().unique() {
                places.insert(least_rotation(seating, team).0, (0, 0));
            }
        }

        let mut contests: Vec<Contest> = Vec::new();
        for (&(seats, pattern), place) in &mut places {
            let has_room = |last: &Contest| last.seats == seats && last.bits() + seats <= bits;
            if !contests.last().is_some_and(has_room) {
                contests.push(Contest { last_seats: 0, ..Contest::single(seats, 0) });
            }
            let index = contests.len() - 1;
            let contest = &mut contests[index];
            let at = contest.bits();
            contest.changes |= pattern << at;
            contest.last_seats |= 1 << (at + seats - 1);
            *place = (index, at);
        }
        Self { seatings, contests, places }
    }

    /// The winning team of each seating, given a position's label in each contest and the turns
    /// that were played before it.
    pub fn winners(&self, labels: &[u64], turns: usize) -> Vec<Option<u8>> {
        let wins = |seating: &Seating, team: u8| {
            let (key, first_seat) = least_rotation(seating, team);
            let teams = seating.teams();
            let (contest, at) = self.places[&key];
            let seat = turns % teams.len();
            let seat_before_wins =
                labels[contest] >> (at + (first_seat + seat as u32) % key.0) & 1 == 1;
            seat_before_wins == (teams[(seat + teams.len() - 1) % teams.len()] == team)
        };
        let winner = |seating| {
            Seating::teams(seating).iter().copied().unique().find(|&team| wins(seating, team))
        };
        self.seatings.iter().map(winner).collect()
    }
}

/// One period of the least rotation of the changes between `team` and the rest, with its length,
/// and where it puts seat 0.
fn least_rotation(seating: &Seating, team: u8) -> ((u32, u64), u32) {
    let teams = seating.teams();
    let seats = teams.len() as u32;
    let rotate = |bits: u128, by: u32| (bits << by | bits >> (seats - by)) & ((1 << seats) - 1);
    let members = teams.iter().positions(|&other| other == team).map(|seat| 1 << seat).sum();
    let changes = members ^ rotate(members, 1);
    let by = (0..seats).min_by_key(|&by| rotate(changes, by)).unwrap_or(0);
    let period = (1..seats).find(|&by| rotate(changes, by) == changes).unwrap_or(seats);
    ((period, (rotate(changes, by) & ((1 << period) - 1)) as u64), by % period)
}

//! A machine check of the published claims. Each is computed or proved here; none is taken from its paper.

mod bergman;
mod generalized;
mod later;
mod multiplayer;
mod ordered;
mod positions;

use crate::{
    error::{Result, bail},
    game::{Game, Move, Player, Problem, Rules, Seating, Variant},
    proof::prover::wins_past,
    solver::Solver,
};
use itertools::Itertools;
use rayon::prelude::*;
use std::fmt;

const MAX_N: u64 = 100_000;

/// A statement from the literature.
pub struct Claim {
    /// A short name of our own, such as `gen-1.3`.
    pub name: &'static str,
    /// Where it was published.
    pub source: &'static str,
    /// What it says.
    pub statement: &'static str,
    /// The n that it speaks of, as published.
    pub threshold: &'static str,
    /// How far it is checked unless the user says.
    pub default_max_n: u64,
    /// Whether a counterexample is known.
    pub known_false: bool,
    check: fn(&Solver, u64) -> Result<Finding>,
}

/// The verdict on a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// True at every n that was checked, from its threshold on.
    Holds,
    /// There is a counterexample.
    Fails,
    /// No n that was checked reaches the threshold.
    Unchecked,
    /// A claim about a limit gets a figure, not a verdict.
    Measured,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What checking a claim showed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The verdict.
    pub status: Status,
    /// The n and the parameters that were checked.
    pub range: String,
    /// The last n at which the statement is untrue, below its threshold too.
    pub exceptions: String,
    /// The smallest counterexample, or the measured figure.
    pub detail: String,
    /// The n for which [strategy stealing](Solver::prove) proves it, with the published threshold where ours
    /// is lower. It is `open` where no proof was found, and empty for a claim that is not about a winner.
    pub proved: String,
}

/// Every claim, in the order of the papers.
pub fn all() -> impl Iterator<Item = &'static Claim> {
    generalized::CLAIMS
        .iter()
        .chain(&multiplayer::CLAIMS)
        .chain(&later::CLAIMS)
        .chain(&positions::CLAIMS)
        .chain(&bergman::CLAIMS)
        .chain(&ordered::CLAIMS)
}

impl Claim {
    /// Checks every n up to `max_n`, or else up to the default.
    pub fn check(&self, solver: &Solver, max_n: Option<u64>) -> Result<Finding> {
        match max_n {
            Some(0) => bail!(Input, "`max_n` must be at least 1"),
            Some(n) if n > MAX_N => bail!(TooLarge, "`max_n` passes the limit of {MAX_N}"),
            _ => {}
        }
        solver.router.call(|_| (self.check)(solver, max_n.unwrap_or(self.default_max_n)))
    }
}

/// Runs `test` for each n, largest first, so that one that is too large is refused at once. Small
/// games cannot keep the threads busy, and run side by side.
fn each_n<T: Send>(max_n: u64, test: impl Fn(u64) -> Result<T> + Sync) -> Result<Vec<(u64, T)>> {
    const SMALL: u64 = 160;
    let test = |n| test(n).map(|outcome| (n, outcome));
    let mut outcomes: Vec<_> = (SMALL + 1..=max_n).rev().map(test).try_collect()?;
    let small = (1..=max_n.min(SMALL)).rev().collect_vec();
    for some in small.chunks(2 * rayon::current_num_threads()) {
        outcomes
            .extend(some.par_iter().with_max_len(1).map(|&n| test(n)).collect::<Result<Vec<_>>>()?);
    }
    Ok(outcomes)
}

/// A claim for one choice of its parameters.
struct Case {
    /// Such as `p=7`. Empty if the claim has no parameters.
    label: String,
    /// The least n that the claim speaks of.
    threshold: u64,
    /// Each n at which the statement is untrue, with the reason.
    exceptions: Vec<(u64, String)>,
    /// Whether it is proved for every n past those that were checked, if a proof was sought.
    is_proved: Option<bool>,
}

impl Case {
    /// `test` gives the reason why the statement is untrue at n, if it is.
    fn check(
        label: &str,
        threshold: u64,
        max_n: u64,
        test: impl Fn(u64) -> Result<Option<String>> + Sync,
    ) -> Result<Self> {
        let exceptions =
            each_n(max_n, test)?.into_iter().filter_map(|(n, reason)| Some((n, reason?)));
        Ok(Self {
            label: label.into(),
            threshold,
            exceptions: exceptions.collect(),
            is_proved: None,
        })
    }

    /// That a player wins the two-player game, checked and if possible proved.
    fn won_by(
        solver: &Solver,
        label: &str,
        game: &Game,
        player: Player,
        threshold: u64,
        max_n: u64,
    ) -> Result<Self> {
        let test = |n| unless_won_by(solver, &standard(game, n)?, player);
        let case = Self::check(label, threshold, max_n, test)?;
        let winner = player.number().to_string();
        let is_proved =
            wins_past(&solver.router, game, &[Seating::two_players()], Some(&winner), max_n)?;
        Ok(Self { is_proved: Some(is_proved), ..case })
    }

    fn proved(&self) -> String {
        let ours = self.last_exception().map_or(1, |last| last + 1);
        match self.is_proved {
            None => String::new(),
            Some(false) => "open".into(),
            Some(true) if ours < self.threshold => {
                format!("n >= {ours} (published: {})", self.threshold)
            }
            Some(true) => format!("n >= {ours}"),
        }
    }

    fn last_exception(&self) -> Option<u64> {
        self.exceptions.iter().map(|&(n, _)| n).max()
    }
}

impl Finding {
    /// `parameters` describes the cases, such as `p = 7..12`.
    fn judge(parameters: &str, max_n: u64, cases: &[Case]) -> Self {
        let counterexamples = cases.iter().flat_map(|case| {
            case.exceptions
                .iter()
                .filter(|(n, _)| *n >= case.threshold)
                .map(move |(n, reason)| (n, &case.label, reason))
        });

        let unreached = cases.iter().filter(|case| case.threshold > max_n).collect_vec();
        let (status, detail) = match counterexamples.min_by_key(|&(n, ..)| n) {
            Some((n, label, reason)) => {
                (Status::Fails, format!("{}: {reason}", format!("n={n} {label}").trim_end()))
            }
            None if unreached.len() == cases.len() => {
                (Status::Unchecked, "the range ends below the threshold".into())
            }
            None => (Status::Holds, String::new()),
        };

        let mut finding = Self { status, ..Self::measure(parameters, max_n, cases, detail) };
        if status != Status::Unchecked && !unreached.is_empty() {
            finding.range +=
                &format!("; unchecked: {}", unreached.iter().map(|case| &case.label).join(", "));
        }
        finding
    }

    fn measure(parameters: &str, max_n: u64, cases: &[Case], detail: String) -> Self {
        let for_each_case = |say: fn(&Case) -> String| match cases.iter().map(say).all_equal_value()
        {
            Ok(same) => same,
            _ => cases.iter().map(|case| format!("{}: {}", case.label, say(case))).join("; "),
        };
        let exceptions =
            for_each_case(|case| case.last_exception().map_or("none".into(), |n| n.to_string()));
        let proved = for_each_case(Case::proved);
        let range = [&format!("n = 1..{max_n}"), parameters]
            .into_iter()
            .filter(|part| !part.is_empty())
            .join("; ");
        Self { status: Status::Measured, range, exceptions, detail, proved }
    }

    /// For a claim with no parameters.
    fn single(
        threshold: u64,
        max_n: u64,
        test: impl Fn(u64) -> Result<Option<String>> + Sync,
    ) -> Result<Self> {
        Ok(Self::judge("", max_n, &[Case::check("", threshold, max_n, test)?]))
    }
}

fn standard(game: &Game, n: u64) -> Result<Problem> {
    Problem::new(game.clone(), Variant::Standard, n)
}

/// The games with c and k from 1 to 3, each with its label.
fn small_games() -> impl Iterator<Item = (String, Game)> {
    (1..=3)
        .cartesian_product(1..=3)
        .filter_map(|(c, k)| Some((format!("c={c} k={k}"), Game::new(c, k).ok()?)))
}

/// Z and IZ: the number of summands in n's decomposition, and the sum of their indices.
fn summands(rules: &Rules) -> (u64, u64) {
    (1..)
        .zip(rules.decomposition())
        .fold((0, 0), |(z, iz), (index, count)| (z + count, iz + index * count))
}

/// A game as evidence.
fn cite(game: &[Move]) -> String {
    format!("{} turns ({})", game.len(), game.iter().join(" "))
}

/// The reason why `player` is not the winner, if that is so.
fn unless_won_by(solver: &Solver, problem: &Problem, player: Player) -> Result<Option<String>> {
    let winner = solver.solve(problem)?.winner;
    Ok((winner != player).then(|| format!("Player {} wins", winner.number())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;

    fn player_two_wins(game: &Game, threshold: u64, max_n: u64) -> Finding {
        let solver = Solver::new(Options::default()).unwrap();
        let case = Case::won_by(&solver, "", game, Player::Two, threshold, max_n).unwrap();
        Finding::judge("", max_n, &[case])
    }

    #[test]
    fn a_wrong_claim_fails_with_its_smallest_counterexample() {
        let finding = player_two_wins(&Game::TRIBONACCI, 1, 30);
        assert_eq!((finding.status, &*finding.exceptions), (Status::Fails, "6"));
        assert_eq!(finding.detail, "n=2: Player 1 wins");
        assert_eq!(player_two_wins(&Game::TRIBONACCI, 6, 30).detail, "n=6: Player 1 wins");
        assert_eq!(player_two_wins(&Game::TRIBONACCI, 7, 30).status, Status::Holds);
    }

    #[test]
    fn a_claim_is_proved_only_if_it_is_true_and_the_range_reaches_the_proof() {
        assert_eq!(player_two_wins(&Game::FIBONACCI, 3, 11).proved, "n >= 3");
        assert_eq!(player_two_wins(&Game::FIBONACCI, 9, 11).proved, "n >= 3 (published: 9)");
        assert_eq!(player_two_wins(&Game::FIBONACCI, 3, 10).proved, "open");
        assert_eq!(player_two_wins(&Game::new(2, 1).unwrap(), 1, 60).proved, "open");
    }

    #[test]
    fn a_range_below_the_threshold_is_unchecked() {
        assert_eq!(player_two_wins(&Game::FIBONACCI, 31, 30).status, Status::Unchecked);
        assert_eq!(player_two_wins(&Game::FIBONACCI, 30, 30).status, Status::Holds);
    }
}

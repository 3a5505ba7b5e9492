//! From an argument for large n to a theorem with a sharp threshold: check it, and solve every smaller n.

use super::{
    argument::{Argument, Named},
    check::{Checked, check},
    opening::Opening,
    search::Discovery,
};
use crate::{
    analysis::{attempts::Diary, teams::teams, winner},
    error::{Error, Result},
    game::{Game, Problem, Seating, Variant},
    router::{Question, Router},
};
use itertools::Itertools;

/// What [`Solver::prove`](crate::Solver::prove) found for one seating.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProofSearch {
    /// `None` for two players.
    pub seating: Option<Seating>,
    /// Without one the question is open, which says nothing of its answer.
    pub proof: Option<Proof>,
    /// The proof's moves lie within so many turns of the start. Without one, how deep the search went.
    pub depth: usize,
    /// How many positions the proof names. Without one, how many the search looked at.
    pub positions: usize,
}

impl ProofSearch {
    /// `proved` or `open`.
    pub fn status(&self) -> &'static str {
        if self.proof.is_some() { "proved" } else { "open" }
    }
}

/// A theorem that has passed the checker. [`explain`](crate::explain) puts its proof into words, and
/// [`Sketch`](crate::drawing::Sketch) draws it.
#[derive(Clone, Debug)]
pub struct Proof {
    /// Who wins for every n from the threshold on, as [`Solver::teams`](crate::Solver::teams) names them.
    /// Two players are `1` and `2`.
    pub winner: Option<String>,
    /// One more than the last exception.
    pub threshold: u64,
    /// Every n with another winner.
    pub exceptions: Vec<u64>,
    /// From this n on the winner is proved by strategy stealing. Each n below it was solved.
    pub proved_from: u64,
    /// The largest n for which the theorem is shown, unless it holds for every n; see
    /// [`Game::is_known_for_every_n`].
    pub up_to: Option<u64>,
    pub(crate) game: Game,
    pub(crate) seating: Seating,
    /// The winners of those, from n = 1.
    pub(crate) small_cases: Vec<Option<String>>,
    pub(crate) argument: Argument,
}

impl Proof {
    /// Such as `n ≥ 5`, or `5 ≤ n ≤ 256` for a theorem with a bound.
    pub(crate) fn range_from(&self, least: u64) -> String {
        range(least, self.up_to)
    }
}

pub fn range(least: u64, most: Option<u64>) -> String {
    most.map_or_else(|| format!("n ≥ {least}"), |most| format!("{least} ≤ n ≤ {most}"))
}

pub fn seated(seating: Option<&Seating>) -> Seating {
    seating.cloned().unwrap_or_else(Seating::two_players)
}

/// What the small cases ask of the engines.
fn question(seatings: &[Option<&Seating>]) -> Question {
    match seatings {
        [None] => Question::Winner,
        _ => Question::Teams(seatings.iter().map(|&one| seated(one)).collect_vec().into()),
    }
}

/// Refuses what could not be solved even for one n, such as misère play among three teams.
pub fn check_seatings(router: &Router, game: &Game, seatings: &[Option<Seating>]) -> Result<()> {
    game.check_unordered("a proof for every n")?;
    let question = question(&seatings.iter().map(Option::as_ref).collect_vec());
    router.route(&Problem::new(game.clone(), Variant::Standard, 1)?, &question).map(drop)
}

/// Checks what was found for each seating, be it by the prover or by whoever wrote a certificate. The proofs
/// still lack their small cases.
pub fn examine_all(
    opening: &Opening,
    seatings: &[Option<Seating>],
    found: Vec<Discovery>,
) -> Result<Vec<ProofSearch>> {
    let checked = seatings.iter().zip(found).map(|(seating, found)| {
        examine(opening, seating.clone(), found).map_err(|flaw| unsound(seating.as_ref(), &flaw))
    });
    checked.collect()
}

/// Solves their small cases, and so finds their thresholds.
pub fn conclude(
    router: &Router,
    game: &Game,
    mut searches: Vec<ProofSearch>,
) -> Result<Vec<ProofSearch>> {
    solve_small_cases(router, game, &mut searches)?;
    for proof in searches.iter_mut().filter_map(|search| search.proof.as_mut()) {
        let cases = (1..).zip(&proof.small_cases);
        proof.exceptions = cases.filter(|(_, own)| **own != proof.winner).map(|(n, _)| n).collect();
        proof.threshold = proof.exceptions.last().map_or(1, |last| last + 1);
    }
    Ok(searches)
}

pub fn unsound(seating: Option<&Seating>, flaw: &str) -> Error {
    let sides = seating.map_or_else(|| "two players".into(), Seating::to_string);
    Error::Check(format!("the proof for {sides} is unsound: {flaw}"))
}

fn examine(
    opening: &Opening,
    seating: Option<Seating>,
    found: Discovery,
) -> Result<ProofSearch, String> {
    let (argument, proved_from) = match found {
        Discovery::Argument { argument, proved_from } => (argument, proved_from),
        Discovery::Nothing { depth } => {
            let depth = depth.min(opening.depth());
            return Ok(ProofSearch {
                seating,
                proof: None,
                depth,
                positions: opening.within(depth),
            });
        }
    };

    let seats = seated(seating.as_ref());
    let Checked { winner, up_to } = check(&opening.game, &seats, proved_from, &argument)?;
    let reach =
        |named: &Named| Some(opening.depth_of(&named.counts)? + usize::from(named.moves.is_some()));
    let depths = argument.named.iter().map(reach);
    let depth = depths.collect::<Option<Vec<_>>>().and_then(|depths| depths.into_iter().max());

    Ok(ProofSearch {
        seating,
        depth: depth.ok_or("it names a position that lies beyond its depth")?,
        positions: argument.named.len(),
        proof: Some(Proof {
            winner,
            threshold: proved_from,
            exceptions: Vec::new(),
            proved_from,
            up_to,
            game: opening.game.clone(),
            seating: seats,
            small_cases: Vec::new(),
            argument,
        }),
    })
}

/// The seatings share each n. The largest comes first, so that one that is too large is refused at once.
fn solve_small_cases(router: &Router, game: &Game, searches: &mut [ProofSearch]) -> Result<()> {
    let proofs = searches.iter().filter_map(|search| search.proof.as_ref());
    let last = proofs.map(|proof| proof.proved_from).max().unwrap_or(1);

    for n in (1..last).rev() {
        let mut seatings = Vec::new();
        let mut cases = Vec::new();
        for ProofSearch { seating, proof, .. } in &mut *searches {
            if let Some(proof) = proof.as_mut().filter(|proof| n < proof.proved_from) {
                seatings.push(seating.as_ref());
                cases.push(&mut proof.small_cases);
            }
        }

        let question = question(&seatings);
        let route = router.route(&Problem::new(game.clone(), Variant::Standard, n)?, &question)?;
        let winners = match &question {
            Question::Teams(seatings) => teams(route, seatings, Diary::default())?,
            _ => vec![Some(winner::solve(route, Diary::default())?.winner.number().to_string())],
        };
        for (own, winner) in cases.into_iter().zip(winners) {
            own.push(winner);
        }
    }

    for proof in searches.iter_mut().filter_map(|search| search.proof.as_mut()) {
        proof.small_cases.reverse();
    }
    Ok(())
}

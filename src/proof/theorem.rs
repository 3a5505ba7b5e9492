//! From an argument for large n to a theorem with a sharp threshold: check it, and solve every smaller n.

use super::{
    argument::{Argument, Named},
    check::check,
    opening::Opening,
    search::Found,
};
use crate::{
    analysis::{teams::teams, winner},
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
    pub(crate) game: Game,
    pub(crate) seating: Seating,
    /// The winners of those, from n = 1.
    pub(crate) small_cases: Vec<Option<String>>,
    pub(crate) argument: Argument,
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

/// Checks what was found for each seating, be it by the prover or by whoever wrote a certificate.
pub fn conclude(
    router: &Router,
    opening: &Opening,
    seatings: &[Option<Seating>],
    found: Vec<Found>,
) -> Result<Vec<ProofSearch>> {
    let checked = seatings.iter().zip(found).map(|(seating, found)| {
        examine(opening, seating.clone(), found).map_err(|flaw| {
            Error::Check(format!("the proof for {} is unsound: {flaw}", describe(seating.as_ref())))
        })
    });
    let mut searches: Vec<ProofSearch> = checked.try_collect()?;

    solve_small_cases(router, &opening.game, &mut searches)?;
    for proof in searches.iter_mut().filter_map(|search| search.proof.as_mut()) {
        let cases = (1..).zip(&proof.small_cases);
        proof.exceptions = cases.filter(|(_, own)| **own != proof.winner).map(|(n, _)| n).collect();
        proof.threshold = proof.exceptions.last().map_or(1, |last| last + 1);
    }
    Ok(searches)
}

pub fn describe(seating: Option<&Seating>) -> String {
    seating.map_or_else(|| "two players".into(), Seating::to_string)
}

/// The proof that it returns still lacks its small cases.
fn examine(
    opening: &Opening,
    seating: Option<Seating>,
    found: Found,
) -> Result<ProofSearch, String> {
    let (argument, proved_from) = match found {
        Found::Argument { argument, proved_from } => (argument, proved_from),
        Found::Nothing { depth } => {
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
    let winner = check(&opening.game, &seats, proved_from, &argument)?;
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
            game: opening.game.clone(),
            seating: seats,
            small_cases: vec![None; proved_from as usize - 1],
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
            if let Some(case) = proof.as_mut().and_then(|it| it.small_cases.get_mut(n as usize - 1))
            {
                seatings.push(seating.as_ref());
                cases.push(case);
            }
        }

        let question = question(&seatings);
        let route = router.route(&Problem::new(game.clone(), Variant::Standard, n)?, &question)?;
        let winners = match &question {
            Question::Teams(seatings) => teams(route, seatings, None)?,
            _ => vec![Some(winner::solve(route, None, None)?.winner.number().to_string())],
        };
        for (case, winner) in cases.into_iter().zip(winners) {
            *case = winner;
        }
    }
    Ok(())
}

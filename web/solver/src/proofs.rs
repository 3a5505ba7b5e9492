//! Proofs for every n, to be stepped through.

use crate::subject::Subject;
use zeckgame::{ProofSearch, Result, Solver, walkthrough::Walkthrough};

pub fn prove(solver: &Solver, subject: &Subject) -> Result<Option<Walkthrough>> {
    subject.variant.check_for_every_n()?;
    let search = solver.prove(&subject.game()?, subject.seating()?.as_ref(), None)?;
    Ok(search.proof.as_ref().map(Walkthrough::new))
}

/// Checks a whole certificate, and takes the proof for these seats from it.
pub fn check(solver: &Solver, certificate: &str, seats: &str) -> Result<Option<Walkthrough>> {
    let searches = solver.verify_certificate(&certificate.parse()?)?;
    let is_wanted = |search: &&ProofSearch| {
        search.seating.as_ref().map(ToString::to_string).unwrap_or_default() == seats
    };
    Ok(searches
        .iter()
        .find(is_wanted)
        .and_then(|search| search.proof.as_ref())
        .map(Walkthrough::new))
}

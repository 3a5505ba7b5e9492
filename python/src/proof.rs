//! A row of `prove`, as a dict.

use pyo3::prelude::*;
use std::slice;
use zeckgame::{Certificate, Figure, Game, ProofSearch, drawing::Sketch, explain};

#[derive(IntoPyObject)]
enum Winner {
    Player(u64),
    Team(String),
}

#[derive(IntoPyObject)]
pub struct ProofRow {
    seats: Option<String>,
    status: &'static str,
    winner: Option<Winner>,
    threshold: Option<u64>,
    exceptions: Option<Vec<u64>>,
    proved_from: Option<u64>,
    depth: usize,
    positions: usize,
    up_to: Option<u64>,
    explanation: Option<String>,
    /// As SVG, unless the proof is too large to draw.
    figure: Option<String>,
    certificate: String,
}

impl ProofRow {
    pub fn new(game: &Game, search: &ProofSearch, figure: &Figure) -> Self {
        let winner = |name: Option<&str>| {
            let name = name.unwrap_or("none");
            let player = name.parse().ok().filter(|_| search.seating.is_none());
            player.map_or_else(|| Winner::Team(name.into()), Winner::Player)
        };
        let proof = search.proof.as_ref();
        let sketch = proof.and_then(|proof| Sketch::of_proof(proof).ok());
        Self {
            seats: search.seating.as_ref().map(ToString::to_string),
            status: search.status(),
            winner: proof.map(|proof| winner(proof.winner.as_deref())),
            threshold: proof.map(|proof| proof.threshold),
            exceptions: proof.map(|proof| proof.exceptions.clone()),
            proved_from: proof.map(|proof| proof.proved_from),
            depth: search.depth,
            positions: search.positions,
            up_to: proof.and_then(|proof| proof.up_to),
            explanation: proof.map(|proof| explain::text(proof, figure.notation)),
            figure: sketch.map(|sketch| sketch.svg(figure)),
            certificate: Certificate::new(game, slice::from_ref(search)).to_string(),
        }
    }
}

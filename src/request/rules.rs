//! What a game's rules come to, so that its author can check them.

use super::{Ask, Desk};
use crate::{
    error::Result,
    game::{Move, Problem, Variant},
    router::Engine,
    rows::{Cell, Column, Head, Kind},
};

/// A two-sided game lists the moves that take a piece so near to a(0).
const NEAR: i64 = 3;

pub struct OfRules;

impl Ask for OfRules {
    fn answer(&self, desk: &mut Desk<'_>) -> Result<()> {
        let problem = desk.subject.problem("rules")?;
        let n = problem.n();
        let game = problem.game();
        let kinds = Kind::one_of(["term", "move", "last resort", "engine", "variant"]);
        desk.begin(Head::new([
            Column::new("kind", kinds),
            Column::text("name"),
            Column::text("detail"),
        ]))?;

        let mut rows = Vec::new();
        let mut add = |kind: &str, name: String, detail: String| {
            rows.push([kind, &name, &detail].map(Cell::text).to_vec())
        };

        for (index, term) in (1..).zip(game.terms().take_while(|&term| term <= n)) {
            add("term", format!("a({index})"), term.to_string());
        }

        // Those of a two-sided game go on in both directions.
        let is_shown = |one: &Move| {
            !game.is_two_sided()
                || one.takes().indexed_piles().any(|(index, _)| index.abs() <= NEAR)
        };
        for one in problem.moves().filter(is_shown) {
            add(
                if one.is_last_resort() { "last resort" } else { "move" },
                one.to_string(),
                one.equation(),
            );
        }

        for engine in Engine::all_for(&problem) {
            let verdict = match engine.obstacle(&problem) {
                Some(obstacle) => format!("no: {obstacle}"),
                None => format!("yes: {}", engine.ground(&problem)),
            };
            add("engine", engine.to_string(), verdict);
        }

        let reversed = match Problem::new(game, Variant::Reversed, n) {
            Ok(reversed) => format!("yes: it starts from {}", reversed.start()),
            Err(refusal) => format!("no: {refusal}"),
        };
        add("variant", Variant::Reversed.to_string(), reversed);
        desk.show.rows(&rows)
    }
}

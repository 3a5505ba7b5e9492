//! `rules`: what a game's rules come to, so that its author can check them.

use super::{
    args::{GameArgs, Output, RulesFile},
    session::Session,
};
use crate::{
    Engine, Move, Numbers, Problem, Result, Variant,
    cli::table::row::{Cell, Column, Kind},
};
use clap::Args;

/// A two-sided game lists the moves that take a piece so near to a(0).
const NEAR: i64 = 3;

/// List a game's terms and moves, and say which engines can run it
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame rules --game quilt
  zeckgame rules --game black-hole:5 --format csv
  zeckgame rules --game 2,1 --up-to 1000")]
pub struct Rules {
    /// A rules file
    #[arg(id = "path", value_name = "FILE", conflicts_with_all = ["game", "rules_file"], value_parser = RulesFile::parser(None))]
    file: Option<RulesFile>,
    /// The n whose terms and moves are listed
    #[arg(long, value_name = "N", default_value = "100", value_parser = Numbers::parse_one, allow_negative_numbers = true)]
    up_to: u64,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    output: Output,
}

impl Rules {
    pub fn run(self, session: &Session) -> Result<()> {
        let rules = self.rules.or_file(self.file);
        let n = self.up_to;
        let game = rules.game();
        let problem = rules.problem(n)?;
        let kind =
            Column::new("kind", Kind::one_of(["term", "move", "last resort", "engine", "variant"]));

        self.output.open(session, &[kind, Column::text("name"), Column::text("detail")], None)?;
        rules.echo(session, &format!("n = {n}"));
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

        let ending = match (game.is_known_for_every_n(), game.is_two_sided()) {
            (true, _) => String::new(),
            (false, true) => ", within the indices that the program takes".into(),
            (false, false) => format!(", up to n = {}", game.max_total()),
        };
        let ending = format!("no mix of moves returns to where it began{ending}");
        let engines = [
            (Engine::Dense, "play reaches every partition of n, and each move makes a larger term"),
            (Engine::Frontier, &ending),
            (Engine::Reference, "for small n"),
        ];
        let for_lists = game.is_ordered().then_some((Engine::Ordered, "play reaches every list"));
        for (engine, reason) in engines.into_iter().chain(for_lists) {
            let verdict = engine
                .obstacle(&problem)
                .map_or(format!("yes: {reason}"), |obstacle| format!("no: {obstacle}"));
            add("engine", engine.to_string(), verdict);
        }

        let reversed = match Problem::new(game, Variant::Reversed, n) {
            Ok(reversed) => format!("yes: it starts from {}", reversed.start()),
            Err(refusal) => format!("no: {refusal}"),
        };
        add("variant", Variant::Reversed.to_string(), reversed);
        session.rows(&rows)
    }
}

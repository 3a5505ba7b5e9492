//! Rules of play, tested and simulated.

use crate::support::{column, expected, numbers, rows, run};
use itertools::Itertools;
use zeckgame::{Game, Options, Playbook, Problem, Solver, Variant};

#[test]
fn a_rule_fails_where_expected_and_by_a_game_that_follows_it() {
    let solver = Solver::new(Options::default()).unwrap();
    let all = expected("strategies").into_iter();
    for ([variant, strategy, player], wanted) in
        all.into_group_map_by(|row| ["variant", "strategy", "player"].map(|name| row[name].clone()))
    {
        let ns = column(&wanted, "n").join(",");
        let found = rows(&format!(
            "strategy {ns} --variant {variant} --player {player} --strategy '{strategy}'"
        ));
        for name in ["status", "turns"] {
            assert_eq!(column(&found, name), column(&wanted, name), "{strategy}");
        }

        let variant: Variant = serde_json::from_value(variant.into()).unwrap();
        let playbook: Playbook = strategy.parse().unwrap();
        let player: usize = player.parse().unwrap();
        for row in found.iter().filter(|row| row["status"] == "fails") {
            let problem =
                Problem::new(Game::FIBONACCI, variant, row["n"].parse().unwrap()).unwrap();
            let labels = solver.labels(&problem).unwrap();
            let mut at = problem.start();
            let mut blunders = Vec::new();
            for (turn, name) in (1..).zip(row["game"].split_whitespace()) {
                let one = at.moves(variant).find(|one| one.to_string() == name).unwrap();
                let next = at.play(&one).unwrap();
                if turn % 2 == player % 2 {
                    assert!(playbook.choose(&at, variant).unwrap().is_none_or(|own| own == one));
                    let is_won = |position| !labels.is_losing(position).unwrap();
                    blunders.extend((is_won(&at) && is_won(&next)).then(|| turn.to_string()));
                }
                at = next;
            }

            let turns = row["game"].split_whitespace().count();
            assert!(
                at.moves(variant).next().is_none()
                    && turns % 2 != player % 2
                    && turns.to_string() == row["turns"]
            );
            assert_eq!(row["blunder"], blunders.first().cloned().unwrap_or_default());
        }
    }
}

#[test]
fn a_free_or_perfect_player_wins_what_can_be_won() {
    for (game, list) in ["", "--misere", "--variant accelerated", "--game quilt"]
        .into_iter()
        .cartesian_product(["random", "perfect"])
    {
        let statuses = rows(&format!("strategy 1..16 {game} --player 2 --strategy {list}"));
        let winners =
            column(&statuses, "status").join("").replace("wins", "2").replace("fails", "1");
        assert_eq!(winners, column(&rows(&format!("solve 1..16 {game}")), "winner").join(""));
    }
}

#[test]
fn a_range_names_its_smallest_failure() {
    let out = run("strategy 20,3..12 --player 2 --strategy Combine-Largest").ok().out;
    assert!(out.ends_with("The smallest n that fails is 7.\n"));
    run("strategy 9 --player 2 --strategy C2,S1").fails(2, "no move S1");
    run("strategy 9 --player 2 --strategy C1x2").fails(2, "accelerated");
    run("strategy 9 --player 2 --strategy best").fails(2, "split-largest");
    run("strategy 200 --player 2 --strategy C9 --memory 1M").fails(2, "outgrew");
}

#[test]
fn a_rule_is_tested_beyond_what_can_be_solved() {
    let ran = run("strategy 150 --player 2 --strategy greedy --memory 8M --engine frontier");
    assert!(ran.fails(0, "no blunder is named").out.contains("fails"));
}

#[test]
fn each_player_simulates_a_list_of_their_own() {
    let lengths =
        |lists: &str| numbers(&rows(&format!("simulate 30 --games 300 {lists}")), "length");
    let against_perfect = lengths("--strategy random --strategy perfect");
    assert!(against_perfect.len() > 3 && against_perfect.iter().all(|length| length % 2 == 0));
    assert!(lengths("--strategy perfect --strategy C2").iter().any(|length| length % 2 == 1));
    assert_eq!(
        lengths("--strategy S2,S3,S4,S5,S6,C1,C2,C3,C4,C5,C6"),
        lengths("--strategy split-smallest")
    );
    run("simulate 9 --strategy C1 --strategy C2 --strategy S2").fails(2, "each of the 2");
    run("simulate 9 --strategy perfect --players 3").fails(2, "two players");
}

//! Seeded random rules, and the tests that take them.

mod circles;
mod engines;
mod proofs;

use itertools::Itertools;
use rand::{RngExt, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

/// Some pieces from `terms`, which start with 1, that add up to `worth`.
fn side(random: &mut ChaCha8Rng, terms: &[u64], mut worth: u64) -> String {
    let mut pieces = Vec::new();
    while worth > 0 {
        let fitting = &terms[..terms.partition_point(|&term| term <= worth)];
        pieces.push(*fitting[fitting.len().saturating_sub(3)..].choose(random).unwrap());
        worth -= pieces[pieces.len() - 1];
    }
    if pieces.is_empty() { "nothing".into() } else { pieces.iter().join("+") }
}

/// Rules with one final position, so that they can be reversed.
fn recurrence(random: &mut ChaCha8Rng) -> String {
    let near = random.random_range(1..=3);
    let far = random.random_range(1..=near);
    let second = near + 1;
    let moves =
        [format!("a(i)^{far} + a(i+1)^{near} -> a(i+2)"), format!("a(i)^{second} -> greedy")];
    format!("terms = [1, {second}]\nnext = [{near}, {far}]\nmoves = {moves:?}")
}

/// Tame rules make every term from smaller ones. The others may do anything.
fn rules(random: &mut ChaCha8Rng, is_tame: bool) -> String {
    let mut terms = vec![1];
    while terms.len() < 6 {
        let last = terms[terms.len() - 1];
        terms.push(last + random.random_range(1..=last.max(3)));
    }

    let mut moves = Vec::new();
    let mut last_resort = Vec::new();
    for (below, made) in terms.iter().enumerate().skip(1) {
        if is_tame || random.random_bool(0.8) {
            moves.push(format!("{} -> {made}", side(random, &terms[..below], *made)));
        }
    }

    for _ in 0..random.random_range(1..6) {
        let top = random.random_range(2..terms.len());
        let extra = random.random_range(1..6);
        if is_tame {
            let takes = terms[top - 1];
            let copies = terms[top] / terms[top - 1] + extra % 2 + 1;
            let change = side(random, &terms[..top - 1], copies * takes - terms[top]);
            moves.push(format!("{takes}^{copies} -> {}+{change}", terms[top]));
            continue;
        }

        let worth = terms[top] + extra;
        let lost = random.random_range(0..12u64).saturating_sub(9);
        let one =
            format!("{} -> {}", side(random, &terms, worth), side(random, &terms, worth - lost));
        if random.random_bool(0.4) { last_resort.push(one) } else { moves.push(one) }
    }

    format!(
        "terms = {terms:?}\nmoves = {moves:?}\nlast_resort = {last_resort:?}\nloses_value = true"
    )
}

//! Plays games instead of enumerating them. Game i draws from stream i of the seed, so a result
//! does not depend on which thread plays what.

use super::labels::{self, Detail, Labels};
use crate::{
    error::{Result, bail},
    game::{Playbook, Preferences, Problem, Rules, Turn, Variant},
    router::Router,
};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// One such game would take an hour.
const MAX_TURNS: u128 = 100_000_000_000;

/// How games are to be played. Start from [`Simulation::new`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Simulation {
    /// How many.
    pub games: u64,
    /// The same seed gives the same games, on any number of threads.
    pub seed: u64,
    /// Each game starts from a position of n drawn uniformly.
    pub random_start: bool,
    /// For the seats in turn. Where a seat's leaves the choice free, or there are none, a turn is drawn uniformly.
    pub playbooks: Vec<Playbook>,
}

impl Simulation {
    /// So many games of random turns from the problem's start, with the seed 0.
    pub fn new(games: u64) -> Self {
        Self { games, seed: 0, random_start: false, playbooks: Vec::new() }
    }

    /// Refuses a problem whose games may be too long to play.
    pub fn check(problem: &Problem) -> Result<()> {
        problem.game().check_unordered("a simulation")?;
        if problem.rules.length_bound(&problem.start) > MAX_TURNS {
            bail!(
                TooLarge,
                "a game from {problem} may take over 10^11 turns, the limit for a simulation"
            );
        }
        problem.check()
    }
}

/// How many games had each value of some number.
pub type Histogram = BTreeMap<u64, u64>;

/// That of the length.
pub fn lengths(router: &Router, problem: &Problem, simulation: &Simulation) -> Result<Histogram> {
    Ok(simulate(router, problem, simulation, 1, |length, _| length[0] += 1)?.remove(0))
}

/// For each of the problem's moves, that of the times that it was played.
pub fn moves(
    router: &Router,
    problem: &Problem,
    simulation: &Simulation,
) -> Result<Vec<Histogram>> {
    let count = |plays: &mut [u64], turn: Turn| plays[turn.which] += turn.times;
    simulate(router, problem, simulation, problem.rules.moves.len(), count)
}

/// Each game has so many counters, which `count` advances at every turn.
fn simulate(
    router: &Router,
    problem: &Problem,
    simulation: &Simulation,
    counters: usize,
    count: impl Fn(&mut [u64], Turn) + Sync,
) -> Result<Vec<Histogram>> {
    Simulation::check(problem)?;
    let rules = &problem.rules;
    if simulation.random_start && rules.game.is_two_sided() {
        bail!(
            Input,
            "a random start is a partition of n, and the {} game is two-sided",
            rules.game
        );
    }
    let monitor = &router.monitor;
    let playbooks = &simulation.playbooks;
    let seats: Vec<Preferences> =
        playbooks.iter().map(|playbook| playbook.under(rules)).try_collect()?;
    let solve = || match playbooks.len() {
        3.. => bail!(Input, "perfect play is for two players"),
        _ => labels::covering(router, problem, Detail::Winner),
    };
    let labels = playbooks.iter().any(Playbook::needs_labels).then(solve).transpose()?;
    let is_plain = !seats.is_empty()
        || rules.variant == Variant::Accelerated
        || rules.game.is_two_sided()
        || rules.moves.len() > 64 * WORDS
        || rules.moves.iter().any(|one| one.is_last_resort);
    let bars = (!is_plain).then(|| Bars::new(rules));
    let starts = simulation.random_start.then(|| Sampler::new(rules));
    let play = |game: u64| {
        let mut random = ChaCha8Rng::seed_from_u64(simulation.seed);
        random.set_stream(game);
        let counts = starts
            .as_ref()
            .map_or_else(|| problem.start.clone(), |starts| starts.draw(&mut random));
        let mut counted = vec![0; counters];
        let see = |turn| count(&mut counted, turn);
        match &bars {
            None => play_plainly(rules, counts, &seats, labels.as_ref(), &mut random, see)?,
            Some(bars) if rules.moves.len() <= 64 => {
                bars.play::<1>(rules, counts, &mut random, see)
            }
            Some(bars) => bars.play::<WORDS>(rules, counts, &mut random, see),
        }
        monitor.tick(1).map(|()| counted)
    };

    monitor.begin(problem, Some(simulation.games));
    let empty = || vec![Histogram::new(); counters];
    let parts = (0..simulation.games).into_par_iter().try_fold(empty, |mut all, game| {
        for (histogram, value) in all.iter_mut().zip(play(game)?) {
            *histogram.entry(value).or_default() += 1;
        }
        Ok(all)
    });
    parts.try_reduce(empty, |mut all, part| {
        for (histogram, more) in all.iter_mut().zip(part) {
            for (value, games) in more {
                *histogram.entry(value).or_default() += games;
            }
        }
        Ok(all)
    })
}

fn play_plainly(
    rules: &Rules,
    mut counts: Vec<u64>,
    seats: &[Preferences],
    labels: Option<&Labels>,
    random: &mut ChaCha8Rng,
    mut see: impl FnMut(Turn),
) -> Result<()> {
    let is_losing = |counts: &[u64]| labels.map_or(Ok(false), |labels| labels.loses_at(counts));
    let mut seats = seats.iter().cycle();
    loop {
        let chosen =
            seats.next().map_or(Ok(None), |seat| seat.choose(rules, &counts, is_losing))?;
        let Some(turn) = chosen.or_else(|| draw_turn(rules, &counts, random)) else {
            return rules.check_spread(&counts);
        };
        rules.moves[turn.which].play(&mut counts, turn.times);
        see(turn);
    }
}

fn draw_turn(rules: &Rules, counts: &[u64], random: &mut ChaCha8Rng) -> Option<Turn> {
    let degree = Some(rules.degree(counts)).filter(|&degree| degree > 0)?;
    let mut drawn = random.random_range(0..degree);
    rules.moves.iter().enumerate().find_map(|(which, one)| {
        let turns = rules.turns_of(one, counts);
        let times = drawn + 1;
        drawn = drawn.saturating_sub(turns);
        (times <= turns).then_some(Turn::new(which, times))
    })
}

/// Enough bits for the moves of any (c,k) game.
const WORDS: usize = 3;

/// For each term, the moves that are barred by holding fewer than so many copies of it.
/// Only the terms that a move touches need a new look after it.
struct Bars(Vec<Vec<(u64, [u64; WORDS])>>);

impl Bars {
    fn new(rules: &Rules) -> Self {
        let mut terms = vec![BTreeMap::<u64, [u64; WORDS]>::new(); rules.terms.len()];
        for (which, one) in rules.moves.iter().enumerate() {
            for pile in &one.takes {
                terms[pile.term].entry(pile.count).or_default()[which / 64] |= 1 << (which % 64);
            }
        }
        Self(terms.into_iter().map(Vec::from_iter).collect())
    }

    fn play<const W: usize>(
        &self,
        rules: &Rules,
        mut counts: Vec<u64>,
        random: &mut ChaCha8Rng,
        mut see: impl FnMut(Turn),
    ) {
        let barred_by = |term: usize, count: u64| -> [u64; W] {
            let word = |word: usize| {
                self.0[term]
                    .iter()
                    .fold(0, |all, bar| all | (bar.1[word] * u64::from(count < bar.0)))
            };
            std::array::from_fn(word)
        };

        let all: [u64; W] = std::array::from_fn(|word| {
            ((1u128 << rules.moves.len().saturating_sub(64 * word).min(64)) - 1) as u64
        });
        let mut barred: Vec<[u64; W]> =
            counts.iter().enumerate().map(|(term, &count)| barred_by(term, count)).collect();
        loop {
            let legal = barred
                .iter()
                .fold(all, |legal, barred| std::array::from_fn(|word| legal[word] & !barred[word]));
            let mut choices = [0u8; 64 * WORDS];
            let mut count = 0;
            for (word, mut bits) in legal.into_iter().enumerate() {
                while bits != 0 {
                    choices[count] = (64 * word) as u8 + bits.trailing_zeros() as u8;
                    count += 1;
                    bits = bits & (bits - 1);
                }
            }

            if count == 0 {
                return;
            }
            let which = usize::from(choices[random.random_range(0..count as u32) as usize]);
            let one = &rules.moves[which];
            see(Turn::once(which));
            one.play(&mut counts, 1);
            for pile in one.takes.iter().chain(&one.gives) {
                barred[pile.term] = barred_by(pile.term, counts[pile.term]);
            }
        }
    }
}

/// Draws positions of n uniformly, by Boltzmann sampling with rejection.
///
/// Each term S above the first gets j copies with probability proportional to x^(jS). Ones make
/// up the rest, and the draw is kept with probability x^ones, which leaves every position with
/// weight x^n. Any x will do; the one at which the mean sum is n wastes the fewest draws.
struct Sampler<'a> {
    rules: &'a Rules,
    /// −ln x
    decay: f64,
}

impl<'a> Sampler<'a> {
    fn new(rules: &'a Rules) -> Self {
        let mean = |decay: f64| {
            rules
                .terms
                .iter()
                .map(|&term| term as f64 / (decay * term as f64).exp_m1())
                .sum::<f64>()
        };
        let mut decays = std::iter::successors(Some(1.0), |decay| Some(decay * 0.97));
        Self { rules, decay: decays.find(|&decay| mean(decay) >= rules.n as f64).unwrap_or(1.0) }
    }

    fn draw(&self, random: &mut ChaCha8Rng) -> Vec<u64> {
        let mut exponential = || -(1.0 - random.random::<f64>()).ln() / self.decay;
        loop {
            let mut counts: Vec<u64> =
                self.rules.terms.iter().map(|&term| (exponential() / term as f64) as u64).collect();
            let mut piles = counts.iter().zip(&self.rules.terms).skip(1);
            let ones = piles.try_fold(self.rules.n, |rest, (count, &term)| {
                rest.checked_sub(count.checked_mul(term)?)
            });
            // The first draw is at least `ones` with probability x^ones.
            if let Some(ones) = ones.filter(|&ones| counts[0] >= ones) {
                counts[0] = ones;
                return counts;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;

    #[test]
    fn random_starts_are_uniform() {
        let rules = Rules::new(&Game::FIBONACCI, Variant::Standard, 14);
        let starts = Sampler::new(&rules);
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let seen = (0..49 * 2000).map(|_| starts.draw(&mut random)).counts();
        let chi_squared: f64 =
            seen.values().map(|&count| (count as f64 - 2000.0).powi(2) / 2000.0).sum();
        // With 48 degrees of freedom, one fair sample in a thousand exceeds 84.
        assert!(seen.len() == 49 && chi_squared < 84.0, "{chi_squared}");
    }

    #[test]
    fn wide_and_narrow_masks_play_the_same_game() {
        let rules = Rules::new(&Game::new(2, 2).unwrap(), Variant::Standard, 5000);
        let bars = Bars::new(&rules);
        let random = ChaCha8Rng::seed_from_u64(2);
        let [mut narrow, mut wide] = [Vec::new(), Vec::new()];
        bars.play::<1>(&rules, rules.ones(), &mut random.clone(), |turn| narrow.push(turn));
        bars.play::<WORDS>(&rules, rules.ones(), &mut random.clone(), |turn| wide.push(turn));
        assert!(narrow.len() > 1000 && narrow == wide);
    }
}

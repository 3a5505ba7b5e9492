//! Turns constraints that cannot be met into steps that a person can follow.
//!
//! It draws all that follows from a supposition. If no contradiction comes of that, it splits into two
//! cases, on the unknown that settles the most in both. Only the steps that a contradiction rests on are kept.

use super::{
    argument::{Deduction, Reason},
    constraints::{Constraints, Literal},
};
use crate::{error::Result, runtime::Monitor};
use itertools::Itertools;
use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap},
};

/// The steps that refute a supposition, unless that takes more than `most_cases` splits.
pub fn refute(
    constraints: &Constraints,
    supposition: Literal,
    most_cases: usize,
    monitor: &Monitor,
) -> Result<Option<Vec<Deduction>>> {
    let mut colouring = Colouring::new(constraints);
    let mut splitter = Splitter { cases_left: most_cases, monitor };
    let derivation = splitter.refute(&mut colouring, supposition)?;
    let first = colouring.step(supposition, Reason::Supposition);
    Ok(derivation.map(|derivation| [vec![first], derivation.steps].concat()))
}

/// Steps that end in a contradiction.
struct Derivation {
    steps: Vec<Deduction>,
    /// The unknowns whose values they take as given.
    premises: BTreeSet<usize>,
}

struct Splitter<'a> {
    cases_left: usize,
    monitor: &'a Monitor,
}

impl Splitter<'_> {
    /// Leaves the colouring as it found it.
    fn refute(
        &mut self,
        colouring: &mut Colouring,
        supposed: Literal,
    ) -> Result<Option<Derivation>> {
        let before = colouring.trail.len();
        let derivation = match colouring.suppose(supposed) {
            Some(clash) => Some(colouring.contradiction(clash)),
            None => self.split(colouring)?,
        };
        let derivation = derivation.map(|derivation| colouring.justify(derivation, before));
        colouring.forget(before);
        Ok(derivation)
    }

    fn split(&mut self, colouring: &mut Colouring) -> Result<Option<Derivation>> {
        self.monitor.tick(0)?;
        let Some(cases_left) = self.cases_left.checked_sub(1) else { return Ok(None) };
        self.cases_left = cases_left;
        let Some(first_case) = colouring.best_split() else { return Ok(None) };

        let mut both = Derivation {
            steps: vec![colouring.step(first_case, Reason::Supposition)],
            premises: BTreeSet::new(),
        };
        for case in [first_case, !first_case] {
            let Some(mut derivation) = self.refute(colouring, case)? else { return Ok(None) };
            if !derivation.premises.remove(&case.unknown) {
                // It has no need of the split.
                return Ok(Some(derivation));
            }
            both.steps.append(&mut derivation.steps);
            both.premises.append(&mut derivation.premises);
        }
        Ok(Some(both))
    }
}

/// A literal that is true, with the index of the clause that made it so unless it was supposed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Known {
    literal: Literal,
    clause: Option<usize>,
}

struct Colouring<'a> {
    constraints: &'a Constraints,
    /// For each unknown and value, the clauses that have that literal.
    occurrences: Vec<[Vec<usize>; 2]>,
    values: Vec<Option<bool>>,
    /// How many steps each value took, as if no step served twice.
    costs: Vec<u64>,
    /// In the order in which they were learnt.
    trail: Vec<Known>,
}

impl<'a> Colouring<'a> {
    fn new(constraints: &'a Constraints) -> Self {
        let unknowns = constraints.nodes.len();
        let mut occurrences = vec![[Vec::new(), Vec::new()]; unknowns];
        for (index, clause) in constraints.clauses.iter().enumerate() {
            for literal in &clause.literals {
                occurrences[literal.unknown][usize::from(literal.wins)].push(index);
            }
        }
        let values = vec![None; unknowns];
        let costs = vec![0; unknowns];
        Self { constraints, occurrences, values, costs, trail: Vec::new() }
    }

    fn step(&self, literal: Literal, reason: Reason) -> Deduction {
        Deduction { node: self.constraints.nodes[literal.unknown], wins: literal.wins, reason }
    }

    /// Learns all that follows, the cheapest first. Returns a consequence whose opposite is known, if there is one.
    fn suppose(&mut self, literal: Literal) -> Option<Known> {
        let mut waiting = BinaryHeap::from([Reverse((0, Known { literal, clause: None }))]);
        while let Some(Reverse((cost, known))) = waiting.pop() {
            let Literal { unknown, wins } = known.literal;
            match self.values[unknown] {
                Some(value) if value == wins => continue,
                Some(_) => return Some(known),
                None => self.values[unknown] = Some(wins),
            }
            self.costs[unknown] = cost;
            self.trail.push(known);

            let clauses = self.occurrences[unknown][usize::from(!wins)].iter();
            waiting
                .extend(clauses.filter_map(|&it| self.consequence(it, known.literal)).map(Reverse));
        }
        None
    }

    /// What a clause forces now that the `latest` literal is true, and at what cost.
    fn consequence(&self, clause: usize, latest: Literal) -> Option<(u64, Known)> {
        let literals = &self.constraints.clauses[clause].literals;
        let is_possible = |one: &&Literal| self.values[one.unknown] != Some(!one.wins);
        let literal = match literals.iter().filter(is_possible).at_most_one().ok()? {
            Some(last) if self.values[last.unknown].is_some() => return None,
            Some(&last) => last,
            None => !latest,
        };
        let premises = literals.iter().filter(|one| self.values[one.unknown].is_some());
        let cost = premises.map(|one| self.costs[one.unknown]).fold(1, u64::saturating_add);
        Some((cost, Known { literal, clause: Some(clause) }))
    }

    /// Keeps only so much of the trail.
    fn forget(&mut self, kept: usize) {
        for known in self.trail.drain(kept..) {
            self.values[known.literal.unknown] = None;
        }
    }

    /// The step that draws a consequence. What it rests on joins the premises.
    fn deduce(&self, known: Known, premises: &mut BTreeSet<usize>) -> Option<Deduction> {
        let clause = &self.constraints.clauses[known.clause?];
        premises.extend(clause.literals.iter().map(|literal| literal.unknown));
        Some(self.step(known.literal, self.constraints.reason(clause, known.literal)))
    }

    fn contradiction(&self, clash: Known) -> Derivation {
        let mut premises = BTreeSet::new();
        let steps = self.deduce(clash, &mut premises).into_iter().collect();
        Derivation { steps, premises }
    }

    /// Puts in front the steps that gave its premises, as far back as this place in the trail.
    fn justify(&self, derivation: Derivation, since: usize) -> Derivation {
        let Derivation { steps: later, mut premises } = derivation;
        let mut steps = Vec::new();
        for &known in self.trail[since..].iter().rev() {
            if premises.contains(&known.literal.unknown)
                && let Some(step) = self.deduce(known, &mut premises)
            {
                steps.push(step);
                premises.remove(&known.literal.unknown);
            }
        }
        steps.reverse();
        steps.extend(later);
        Derivation { steps, premises }
    }

    /// The case to take first. One that fails at once counts as settling everything.
    fn best_split(&mut self) -> Option<Literal> {
        let before = self.trail.len();
        let unknowns = self.values.len();
        let mut best = None;
        let mut best_score = 0;
        for unknown in 0..unknowns {
            if self.values[unknown].is_some() {
                continue;
            }
            let [if_lost, if_won] = [false, true].map(|wins| {
                let fails = self.suppose(Literal { unknown, wins }).is_some();
                let learnt = self.trail.len() - before;
                self.forget(before);
                if fails { 4 * unknowns - learnt } else { learnt }
            });
            if if_lost * if_won > best_score {
                best_score = if_lost * if_won;
                best = Some(Literal { unknown, wins: if_won > if_lost });
            }
        }
        best
    }
}

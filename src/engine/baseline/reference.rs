//! The definition, as code: a position loses when no turn leads to one that loses.
//! It is slow on purpose, and every other solver is tested against it.

use crate::{
    bytes::Bytes,
    error::{Result, bail},
    game::{Problem, Rules, Solution, fingerprint::Tally},
    runtime::Monitor,
};
use std::collections::HashMap;

/// Whether each reachable position is losing.
pub type Labels = HashMap<Vec<u64>, bool>;

/// With the map at its emptiest, while it grows.
pub fn bytes_per_position(rules: &Rules) -> u64 {
    8 * rules.terms.len() as u64 + 128
}

pub fn label(problem: &Problem, memory: u64, monitor: &Monitor) -> Result<Labels> {
    monitor.begin(problem, None);
    let rules = &problem.rules;
    let mut losing = Labels::new();

    // Games are too long for recursion.
    let mut stack = vec![problem.start.clone()];
    while let Some(position) = stack.last() {
        if (losing.len() + stack.len()) as u64 * bytes_per_position(rules) > memory {
            bail!(
                TooLarge,
                "the job outgrew the memory budget of {}; raise `memory`",
                Bytes(memory)
            );
        }
        rules.check_spread(position)?;
        let children: Vec<_> =
            rules.turns(position).map(|turn| rules.after(position, turn)).collect();
        if let Some(unknown) = children.iter().find(|&child| !losing.contains_key(child)) {
            stack.push(unknown.clone());
        } else {
            let loses = match children[..] {
                [] => rules.game.is_lost_at_the_end(),
                _ => children.iter().all(|child| !losing[child]),
            };
            losing.insert(position.clone(), loses);
            stack.pop();
            monitor.tick(1)?;
        }
    }
    Ok(losing)
}

pub fn solution(problem: &Problem, labels: &Labels) -> Solution {
    let rules = &problem.rules;
    let tally = labels.iter().map(|(position, &losing)| Tally::of(rules, position, losing)).sum();
    let edges = labels.keys().map(|position| rules.degree(position)).sum();
    Solution::new(problem, labels[&problem.start], tally, edges)
}

//! The SAT solver, which says whether constraints can be met, and which positions are to blame if not.

use super::constraints::{Constraints, Literal};
use crate::{error::Result, runtime::Monitor};
use batsat::{Callbacks, ClauseKind, Lit, SolverInterface, SolverOpts, lbool};
use std::{cell::Cell, collections::BTreeSet};

/// The work that a search may still do, in conflicts of the SAT solver. Unlike time, that is the same on
/// every machine.
pub struct Patience<'a> {
    conflicts: Cell<u64>,
    pub monitor: &'a Monitor,
}

impl<'a> Patience<'a> {
    pub fn new(conflicts: u64, monitor: &'a Monitor) -> Self {
        Self { conflicts: conflicts.into(), monitor }
    }

    pub fn is_spent(&self) -> bool {
        self.conflicts.get() == 0
    }
}

impl Callbacks for &Patience<'_> {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if kind == ClauseKind::Learnt {
            self.conflicts.update(|left| left.saturating_sub(1));
        }
    }

    /// Gives the monitor's callback its chance to stop the run.
    fn on_restart(&mut self) {
        self.monitor.advance(0);
    }

    fn stop(&self) -> bool {
        self.is_spent() || self.monitor.is_stopping()
    }
}

pub struct Sat<'a> {
    solver: batsat::Solver<&'a Patience<'a>>,
    patience: &'a Patience<'a>,
    unknowns: usize,
}

impl<'a> Sat<'a> {
    pub fn new(constraints: &Constraints, patience: &'a Patience<'a>) -> Self {
        Self::build(constraints, patience, false)
    }

    /// One in which the moves of a position count only when [`Sat::core`] names it.
    pub fn with_switches(constraints: &Constraints, patience: &'a Patience<'a>) -> Self {
        Self::build(constraints, patience, true)
    }

    fn build(constraints: &Constraints, patience: &'a Patience<'a>, has_switches: bool) -> Self {
        let solver = batsat::Solver::new(SolverOpts::default(), patience);
        let mut sat = Self { solver, patience, unknowns: constraints.nodes.len() };
        for clause in &constraints.clauses {
            let mut lits: Vec<Lit> = clause.literals.iter().map(|&one| sat.lit(one)).collect();
            if let Some(parent) = clause.parent.filter(|_| has_switches) {
                lits.push(!sat.switch(parent.position));
            }
            sat.solver.add_clause_reuse(&mut lits);
        }
        sat
    }

    fn lit(&mut self, Literal { unknown, wins }: Literal) -> Lit {
        Lit::new(self.solver.var_of_int(unknown as u32), wins)
    }

    fn switch(&mut self, position: usize) -> Lit {
        self.lit(Literal { unknown: self.unknowns + position, wins: true })
    }

    fn is_impossible(&mut self, assumptions: &[Lit]) -> Result<bool> {
        let answer = self.solver.solve_limited(assumptions);
        self.patience.monitor.tick(0)?;
        Ok(answer == lbool::FALSE)
    }

    /// Whether a supposition was shown to break the constraints, before patience ran out.
    pub fn refutes(&mut self, supposition: Literal) -> Result<bool> {
        let supposition = self.lit(supposition);
        self.is_impossible(&[supposition])
    }

    /// Some of the `expanded` positions whose moves refute a supposition, if those of all do.
    pub fn core(
        &mut self,
        supposition: Literal,
        expanded: &BTreeSet<usize>,
    ) -> Result<Option<BTreeSet<usize>>> {
        let switches: Vec<Lit> = expanded.iter().map(|&position| self.switch(position)).collect();
        let assumptions = [&switches[..], &[self.lit(supposition)]].concat();
        if !self.is_impossible(&assumptions)? {
            return Ok(None);
        }

        let is_to_blame =
            |(_, switch): &(&usize, Lit)| self.solver.unsat_core_contains_var(switch.var());
        Ok(Some(
            expanded
                .iter()
                .zip(switches)
                .filter(is_to_blame)
                .map(|(&position, _)| position)
                .collect(),
        ))
    }
}

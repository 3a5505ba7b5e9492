//! The drawings of a game.

use super::Subject;
use crate::{
    error::{Result, bail},
    report::drawing::Sketch,
    solver::Solver,
};

impl Subject {
    /// Its layers down to a depth, or all of them.
    pub fn tree(&self, solver: &Solver, depth: Option<usize>) -> Result<Sketch> {
        let problem = self.problem("draw")?;
        let tree = solver.tree(&problem, self.seating("draw")?, depth.unwrap_or(usize::MAX))?;
        Ok(Sketch::of_tree(&tree))
    }

    /// Those of every large n.
    pub fn first_rows(&self, depth: Option<usize>) -> Result<Sketch> {
        self.check_for_every_n()?;
        let Some(depth) = depth else {
            bail!(
                Input,
                "the rows for every n have no end, and so need a `depth`, as with `depth = 6`"
            );
        };
        if self.seatings.is_some() {
            bail!(
                Input,
                "the rows for every n have no colours for seats; the figure of a proof has"
            );
        }
        Sketch::of_first_rows(&self.game, depth)
    }
}

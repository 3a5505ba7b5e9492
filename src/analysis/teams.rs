//! Which team can force the last move, for many seatings at once.

use super::cells_floor;
use crate::{
    engine::{
        Solver,
        dense::{
            cells::{self, Fold},
            plan::Plan,
        },
        frontier::{self, Graph},
        options::Engine,
        route::Work,
    },
    error::Result,
    game::{
        Problem, Seating,
        contest::{Contest, Tournament},
    },
};

impl Fold for Contest {
    type Cell = u64;
    const NOTHING: u64 = 0;

    fn join(a: u64, b: u64) -> u64 {
        a | b
    }

    fn terminal(&self) -> u64 {
        Contest::terminal(*self)
    }

    fn finish(&self, joined: u64) -> Option<u64> {
        Some(self.label(joined))
    }
}

impl Solver {
    /// For each seating, the team that can force the last move against all other seats: its
    /// letter, or the seat's number for [`Seating::players`]. Often there is none.
    pub fn teams(&self, problem: &Problem, seatings: &[Seating]) -> Result<Vec<Option<String>>> {
        let tournament = Tournament::new(seatings);
        let labels = self.pool.install(|| self.label_contests(problem, &tournament.contests))?;
        let winners = seatings.iter().zip(tournament.winners(&labels));
        Ok(winners.map(|(seating, team)| team.map(|team| seating.name(team))).collect())
    }

    /// Refuses a problem that [`Solver::teams`] would refuse before it starts.
    pub(crate) fn screen_teams(&self, problem: &Problem) -> Result<()> {
        match self.engine_for(problem, Work::Cells)? {
            Engine::Dense => self.plan_cells::<u64>(problem).map(drop),
            _ => frontier::screen(problem, self.memory, self.insists_on_gpu()),
        }
    }

    pub(super) fn plan_cells<Cell>(&self, problem: &Problem) -> Result<Plan> {
        let cell = size_of::<Cell>();
        self.plan_within_memory(
            problem,
            |rules| cells_floor(rules, cell),
            |plan| cells::bytes(plan, cell),
        )
    }

    /// The start's label in each contest.
    fn label_contests(&self, problem: &Problem, contests: &[Contest]) -> Result<Vec<u64>> {
        let route = self.route(problem, Work::Cells)?;
        if route.engine == Engine::Dense {
            let plan = self.plan_cells::<u64>(problem)?;
            self.observer.begin(problem, Some(plan.states().saturating_mul(contests.len() as u64)));
            let label =
                |contest| cells::sweep(&plan, &problem.start, contest, &*self.observer, |_, _| ());
            return contests.iter().map(label).collect();
        }
        let resources = self.resources(&route)?;
        let graph = Graph::expand(problem, resources)?;
        contests
            .iter()
            .map(|&contest| frontier::label(&graph, contest, resources, &mut |_, _| ()))
            .collect()
    }
}

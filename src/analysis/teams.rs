//! Which team can force the last move, for many seatings at once.

use crate::{
    engine::{
        dense::cpu::cells::{self, Fold},
        frontier::{self, explore},
    },
    error::Result,
    game::{
        Problem, Seatings,
        contest::{Contest, Tournament},
    },
    router::{Question, Router},
};
use itertools::Itertools;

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

pub fn teams(
    router: &Router,
    problem: &Problem,
    seatings: &Seatings,
) -> Result<Vec<Option<String>>> {
    let (job, tournament) =
        (router.start(problem, &Question::Teams(seatings.clone()))?, Tournament::new(seatings));
    let contests = tournament.contests.iter();
    let labels: Vec<u64> = match job.dense() {
        Some(run) => {
            run.monitor
                .begin(problem, Some(run.plan.states().saturating_mul(contests.len() as u64)));
            let label =
                |contest| cells::sweep(run.plan, &problem.start, contest, run.monitor, |_, _| ());
            contests.map(label).flatten_ok().try_collect()?
        }
        None => {
            let graph = explore(problem, job.resources())?;
            let label =
                |&contest| frontier::label(&graph, contest, job.resources(), &mut |_, _| ());
            contests.map(label).try_collect()?
        }
    };
    let winners = seatings.iter().zip(tournament.winners(&labels));
    Ok(winners.map(|(seating, team)| team.map(|team| seating.name(team))).collect())
}

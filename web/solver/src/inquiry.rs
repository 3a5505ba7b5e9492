//! The questions of the view that solves, with the program's columns.

use crate::{
    news,
    subject::{Starts, Subject},
};
use serde::Deserialize;
use serde_json::{Value, json};
use zeckgame::{Error, Figure, Job, LayerCount, LayersBy, Question, Result, Seating, Solver, grid};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Inquiry {
    subject: Subject,
    starts: Starts,
    layers: Option<LayersBy>,
    #[serde(default)]
    counts_only: bool,
}

impl Inquiry {
    fn question(&self) -> Result<Question> {
        match (self.layers, self.subject.seatings()?) {
            (None, None) => Ok(Question::Winner),
            (None, Some(seatings)) => Ok(Question::Teams(seatings)),
            (Some(by), None) => Ok(by.into()),
            (Some(_), Some(_)) => Err(Error::Input("layers are counted for two players".into())),
        }
    }

    pub fn solve(&self, solver: &Solver) -> Result<()> {
        let question = self.question()?;
        if let Some(by) = self.layers.filter(|_| self.counts_only) {
            return self.count_layers(solver, by);
        }
        let seatings: &[Seating] = if let Question::Teams(all) = &question { all } else { &[] };
        let problems = self.subject.problems(&self.starts)?;
        let is_family = problems.family_start().is_some();
        let job = match (self.layers, &question) {
            (Some(by), _) => Job::layers_by(self.subject.problem(&self.starts)?, by),
            (None, Question::Teams(seatings)) => Job::teams(problems, seatings.clone()),
            (None, _) => Job::winners(problems),
        };

        let by = self.layers.unwrap_or_default();
        solver.run(&job, |problem, finished| {
            let mut rows = finished.outcome.rows(problem.parameter(), seatings, by);
            for row in rows.iter_mut().filter(|_| is_family) {
                row["total"] = problem.n().into();
            }
            news::rows(rows);
            Ok(())
        })
    }

    /// The counts are text, which a page cannot round.
    fn count_layers(&self, solver: &Solver, by: LayersBy) -> Result<()> {
        solver.count_layers(self.subject.problem(&self.starts)?, by, |problem, layers| {
            let row = |layer: &LayerCount| {
                json!({
                    "n": problem.parameter(), by.name(): layer.index, "states": layer.states.to_string(),
                    "edges": layer.edges.to_string(), "losing": null, "terminal": layer.terminal.to_string(),
                })
            };
            news::rows(layers.iter().map(row).collect());
            Ok(())
        })
    }

    pub fn map(&self, solver: &Solver) -> Result<Value> {
        if self.subject.seatings()?.is_some() {
            return Err(Error::Input("a map is drawn for two players".into()));
        }
        let map = solver.map(&self.subject.problem(&self.starts)?, None, None)?;
        Ok(json!({ "svg": grid::map(&map, &Figure::default()) }))
    }

    pub fn estimate(&self, solver: &Solver) -> Result<Value> {
        let problems = self.subject.problems(&self.starts)?;
        let estimate = solver.estimate(problems.largest(), &self.question()?)?;
        Ok(json!({
            "states": estimate.states.to_string(),
            "size": estimate.size(),
            "home": estimate.home.to_string(),
            "fits": estimate.fits(),
        }))
    }

    pub fn largest(&self, solver: &Solver, is_of_labels: bool) -> Result<Option<u64>> {
        let question = match self.question()? {
            Question::Winner if is_of_labels => Question::Labels,
            question => question,
        };
        let problem = solver.largest(&self.subject.game()?, self.subject.variant, &question)?;
        Ok(problem.map(|problem| problem.n()))
    }
}

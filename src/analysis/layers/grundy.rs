//! Totals for each Grundy value.

use super::totals::Totals;
use crate::{
    analysis::{
        retry::retrying,
        values::{self, Cell, Value},
    },
    engine::dense::plan::positions::for_each_row,
    error::Result,
    game::{Layer, Problem},
    router::{Engine, Question, Router},
};
use std::sync::{Mutex, PoisonError};

fn layers(totals: &[Totals]) -> Vec<Layer> {
    (0..)
        .zip(totals)
        .map(|(grundy, totals)| totals.layer(grundy))
        .filter(|layer| layer.states > 0)
        .collect()
}

pub fn by_grundy(router: &Router, problem: &Problem) -> Result<Vec<Layer>> {
    retrying(router, None, |_| attempt(router, problem))
}

fn attempt(router: &Router, problem: &Problem) -> Result<Vec<Layer>> {
    let job = router.start(problem, &Question::LayersByGrundy)?;
    let Some(run) = job.dense() else {
        let (graph, values) = values::fold(problem, job.resources())?;
        let (mut all, mut counts) = (Vec::new(), Vec::new());
        for (index, Value { grundy, .. }) in values.into_iter().enumerate() {
            graph.unpack(index, &mut counts);
            all.resize(all.len().max(grundy as usize + 1), Totals::default());
            all[grundy as usize].add(Totals::of(problem.rules.degree(&counts), grundy == 0));
        }
        return Ok(layers(&all));
    };
    let nothing = [Totals::default(); u16::BITS as usize];
    let all = Mutex::new(nothing);
    let count = |id, cells: &[Cell]| {
        let mut own = nothing;
        for_each_row(run.plan, id, |row| {
            for (&degree, &cell) in row.degrees.iter().zip(&cells[row.offset..]) {
                let Value { grundy, .. } = Value::of_cell(cell);
                own[grundy as usize].add(Totals::of(degree.into(), grundy == 0));
            }
        });
        let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
        all.iter_mut().zip(own).for_each(|(all, own)| all.add(own));
    };
    match values::sweep(router, &run, count)? {
        true => Ok(layers(&all.into_inner().unwrap_or_else(PoisonError::into_inner))),
        false => attempt(&router.with_engine(Engine::Frontier), problem),
    }
}

//! Totals for each Grundy value.

use super::totals::Totals;
use crate::{
    analysis::{
        attempts::Attempt,
        values::{self, Value},
    },
    engine::{
        dense::{plan::positions::for_each_row, sweep::DenseRun},
        frontier::Resources,
    },
    error::Result,
    game::{Layer, Problem},
};
use std::sync::{Mutex, PoisonError};

fn layers(totals: &[Totals]) -> Vec<Layer> {
    let all = (0..).zip(totals).map(|(grundy, totals)| totals.layer(grundy));
    all.filter(|layer| layer.states > 0).collect()
}

pub fn by_sweep(run: &DenseRun<'_>) -> Attempt<Vec<Layer>> {
    let nothing = [Totals::default(); u16::BITS as usize];
    let all = Mutex::new(nothing);
    values::sweep(run, |id, cells| {
        let mut own = nothing;
        for_each_row(run.plan, id, |row| {
            for (&degree, &cell) in row.degrees.iter().zip(&cells[row.offset..]) {
                let Value { grundy, .. } = Value::of_cell(cell);
                own[grundy as usize].add(Totals::of(degree.into(), grundy == 0));
            }
        });

        let mut all = all.lock().unwrap_or_else(PoisonError::into_inner);
        for (all, own) in all.iter_mut().zip(own) {
            all.add(own);
        }
    })?;
    Ok(layers(&all.into_inner().unwrap_or_else(PoisonError::into_inner)))
}

pub fn by_frontier(problem: &Problem, resources: Resources<'_>) -> Result<Vec<Layer>> {
    let (graph, values) = values::fold(problem, resources)?;

    let mut all = Vec::new();
    let mut counts = Vec::new();
    for (index, Value { grundy, .. }) in values.into_iter().enumerate() {
        graph.unpack(index, &mut counts);
        all.resize(all.len().max(grundy as usize + 1), Totals::default());
        all[grundy as usize].add(Totals::of(problem.rules.degree(&counts), grundy == 0));
    }
    Ok(layers(&all))
}

//! The rows of `layers`, in the order of the program's columns and with the total last.

use pyo3::IntoPyObject;
use zeckgame::{
    BigUint, Job, LayerCount, LayerSummary, LayersBy, Outcome, Problem, Problems, Result, Solver,
};

#[derive(IntoPyObject)]
pub enum Value {
    Whole(Option<u128>),
    /// A sum that may be too large for the above.
    Digits(Option<String>),
    Real(Option<f64>),
}

pub type Rows = Vec<Vec<Value>>;

fn whole(number: u64) -> Value {
    Value::Whole(Some(number.into()))
}

fn summary_row(
    solver: &Solver,
    problem: &Problem,
    layers: &[LayerCount],
    by: LayersBy,
) -> Result<Vec<Value>> {
    let summary = LayerSummary::new(layers, by);
    let LayerSummary { states, edges, losing, terminal, widest, lengths, .. } = &summary;
    let positions = match by {
        LayersBy::Depth => solver.count_positions(problem)?,
        _ => layers.iter().map(|layer| layer.states).sum(),
    };
    let sums = [Some(states), Some(edges), losing.as_ref(), Some(terminal)];
    let (shortest, longest) = lengths.unzip();

    let mut row = Vec::from(sums.map(|sum| Value::Digits(sum.map(BigUint::to_string))));
    row.extend([whole(widest.index), Value::Whole(Some(widest.states))]);
    row.extend([shortest, longest].map(|length| Value::Whole(length.map(u128::from))));
    row.push(Value::Whole(Some(positions)));
    row.extend(
        summary.distribution.moments().into_iter().chain([summary.losing_share()]).map(Value::Real),
    );
    Ok(row)
}

pub fn rows(
    solver: &Solver,
    problems: Problems,
    by: LayersBy,
    counts_only: bool,
    is_summary: bool,
) -> Result<Rows> {
    let layer_row = |LayerCount { index, states, edges, losing, terminal, .. }| {
        [Some(index.into()), Some(states), Some(edges), losing, Some(terminal)]
            .map(Value::Whole)
            .into()
    };
    let mut all = Rows::new();
    let mut add = |problem: &Problem, layers: Vec<LayerCount>| {
        let rows = match is_summary {
            true => vec![summary_row(solver, problem, &layers, by)?],
            false => layers.into_iter().map(layer_row).collect(),
        };
        for row in rows {
            all.push(
                [whole(problem.parameter())]
                    .into_iter()
                    .chain(row)
                    .chain([whole(problem.n())])
                    .collect(),
            );
        }
        Ok(())
    };

    if counts_only {
        solver.count_layers(problems, by, add)?;
    } else {
        solver.run(&Job::layers_by(problems, by), |problem, finished| match &finished.outcome {
            Outcome::Layers(layers) => add(problem, layers.iter().map(LayerCount::from).collect()),
            _ => Ok(()),
        })?;
    }
    Ok(all)
}

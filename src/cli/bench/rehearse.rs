//! `bench --rehearse`: the host's share of a GPU run, at any n and on any adapter.

use super::Bench;
use crate::{
    Engine, Options, Problem, Result,
    cli::session::Session,
    error::bail,
    hardware,
    rows::{Cell, Column, Head},
};

pub fn run(bench: &Bench, session: &Session, problem: &Problem) -> Result<()> {
    if let Some(obstacle) = Engine::Dense.obstacle(problem) {
        bail!(Input, "--rehearse is for the dense engine, and {obstacle}");
    }

    let counts =
        ["n", "states", "dispatches", "submissions", "bytes_sent", "bytes_read"].map(Column::whole);
    let figures = ["host_seconds", "kernel_bytes_per_position"].map(Column::real);
    let drains = ["drains_saving", "drains_spilling"].map(Column::whole);
    let columns = [&counts[..], &figures, &drains].concat();
    bench.output.open(session, Head::new(columns).by("n"))?;

    let solver =
        session.solver(Options { adapter: bench.adapter.clone(), ..Options::default() })?;
    let adapter = hardware::adapter(&solver)?;
    session.console.say(&format!("planning and encoding for {adapter}; nothing is run"));

    let found = hardware::rehearse(&solver, problem)?;
    let traffic = found.traffic;
    let counts = [
        problem.n(),
        found.states,
        traffic.dispatches,
        traffic.submissions,
        traffic.bytes_sent,
        traffic.bytes_read,
    ];

    let figures = [found.host.as_secs_f64(), found.kernel_bytes as f64 / found.states as f64]
        .map(|figure| Cell::real(figure, 3));
    let drains =
        [found.drains_saving.into(), found.drains_spilling.map_or(Cell::Missing, Cell::from)];
    session.rows(&[[&counts.map(Cell::from)[..], &figures, &drains].concat()])
}

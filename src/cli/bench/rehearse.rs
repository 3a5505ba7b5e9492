//! `bench --rehearse`: the host's share of a GPU run, at any n and on any adapter.

use super::Bench;
use crate::{
    cli::session::Session,
    engine::dense::gpu::rehearse,
    error::{Result, bail},
    game::Problem,
    report::table::{Cell, Column},
};

pub fn run(bench: &Bench, session: &Session, problem: &Problem) -> Result<()> {
    if problem.rules.repeat_limit() > 1 {
        bail!(Input, "--rehearse is for the dense engine, which cannot do the accelerated variant");
    }
    let counts =
        ["n", "states", "dispatches", "submissions", "bytes_sent", "bytes_read"].map(Column::whole);
    let figures = ["host_seconds", "kernel_bytes_per_position"].map(Column::real);
    let columns = [&counts[..], &figures, &[Column::whole("longest_wait_chain")]].concat();
    bench.output.open(session, &columns, Some("n"))?;
    let gpu = session.gpu(bench.adapter.as_deref())?;
    session.console.say(&format!("planning and encoding for {}; nothing is run", gpu.adapter));
    let found = rehearse(&problem.rules, &gpu)?;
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
    session.rows(&[[&counts.map(Cell::from)[..], &figures, &[found.longest_chain.into()]].concat()])
}

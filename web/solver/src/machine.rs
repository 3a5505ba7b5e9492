//! The solver for a device and a budget.

use crate::news;
use std::cell::Cell;
use zeckgame::{Bytes, Error, Result, Solver, request::MachineWords};

/// WebAssembly has 4 GiB of addresses, of which one allocation can take half.
const MOST_MEMORY: Bytes = Bytes(2 << 30);

// A solver keeps its GPU open, and its kernels compiled.
thread_local!(static LATEST: Cell<Option<(MachineWords, Solver)>> = const { Cell::new(None) });

fn solver(machine: &MachineWords) -> Result<Solver> {
    let mut options = machine.read()?;
    if options.memory > Some(MOST_MEMORY) {
        return Err(Error::Input(format!("a page can have up to {MOST_MEMORY} of memory")));
    }
    options.threads = Some(1);
    Ok(Solver::new(options)?.with_callback(news::pass_on))
}

pub fn run<T>(machine: MachineWords, work: impl FnOnce(&Solver) -> Result<T>) -> Result<T> {
    let kept = LATEST.take().filter(|(earlier, _)| *earlier == machine);
    let solver = kept.map_or_else(|| solver(&machine), |(_, solver)| Ok(solver))?;
    let outcome = work(&solver);
    LATEST.set(Some((machine, solver)));
    outcome
}

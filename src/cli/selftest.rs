//! `selftest`: compares a GPU with the CPU.

use super::{args::Output, session::Session};
use crate::{
    Options, Result, Solver,
    error::bail,
    hardware::{self, SelfTest},
    rows::{Cell, Column, Head, Kind},
};
use clap::Args;

/// Compare a GPU with the CPU, in seconds
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame selftest
  zeckgame selftest --adapter 1
  zeckgame selftest --adapter all")]
pub struct Selftest {
    /// A GPU, by its index in `devices` or a part of its name; a list, or all [default: the best]
    #[arg(long, value_name = "INDEX|NAME")]
    adapter: Option<String>,
    #[command(flatten)]
    output: Output,
}

impl Selftest {
    pub fn run(self, session: &Session) -> Result<()> {
        session.outlive_reader();
        let solver = session.solver(Options { adapter: self.adapter, ..Options::default() })?;
        let adapters = hardware::chosen(&solver)?;
        let several = adapters.len() > 1;

        let longest = SelfTest::all().map(|test| test.name().len()).max().unwrap_or(0);
        let mut columns = vec![
            Column::new("test", Kind::one_of(SelfTest::all().map(|test| test.name())))
                .wide(longest),
            Column::new("engine", Kind::one_of(["dense", "frontier", "ordered"])).wide(8),
            Column::whole("n").wide(6),
            Column::whole("states").wide(8),
            Column::fingerprint(),
            Column::new("status", Kind::one_of(["ok", "FAILED"])),
        ];
        columns.extend(several.then(|| Column::whole("adapter")));
        self.output.open(session, Head::new(columns))?;

        let mut faults = Vec::new();
        for adapter in adapters {
            session.console.say(&format!("{adapter} against the CPU"));
            let failures = if several {
                let alone =
                    Options { adapter: Some(adapter.index.to_string()), ..Options::default() };
                test_all(session, &session.solver(alone)?, Some(adapter.index as u64))?
            } else {
                test_all(session, &solver, None)?
            };
            if failures > 0 {
                let tests = SelfTest::all().len();
                faults.push(format!(
                    "{adapter} disagrees with the CPU in {failures} of {tests} tests"
                ));
            }
        }

        if !faults.is_empty() {
            bail!(Check, "{}; use --device cpu", faults.join(", and "));
        }
        Ok(())
    }
}

/// Prints a row for each test, which ends with any index given. Returns how many failed.
fn test_all(session: &Session, solver: &Solver, index: Option<u64>) -> Result<usize> {
    let mut failures = 0;
    for test in SelfTest::all() {
        let found = test.run(solver)?;
        failures += usize::from(!found.passed);

        let mut row = vec![
            Cell::text(test.name()),
            Cell::text(test.engine()),
            found.n.into(),
            found.states.into(),
            found.fingerprint.map(Cell::text).into(),
            Cell::text(if found.passed { "ok" } else { "FAILED" }),
        ];
        row.extend(index.map(Cell::from));
        session.rows(&[row])?;
    }
    Ok(failures)
}

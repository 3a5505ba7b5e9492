//! `selftest`: compares a GPU with the CPU.

use super::{args::Output, session::Session};
use crate::{
    Options, Result,
    error::bail,
    hardware::{self, SelfTest},
    report::row::{Cell, Column},
};
use clap::Args;

/// Compare a GPU with the CPU, in seconds
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame selftest
  zeckgame selftest --adapter 1")]
pub struct Selftest {
    /// One GPU, by its index in `devices` or a part of its name [default: the best]
    #[arg(long, value_name = "INDEX|NAME")]
    adapter: Option<String>,
    #[command(flatten)]
    output: Output,
}

impl Selftest {
    pub fn run(self, session: &Session) -> Result<()> {
        let longest = SelfTest::all().map(|test| test.name().len()).max().unwrap_or(0);
        let (text, whole) = (Column::text, Column::whole);
        let columns = [
            text("test").wide(longest),
            text("engine").wide(8),
            whole("n").wide(6),
            whole("states").wide(8),
            text("fingerprint"),
            text("status"),
        ];
        self.output.open(session, &columns, None)?;
        let solver = session.solver(Options { adapter: self.adapter, ..Options::default() })?;
        let adapter = hardware::adapter(&solver)?;
        session.console.say(&format!("{adapter} against the CPU"));
        let mut failures = 0;
        for test in SelfTest::all() {
            let found = test.run(&solver)?;
            failures += usize::from(!found.passed);
            let (fingerprint, status) = (
                found.fingerprint.map(Cell::text).into(),
                Cell::text(if found.passed { "ok" } else { "FAILED" }),
            );
            session.rows(&[vec![
                Cell::text(test.name()),
                Cell::text(test.engine()),
                found.n.into(),
                found.states.into(),
                fingerprint,
                status,
            ]])?;
        }
        if failures > 0 {
            bail!(
                Check,
                "{adapter} disagrees with the CPU in {failures} of {} tests; use --device cpu",
                SelfTest::all().len()
            );
        }
        Ok(())
    }
}

//! `selftest`: compares a GPU with the CPU.

use super::{args::Output, session::Session};
use crate::{
    engine::selftest::CASES,
    error::{Result, bail},
    report::table::{Cell, Column},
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
        let longest = CASES.iter().map(|case| case.name.len()).max().unwrap_or(0);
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
        let gpu = session.gpu(self.adapter.as_deref())?;
        session.console.say(&format!("{} against the CPU", gpu.adapter));
        let mut failures = 0;
        for case in &CASES {
            let found = case.solve(Some(&gpu))?;
            let agrees = found == case.solve(None)?;
            failures += usize::from(!agrees);
            let (fingerprint, status) =
                (Cell::text(found.fingerprint), Cell::text(if agrees { "ok" } else { "FAILED" }));
            session.rows(&[vec![
                Cell::text(case.name),
                Cell::text(case.engine),
                case.n.into(),
                found.states.into(),
                fingerprint,
                status,
            ]])?;
        }
        if failures > 0 {
            bail!(
                Check,
                "{} disagrees with the CPU in {failures} of {} tests; use --device cpu",
                gpu.adapter,
                CASES.len()
            );
        }
        Ok(())
    }
}

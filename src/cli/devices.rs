//! `devices`: what this machine has.

use super::{args::Output, session::Session};
use crate::{
    Options, Result, hardware,
    rows::{Cell, Column, Head, Kind},
};
use clap::Args;

/// List the CPU and every GPU adapter
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame devices
  zeckgame devices --format json")]
pub struct Devices {
    #[command(flatten)]
    output: Output,
}

impl Devices {
    pub fn run(self, session: &Session) -> Result<()> {
        let text = Column::text;
        let columns = [
            Column::whole("adapter"),
            Column::new(
                "kind",
                Kind::one_of(["cpu", "discrete", "integrated", "virtual", "other", "software"]),
            ),
            text("name"),
            text("backend"),
            text("driver"),
            Column::whole("binding_bytes"),
        ];

        self.output.open(session, Head::new(columns))?;
        let cpu = hardware::cpu(&session.solver(Options::default())?);
        let mut rows = vec![vec![
            Cell::Missing,
            Cell::text("cpu"),
            Cell::text(cpu),
            Cell::Missing,
            Cell::Missing,
            Cell::Missing,
        ]];

        let adapters = hardware::adapters();
        for (index, adapter) in (0u64..).zip(&adapters) {
            rows.push(vec![
                index.into(),
                Cell::text(adapter.kind),
                Cell::text(&adapter.name),
                Cell::text(&adapter.backend),
                Cell::text(&adapter.driver),
                adapter.binding_bytes.into(),
            ]);
        }

        if rows.len() == 1 {
            session.console.say("no GPU adapter was found");
        }
        let warnings = adapters.iter().filter_map(|adapter| adapter.warning.clone());
        for warning in warnings.chain(hardware::advice(&adapters)) {
            session.console.warn(&warning);
        }
        session.rows(&rows)
    }
}

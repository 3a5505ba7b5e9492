//! `devices`: what this machine has.

use super::{
    args::{Machine, Output},
    session::Session,
};
use crate::{
    engine::{options::Engine, route::Route, watch::Observer},
    error::Result,
    gpu::{self, Adapter, nvidia},
    report::table::{Cell, Column},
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
            text("kind"),
            text("name"),
            text("backend"),
            text("driver"),
            Column::whole("binding_bytes"),
        ];
        self.output.open(session, &columns, None)?;
        let cpu = session
            .solver(&Machine::default())?
            .pool
            .install(|| Route::new(Engine::Dense, None).device());
        let mut rows = vec![vec![
            Cell::Missing,
            Cell::text("cpu"),
            Cell::text(cpu),
            Cell::Missing,
            Cell::Missing,
            Cell::Missing,
        ]];
        let adapters = gpu::adapters();
        for (index, adapter) in (0u64..).zip(&adapters) {
            let (kind, info) = (Cell::text(adapter.kind()), &adapter.info);
            rows.push(vec![
                index.into(),
                kind,
                Cell::text(&info.name),
                Cell::text(info.backend),
                Cell::text(adapter.driver()),
                adapter.limits().binding.into(),
            ]);
        }
        if rows.len() == 1 {
            session.console.say("no GPU adapter was found");
        }
        let warnings = adapters.iter().filter_map(Adapter::warning);
        warnings
            .chain(nvidia::advice(&adapters))
            .for_each(|warning| session.console.warn(&warning));
        session.rows(&rows)
    }
}

//! `devices`: what this machine has.

use super::{
    args::{Machine, Output},
    session::Session,
};
use crate::{
    engine::{options::Engine, route::Route},
    error::Result,
    gpu,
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
            .install(|| Route { engine: Engine::Dense, gpu: None }.device());
        let mut rows = vec![vec![
            Cell::Missing,
            Cell::text("cpu"),
            Cell::text(cpu),
            Cell::Missing,
            Cell::Missing,
            Cell::Missing,
        ]];
        for (index, adapter) in (0u64..).zip(gpu::adapters()) {
            let (kind, info) = (Cell::text(adapter.kind()), &adapter.info);
            let driver = Cell::text(format!("{} {}", info.driver, info.driver_info).trim());
            rows.push(vec![
                index.into(),
                kind,
                Cell::text(&info.name),
                Cell::text(info.backend),
                driver,
                adapter.binding().into(),
            ]);
        }
        if rows.len() == 1 {
            session.console.say("no GPU adapter was found");
        }
        session.rows(&rows)
    }
}

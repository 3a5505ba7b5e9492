//! `claims`: checks the published claims by computation.

use super::{
    args::{Machine, Output},
    session::Session,
};
use crate::{
    Numbers, Result,
    claims::{self, Claim, Finding, Status},
    cli::table::report::Style,
    error::bail,
    rows::{Cell, Column, Head, Kind},
};
use clap::{Args, builder::PossibleValuesParser};
use itertools::Itertools;

/// Check the published claims by computation, and prove those that strategy stealing can
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame claims
  zeckgame claims multi-1.10 --max-n 320
  zeckgame claims --max-n 60 --format csv")]
pub struct Claims {
    /// The claims to check [default: all]
    #[arg(value_name = "CLAIM", value_parser = PossibleValuesParser::new(claims::all().map(|claim| claim.name)))]
    names: Vec<String>,
    /// Check every n up to this [default: for each claim, what a few seconds reach]
    #[arg(long, value_name = "N", value_parser = Numbers::parse_one, allow_negative_numbers = true)]
    max_n: Option<u64>,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    output: Output,
}

impl Claims {
    pub fn run(self, session: &Session) -> Result<()> {
        session.outlive_reader();
        let solver = session.solver(self.machine.options())?;
        let statuses = [Status::Holds, Status::Fails, Status::Unchecked, Status::Measured];
        let mut columns = vec![
            Column::new("claim", Kind::one_of(claims::all().map(|claim| claim.name))),
            Column::new("status", Kind::one_of(statuses)),
        ];
        let prose = ["range", "exceptions", "threshold", "statement", "source", "detail", "proved"];

        columns.extend(prose.map(Column::text));
        self.output.open_as(Style::Paragraphs, session, Head::new(columns))?;
        session
            .console
            .say("`exceptions` is the last n at which a statement is untrue, and not a count");

        let chosen = claims::all().filter(|claim| {
            self.names.is_empty()
                || self.names.iter().any(|name| name.eq_ignore_ascii_case(claim.name))
        });
        let mut failed = Vec::new();
        for claim @ Claim { name, threshold, statement, source, .. } in chosen {
            let Finding { status, range, exceptions, mut detail, proved } =
                claim.check(&solver, self.max_n)?;
            match status {
                Status::Fails if claim.known_false => detail += " (known to be false)",
                Status::Fails => failed.push(name),
                _ => {}
            }

            let row = [
                *name,
                &status.to_string(),
                &range,
                &exceptions,
                threshold,
                statement,
                source,
                &detail,
                &proved,
            ]
            .map(Cell::text);
            session.rows(&[row.to_vec()])?;
        }

        if !failed.is_empty() {
            bail!(Check, "failed, and not known to be false: {}", failed.iter().join(", "));
        }
        Ok(())
    }
}

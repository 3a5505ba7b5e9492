//! `verify`: checks a saved table.

use super::{args::Output, session::Session};
use crate::{
    Error, Options, Result, Sample, Table,
    report::row::{Cell, Column},
};
use clap::Args;
use std::{
    hash::{BuildHasher, RandomState},
    path::PathBuf,
};

/// Check a table's checksums, and then every label against its successors
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame verify n300.table
  zeckgame verify n600.table --sample 0.1%")]
pub struct Verify {
    /// A table from `solve --save`
    file: PathBuf,
    /// Check only a random share of the labels, such as 0.05 or 5%; all checksums are still checked
    #[arg(long, value_name = "SHARE", value_parser = share, num_args = 0..=1, default_missing_value = "1%")]
    sample: Option<f64>,
    /// Repeats a sample [default: a new one each time]
    #[arg(long, requires = "sample")]
    seed: Option<u64>,
    /// CPU threads [default: all cores]
    #[arg(long)]
    threads: Option<usize>,
    #[command(flatten)]
    output: Output,
}

fn share(text: &str) -> Result<f64> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number
        .trim()
        .parse::<f64>()
        .ok()
        .map(|number| number / whole)
        .filter(|&share| share > 0.0 && share <= 1.0);
    share.ok_or_else(|| {
        Error::Input("expected a share above 0 and up to 1, such as 0.05 or 5%".into())
    })
}

impl Verify {
    pub fn run(self, session: &Session) -> Result<()> {
        let solver = session.solver(Options { threads: self.threads, ..Options::default() })?;
        let columns = [
            ["n", "winner", "states", "losing", "checked"].map(Column::whole).to_vec(),
            vec![Column::text("fingerprint")],
        ]
        .concat();
        self.output.open(session, &columns, Some("n"))?;
        let (table, console) = (Table::open(&self.file)?, &session.console);
        let (problem, found) = (table.problem(), table.solution());
        console.say(&format!(
            "{} game, {}, n = {}; made by {:?} on {:?}",
            problem.game(),
            problem.variant(),
            problem.n(),
            table.program(),
            table.device()
        ));
        let sample = self.sample.map(|share| Sample {
            share,
            seed: self.seed.unwrap_or_else(|| RandomState::new().hash_one(())),
        });
        sample
            .iter()
            .for_each(|sample| console.say(&format!("sampling with --seed {}", sample.seed)));
        let checked = solver.verify(&table, sample)?;
        let counts =
            [found.n, found.winner.number(), found.states, found.losing, checked].map(Cell::from);
        session.rows(&[[&counts[..], &[Cell::text(found.fingerprint)]].concat()])?;
        session.summary(&[match sample {
            Some(_) => {
                "The file is intact, and the sampled labels agree with their successors.".into()
            }
            None => "The file is intact, and every label agrees with its successors.".into(),
        }])
    }
}

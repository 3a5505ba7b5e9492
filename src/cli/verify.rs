//! `verify`: checks a saved table.

use super::{args::Output, session::Session};
use crate::{
    Error, Options, Result, Sample, Table,
    cli::table::row::{Cell, Column},
};
use clap::Args;
use std::{
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
};

const USUAL_SHARE: &str = "1%";

/// Check a table's checksums, and then every label against its successors
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame verify n300.table
  zeckgame verify n600.table --sample 0.1%")]
pub struct Verify {
    /// A table from `solve --save`
    #[arg(required_unless_present = "sample")]
    file: Option<PathBuf>,
    /// Check only a random share of the labels, such as 0.05 or 5%; all checksums are still checked
    #[arg(long, value_name = "SHARE", num_args = 0..=1, default_missing_value = USUAL_SHARE)]
    sample: Option<PathBuf>,
    /// Repeats a sample [default: a new one each time]
    #[arg(long, requires = "sample")]
    seed: Option<u64>,
    /// CPU threads [default: all cores]
    #[arg(long)]
    threads: Option<usize>,
    #[command(flatten)]
    output: Output,
}

fn share(text: &Path) -> Result<f64> {
    let text = &*text.to_string_lossy();
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number.trim().parse::<f64>().ok().map(|number| number / whole);

    share.filter(|&share| share > 0.0 && share <= 1.0).ok_or_else(|| {
        Error::Input(format!(
            "--sample {text}: expected a share above 0 and up to 1, such as 0.05 or 5%"
        ))
    })
}

impl Verify {
    pub fn run(self, session: &Session) -> Result<()> {
        let (file, share) = match (&self.file, &self.sample) {
            (Some(file), sample) => (file, sample.as_deref().map(share).transpose()?),
            // In `--sample FILE`, the file has taken the share's place.
            (None, Some(file)) if file.exists() || share(file).is_err() => {
                (file, Some(share(USUAL_SHARE.as_ref())?))
            }
            _ => return Err(Error::Input("name the table to verify".into())),
        };

        let solver = session.solver(Options { threads: self.threads, ..Options::default() })?;
        let [n, states, losing, checked] = ["n", "states", "losing", "checked"].map(Column::whole);
        let columns = [n, Column::winner(), states, losing, checked, Column::fingerprint()];
        self.output.open(session, &columns, Some("n"))?;

        let table = Table::open(file)?;
        let console = &session.console;
        let problem = table.problem();
        let found = table.solution();
        console.say(&format!(
            "{} game, {}, n = {}; made by {:?}",
            problem.game(),
            problem.variant(),
            problem.n(),
            table.program()
        ));

        let sample = share.map(|share| Sample {
            share,
            seed: self.seed.unwrap_or_else(|| RandomState::new().hash_one(())),
        });
        if let Some(sample) = &sample {
            console.say(&format!("sampling with --seed {}", sample.seed));
        }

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

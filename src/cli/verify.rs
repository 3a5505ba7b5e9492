//! `verify`: checks a saved table, a certificate, or records.

use super::{
    args::{Machine, Output},
    proofs::ProofRows,
    session::Session,
};
use crate::{
    Certificate, Device, Error, Record, Result, Sample, Solver, Table,
    cli::table::row::{Cell, Column, Kind},
    error::bail,
};
use clap::Args;
use rand::{SeedableRng, seq::index};
use rand_chacha::ChaCha8Rng;
use std::{
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
};

const USUAL_SHARE: &str = "1%";

/// Check every label of a table against its successors, or every step of a certificate, or compute records again
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame verify n300.table
  zeckgame verify n600.table --sample 0.1%
  zeckgame verify quilt.json
  zeckgame verify results.jsonl --sample 10% --device gpu")]
pub struct Verify {
    /// A table from `solve --save`, a certificate from `prove`, or a file from `--record`
    #[arg(required_unless_present = "sample")]
    file: Option<PathBuf>,
    /// Check only a random share of the labels or the records, such as 0.05 or 5%; all checksums are still checked
    #[arg(long, value_name = "SHARE", num_args = 0..=1, default_missing_value = USUAL_SHARE)]
    sample: Option<PathBuf>,
    /// Repeats a sample [default: a new one each time]
    #[arg(long, requires = "sample")]
    seed: Option<u64>,
    #[command(flatten)]
    machine: Machine,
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
            _ => {
                return Err(Error::Input(
                    "name the table, the certificate or the records to verify".into(),
                ));
            }
        };

        let solver = session.solver(self.machine.options())?;
        match share {
            _ if Record::is_at(file) => self.records(session, &solver, file, share),
            _ if !Certificate::is_at(file) => self.table(session, &solver, file, share),
            Some(_) => bail!(Input, "--sample is for a table; a certificate is checked whole"),
            None => self.certificate(session, &solver, file),
        }
    }

    fn sample(&self, session: &Session, share: Option<f64>) -> Option<Sample> {
        let sample = Sample {
            share: share?,
            seed: self.seed.unwrap_or_else(|| RandomState::new().hash_one(())),
        };
        session.console.say(&format!("sampling with --seed {}", sample.seed));
        Some(sample)
    }

    fn records(
        &self,
        session: &Session,
        solver: &Solver,
        file: &Path,
        share: Option<f64>,
    ) -> Result<()> {
        let all = Record::read_all(file)?;
        let mut chosen = match self.sample(session, share) {
            None => (0..all.len()).collect(),
            Some(Sample { share, seed }) => {
                let count = (share * all.len() as f64).ceil() as usize;
                index::sample(&mut ChaCha8Rng::seed_from_u64(seed), all.len(), count).into_vec()
            }
        };
        chosen.sort_unstable();

        let width = all.iter().map(|record| record.to_string().chars().count()).max().unwrap_or(0);
        let status =
            Column::new("status", Kind::one_of(["agrees", "differs", "too large"])).wide(9);
        let columns = [
            Column::whole("line"),
            Column::text("job").wide(width),
            Column::whole("n").wide(4),
            status,
            Column::fingerprint(),
        ];
        self.output.open(session, &columns, Some("line"))?;
        session.outlive_reader();

        let mut differing = 0;
        let mut too_large = 0;
        for record in chosen.iter().map(|&nth| &all[nth]) {
            let status = match solver.verify_record(record) {
                Ok(true) => "agrees",
                Ok(false) => {
                    differing += 1;
                    "differs"
                }
                Err(Error::TooLarge(why)) => {
                    session.console.warn(&format!("line {}: {why}", record.line()));
                    too_large += 1;
                    "too large"
                }
                Err(error) => return Err(error),
            };
            let fingerprint = record.fingerprint().map(Cell::text).into();
            let n = record.problem().n().into();
            session.rows(&[vec![
                Cell::number(record.line()),
                Cell::text(record),
                n,
                Cell::text(status),
                fingerprint,
            ]])?;
        }

        let tried = chosen.len();
        match (differing, too_large) {
            (0, 0) => session.summary(&[format!(
                "{tried} of {} records were computed again, and all agree.",
                all.len()
            )]),
            (0, _) => {
                bail!(TooLarge, "{too_large} of {tried} records are too large to compute again")
            }
            _ => bail!(Check, "{differing} of {tried} records differ from what is computed now"),
        }
    }

    fn certificate(&self, session: &Session, solver: &Solver, file: &Path) -> Result<()> {
        let certificate = Certificate::open(file)?;
        let game = certificate.game();
        session.console.say(&format!("{game} game; made by {:?}", certificate.program()));
        if let Some(rules) = game.rules() {
            // Any rules may bear any name.
            session.console.say(&format!("its rules are:\n{}", rules.trim_end()));
        }

        let searches = solver.verify_certificate(&certificate)?;
        let seatings: Vec<_> = searches.iter().map(|search| search.seating.clone()).collect();
        let rows = ProofRows::new(&seatings);
        self.output.open(session, &rows.columns(), None)?;
        session.rows(&searches.iter().map(|search| rows.row(search)).collect::<Vec<_>>())?;
        session.summary(&[match searches.iter().any(|search| search.proof.is_some()) {
            true => "Every step follows, and the small cases were solved again.".into(),
            false => "The certificate proves nothing.".into(),
        }])
    }

    fn table(
        &self,
        session: &Session,
        solver: &Solver,
        file: &Path,
        share: Option<f64>,
    ) -> Result<()> {
        if self.machine.device == Device::Gpu || self.machine.adapter.is_some() {
            bail!(Input, "a table is checked on the CPU");
        }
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

        let sample = self.sample(session, share);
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

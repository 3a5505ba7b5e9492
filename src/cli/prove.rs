//! `prove`: theorems for every n.

use super::{
    args::{DrawingArgs, GameArgs, Machine, Output, TeamArgs, unwritable},
    session::Session,
    table::report::Format,
};
use crate::{
    Certificate, CertificateFile, DimacsFile, FigureFile, Proof, ProofSearch, Result, Seating,
    drawing::Sketch,
    error::bail,
    explain,
    request::{ProofRows, Subject},
    rows::{Cell, Column, Head},
};
use clap::Args;
use itertools::Itertools;
use std::path::PathBuf;

/// So many seatings are searched side by side, and share the solving of their small cases.
const AT_ONCE: usize = 128;

/// Prove who wins for every large n, by strategy stealing, and solve each smaller n
#[derive(Args)]
#[command(after_help = "Examples:
  zeckgame prove --explain
  zeckgame prove --game quilt --certificate quilt.json --output quilt.pdf
  zeckgame prove --seats 4v2
  zeckgame prove --players 3..8 --format csv
  zeckgame prove --seats AABB --max-depth 40")]
pub struct Prove {
    /// Give up after so many rows of the tree [default: after 3000 positions, about a second]
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    max_depth: Option<usize>,
    /// Give each proof in words too
    #[arg(long)]
    explain: bool,
    /// Write the proofs as JSON, for `verify`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Write the proof's constraints, for any SAT solver
    #[arg(long, value_name = "FILE")]
    dimacs: Option<PathBuf>,
    /// Draw the proof, as .svg, .pdf, .png, .dot, .tex (a whole document) or .tikz (a picture to \input)
    #[arg(long = "output", short = 'o', value_name = "FILE")]
    figure: Option<PathBuf>,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    teams: TeamArgs,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    drawing: DrawingArgs,
}

/// Each was found writable before the search.
struct Files {
    certificate: Option<CertificateFile>,
    dimacs: Option<DimacsFile>,
    figure: Option<FigureFile>,
}

impl Prove {
    pub fn run(self, session: &Session) -> Result<()> {
        let subject = &self.teams.seat(self.rules.words()).read()?;
        subject.check_for_every_n()?;
        let game = subject.game.clone();
        let seatings = match &subject.seatings {
            Some(seatings) => seatings.iter().cloned().map(Some).collect(),
            None => vec![None],
        };
        let files = self.files(session, subject, &seatings)?;
        let solver = session.solver(self.machine.options())?;

        // A format that programs read has the words in a column, and the others after the rows.
        let words_in_column = self.explain && self.appendix(&[]).is_none();
        let rows = ProofRows::new(&seatings);
        let mut columns = rows.columns();
        columns.extend(words_in_column.then(|| Column::text("explanation")));
        self.output.open(session, Head::new(columns))?;
        let reach = if game.is_known_for_every_n() { "every n" } else { "n up to a bound" };
        session.console.say(&subject.describe(reach));

        let row = |search: &ProofSearch| {
            let words = |proof| Cell::text(explain::text(proof, self.output.notation));
            let mut row = rows.row(search);
            row.extend(words_in_column.then(|| search.proof.as_ref().map(words).into()));
            row
        };
        let mut searches = Vec::new();
        for some in seatings.chunks(AT_ONCE) {
            let found = solver.prove_each(&game, some, self.max_depth)?;
            session.rows(&found.iter().map(row).collect_vec())?;
            searches.extend(found);
        }

        let proofs = searches.iter().filter_map(|search| search.proof.as_ref()).collect_vec();
        if proofs.len() < searches.len() {
            session.summary(&[
                "`open` says only that no proof was found. A larger --max-depth may find one."
                    .into(),
            ])?;
        }
        if let Some(bound) = ProofRows::bound(&searches) {
            session.summary(&[bound])?;
        }
        if self.explain
            && let Some(words) = self.appendix(&proofs)
        {
            session.append(&words)?;
        }

        if let Some(file) = &files.certificate {
            file.write(&Certificate::new(&game, &searches))?;
        }
        self.export(session, &files, proofs.first().copied())
    }

    fn files(
        &self,
        session: &Session,
        subject: &Subject,
        seatings: &[Option<Seating>],
    ) -> Result<Files> {
        let is_exported = self.dimacs.is_some() || self.figure.is_some();
        if is_exported && seatings.len() > 1 {
            bail!(Input, "--dimacs and --output take a single seating, such as AAB");
        }
        if self.figure.is_none() && self.drawing.are_given() {
            bail!(Input, "--title, --size and --move-names go with --output");
        }
        for (flag, name) in [
            ("--certificate", &self.certificate),
            ("--dimacs", &self.dimacs),
            ("--output", &self.figure),
        ] {
            name.iter().try_for_each(|name| session.outputs().claim(flag, name))?;
        }
        if is_exported || self.certificate.is_some() {
            session.outlive_reader();
        }

        let force = self.drawing.looks.force;
        let certificate = |name| CertificateFile::new(name, &subject.game, seatings, force);
        let dimacs = |name| DimacsFile::new(name, force);
        let figure = |name| self.drawing.file(name, &subject.game_title());
        Ok(Files {
            certificate: self
                .certificate
                .as_deref()
                .map(certificate)
                .transpose()
                .map_err(unwritable)?,
            dimacs: self.dimacs.as_deref().map(dimacs).transpose().map_err(unwritable)?,
            figure: self.figure.as_deref().map(figure).transpose()?,
        })
    }

    /// The proofs in words, if the format has room for those after its rows.
    fn appendix(&self, proofs: &[&Proof]) -> Option<String> {
        let notation = self.output.notation;
        let each = |say: &dyn Fn(&Proof) -> String| proofs.iter().map(|&proof| say(proof)).join("");
        match self.output.format {
            Format::Table => Some(each(&|proof| format!("\n{}", explain::text(proof, notation)))),
            Format::Latex => Some(each(&|proof| format!("\n{}", explain::latex(proof, notation)))),
            Format::Markdown => {
                Some(each(&|proof| format!("\n```text\n{}```\n", explain::text(proof, notation))))
            }
            Format::Csv | Format::Json | Format::Bfile => None,
        }
    }

    fn export(&self, session: &Session, files: &Files, proof: Option<&Proof>) -> Result<()> {
        let Some(proof) = proof else {
            for name in self.dimacs.iter().chain(&self.figure) {
                session.console.warn(&format!("there is no proof to write to {}", name.display()));
            }
            return Ok(());
        };

        if let Some(file) = &files.dimacs {
            file.write(proof)?;
        }
        if let Some(file) = &files.figure {
            self.drawing.write(file, &Sketch::of_proof(proof)?, self.output.notation)?;
        }
        Ok(())
    }
}

//! The table of `bench`, which checks each row's fingerprint before it shows the row.

use super::{Bench, Entrant, heat::Time};
use crate::{
    Device, Options, Result, Solver,
    cli::session::Session,
    cli::table::report::Format,
    error::bail,
    hardware,
    request::Subject,
    rows::{Cell, Column, Head, Row},
};
use std::collections::BTreeMap;

pub struct Standing {
    pub n: u64,
    pub seconds: f64,
    pub rate: f64,
}

pub struct Standings<'a> {
    bench: &'a Bench,
    subject: &'a Subject,
    session: &'a Session,
    /// The positions and the fingerprint of each n, by the fastest engine on the CPU.
    truth: BTreeMap<u64, (u64, String)>,
    /// The reference solver's first rate.
    unit: Option<f64>,
}

impl<'a> Standings<'a> {
    pub(super) fn open(
        bench: &'a Bench,
        subject: &'a Subject,
        session: &'a Session,
        entrants: &[Entrant],
    ) -> Result<Self> {
        let text = Column::text;
        let whole = Column::whole;
        let real = Column::real;
        let widest = |of: fn(&Entrant) -> String| {
            entrants.iter().map(|entrant| of(entrant).chars().count()).max().unwrap_or(0)
        };
        let mut columns = vec![
            text("solver").wide(widest(Entrant::name)),
            whole("n").wide(4),
            whole("states").wide(13),
            real("seconds"),
        ];

        columns.extend([
            whole("positions_per_second"),
            real("speedup"),
            real("peak_mib"),
            real("bandwidth_gbs"),
            Column::fingerprint().wide(16),
            text("device"),
        ]);

        // For those who will read the figures of a machine that they do not have.
        if matches!(bench.output.format, Format::Json | Format::Csv) {
            columns.extend([
                real("host_seconds"),
                whole("bytes_sent"),
                whole("bytes_read"),
                whole("dispatches"),
                whole("submissions"),
            ]);
            columns.extend(["game", "program", "machine"].map(text));
        }
        bench.output.open(session, Head::new(columns))?;
        Ok(Self { bench, subject, session, truth: BTreeMap::new(), unit: None })
    }

    pub(super) fn add(&mut self, entrant: &Entrant, n: u64, timing: Time) -> Result<Standing> {
        let Time { seconds, fingerprint, peak_bytes, traffic } = timing;
        if !self.truth.contains_key(&n) {
            let solver = Solver::new(Options { device: Device::Cpu, ..Options::default() })?;
            let solution = solver.solve(&self.subject.usual(n)?)?;
            self.truth.insert(n, (solution.states, solution.fingerprint.to_string()));
        }

        let (states, expected) = &self.truth[&n];
        if let Some(found) = fingerprint.as_ref().filter(|&found| found != expected) {
            bail!(
                Check,
                "{} ({}) gives the fingerprint {found} for n = {n}, and the CPU {expected}",
                entrant.name(),
                entrant.device
            );
        }

        let rate = *states as f64 / seconds;
        let scaled = |figure: Option<f64>, unit: f64| {
            Cell::from(figure.map(|figure| Cell::real(figure / unit, 1)))
        };
        let mut row: Row = vec![
            Cell::text(entrant.name()),
            n.into(),
            (*states).into(),
            Cell::real(seconds, 4),
            Cell::real(rate, 0),
        ];

        row.extend([
            Cell::real(rate / *self.unit.get_or_insert(rate), 1),
            scaled(peak_bytes.map(|bytes| bytes as f64), 1048576.0),
        ]);
        row.extend([
            scaled(entrant.bandwidth, 1e9),
            fingerprint.map(Cell::text).into(),
            Cell::text(&entrant.device),
        ]);
        if matches!(self.bench.output.format, Format::Json | Format::Csv) {
            row.push(
                traffic
                    .map(|traffic| Cell::real(seconds - traffic.waiting.as_secs_f64(), 4))
                    .into(),
            );

            let counts = traffic.map(|traffic| {
                [traffic.bytes_sent, traffic.bytes_read, traffic.dispatches, traffic.submissions]
            });
            row.extend((0..4).map(|index| Cell::from(counts.map(|counts| counts[index]))));
            row.extend(
                [self.subject.game_title(), crate::PROGRAM.into(), hardware::description()]
                    .map(Cell::text),
            );
        }
        self.session.rows(&[row])?;
        Ok(Standing { n, seconds, rate })
    }
}

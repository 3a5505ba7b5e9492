//! `verify` of records: each line stands or falls by itself.

use crate::{
    Error, Recheck, Record, Result, Sample, Solver,
    cli::{args::Output, session::Session},
    error::bail,
    rows::{Cell, Column, Head, Kind, Row},
};
use itertools::Itertools;
use rand::{SeedableRng, seq::index};
use rand_chacha::ChaCha8Rng;
use std::collections::HashSet;

const AGREES: &str = "agrees";
const DIFFERS: &str = "differs";
const TOO_LARGE: &str = "too large";
const REFUSED: &str = "refused";

pub fn verify(
    session: &Session,
    solver: &Solver,
    output: &Output,
    text: &str,
    sample: Option<Sample>,
) -> Result<()> {
    let width =
        |(_, record): (_, Result<Record>)| record.map_or(0, |it| it.to_string().chars().count());
    let widths = Record::each_in(text).map(width).collect_vec();
    let chosen: Option<HashSet<usize>> = sample.map(|Sample { share, seed }| {
        let count = (share * widths.len() as f64).ceil() as usize;
        index::sample(&mut ChaCha8Rng::seed_from_u64(seed), widths.len(), count)
            .into_iter()
            .collect()
    });

    let columns = [
        Column::whole("line"),
        Column::text("job").wide(widths.iter().copied().max().unwrap_or(0)),
        Column::whole("n").wide(4),
        Column::new("status", Kind::one_of([AGREES, DIFFERS, TOO_LARGE, REFUSED])).wide(9),
        Column::fingerprint(),
        Column::text("checked_by"),
        Column::text("claimed_origin"),
    ];
    output.open(session, Head::new(columns).by("line"))?;
    session.outlive_reader();

    let mut statuses = Vec::new();
    for (nth, (line, record)) in Record::each_in(text).enumerate() {
        // Like the checksums of a table, the form of every line is checked in any sample.
        if record.is_ok() && chosen.as_ref().is_some_and(|chosen| !chosen.contains(&nth)) {
            continue;
        }
        let (status, row) = judge(session, solver, line, record)?;
        statuses.push(status);
        session.rows(&[row])?;
    }

    let tried = statuses.len();
    match [DIFFERS, REFUSED, TOO_LARGE]
        .map(|status| statuses.iter().filter(|&&own| own == status).count())
    {
        [0, 0, 0] => session.summary(&[
            format!("{tried} of {} records were computed again, and all agree.", widths.len()),
            "Their origins are the file's own claims, which nothing can check.".into(),
        ]),
        [0, 0, count] => {
            bail!(TooLarge, "{count} of {tried} records are too large to compute again")
        }
        [0, count, _] => {
            bail!(Check, "{count} of {tried} lines were refused, and no other differs")
        }
        [count, ..] => bail!(Check, "{count} of {tried} records differ from what is computed now"),
    }
}

fn judge(
    session: &Session,
    solver: &Solver,
    line: usize,
    record: Result<Record>,
) -> Result<(&'static str, Row)> {
    let set_aside = |status, why: &Error| {
        session.console.warn(&format!("line {line}: {why}"));
        (status, None)
    };
    let (status, checked_by) = match record.as_ref().map(|record| solver.recheck(record)) {
        Ok(Ok(Recheck { agrees, checked_by, .. })) => {
            (if agrees { AGREES } else { DIFFERS }, Some(checked_by))
        }
        Ok(Err(why @ Error::TooLarge(_))) => set_aside(TOO_LARGE, &why),
        Ok(Err(why @ Error::Input(_))) => set_aside(REFUSED, &why),
        Ok(Err(error)) => return Err(error),
        Err(why) => set_aside(REFUSED, why),
    };

    let record = record.as_ref().ok();
    let row = vec![
        Cell::number(line),
        record.map(Cell::text).into(),
        record.map(|record| record.problem().n()).into(),
        Cell::text(status),
        record.and_then(Record::fingerprint).map(Cell::text).into(),
        checked_by.map(Cell::text).into(),
        record.map(|record| Cell::text(record.claimed_origin())).into(),
    ];
    Ok((status, row))
}

//! Size, memory and time, without solving.

use super::{Ask, Desk, Subject, values::parsed};
use crate::{
    bytes::Bytes,
    error::{Result, bail},
    game::{Numbers, Problem},
    router::{Engine, Estimate, Home, Question, RankEstimate},
    rows::{Cell, Column, Head, Kind, Row},
    solver::Rate,
};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct OfEstimate {
    pub largest: bool,
    pub ranks: Option<u16>,
    pub layers: Option<String>,
    pub rate: Option<String>,
}

impl Ask for OfEstimate {
    fn answer(&self, desk: &mut Desk<'_>) -> Result<()> {
        let solver = desk.solver;
        let question = desk.subject.question(self.layers.as_deref())?;
        let given_rate = parsed::<Rate>("rate", &self.rate)?;
        let mut head = self.head();
        head.columns.extend(desk.subject.total_column());
        desk.show.head(head)?;

        let subject = &self.subject(desk, &question)?;
        for line in subject.understood()? {
            desk.show.remark(&line);
        }
        let problems = subject.problems()?;
        let by_rank = |problem: &Problem, ranks: u16| {
            Ok(by_rank(problem.parameter(), &solver.estimate_ranks(problem, ranks.into())?))
        };

        // The largest n is refused before the first row, and sets the rate and the columns' widths.
        let largest = problems.largest();
        let (rate, last_rows) = match self.ranks {
            Some(ranks) => (None, by_rank(largest, ranks)?),
            None => {
                let size = solver.estimate(largest, &question)?;
                let measure = || solver.rate(largest, &question, &size);
                let rate = given_rate.map_or_else(measure, |rate| Ok(Some(rate)))?;
                (rate, vec![whole(largest.parameter(), size, rate)])
            }
        };
        desk.show.make_room(&last_rows);

        for problem in problems.iter() {
            let n = problem.parameter();
            let rows = match self.ranks {
                _ if n == largest.parameter() => last_rows.clone(),
                Some(ranks) => by_rank(&problem, ranks)?,
                None => vec![whole(n, solver.estimate(&problem, &question)?, rate)],
            };
            desk.rows_with_total(&problem, rows)?;
        }
        Ok(())
    }

    fn takes_seats(&self) -> bool {
        true
    }
}

impl OfEstimate {
    /// With the largest n that fits, if that is asked for.
    fn subject(&self, desk: &Desk<'_>, question: &Question) -> Result<Subject> {
        let Desk { subject, solver, .. } = *desk;
        if !self.largest {
            return Ok(subject.clone());
        }
        if subject.n.is_some() || subject.from.is_some() {
            bail!(Input, "`largest` takes the place of n, and is for the usual start");
        }
        match solver.largest(&subject.game, subject.variant, question)? {
            Some(found) => Ok(Subject { n: Some(Numbers::only(found.n())), ..subject.clone() }),
            None => bail!(TooLarge, "no n fits a budget of {}", solver.memory()),
        }
    }

    fn head(&self) -> Head {
        let states = Column::whole("states").spelled_as("states_exact");
        let mut columns =
            vec![Column::whole("n"), states, Column::whole("bytes"), Column::text("size")];
        match self.ranks {
            Some(_) => columns.extend(["rank", "rank_states", "sent"].map(Column::whole)),
            None => columns.extend([
                Column::new("engine", Kind::one_of(Engine::ALL)),
                Column::new("window", Kind::one_of(Home::ALL)),
                Column::new("fits", Kind::one_of(["yes", "no"])),
                Column::whole("scratch_bytes"),
                Column::whole("checkpoint_bytes"),
                Column::whole("table_bytes"),
                Column::real("seconds"),
            ]),
        }
        Head::new(columns).by(self.ranks.is_none().then_some("n"))
    }
}

fn whole(n: u64, estimate: Estimate, rate: Option<Rate>) -> Row {
    let Estimate { states, engine, bytes, home, .. } = estimate;
    vec![
        n.into(),
        Cell::number(states),
        Cell::number(bytes),
        Cell::text(estimate.size()),
        Cell::text(engine),
        Cell::text(home),
        Cell::text(if estimate.fits() { "yes" } else { "no" }),
        estimate.scratch_bytes.into(),
        estimate.checkpoint_bytes.into(),
        estimate.table_bytes.into(),
        rate.map(|rate| Cell::real(rate.seconds(&estimate), 2)).into(),
    ]
}

fn by_rank(n: u64, shares: &[RankEstimate]) -> Vec<Row> {
    let all: u64 = shares.iter().map(|share| share.states).sum();
    let row = |(rank, &RankEstimate { states, bytes, sent }): (u64, _)| {
        let size = Cell::text(Bytes(bytes));
        vec![n.into(), all.into(), bytes.into(), size, rank.into(), states.into(), sent.into()]
    };
    (0..).zip(shares).map(row).collect()
}

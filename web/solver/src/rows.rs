//! The page's end of a request.

use crate::news::{self, News};
use serde::Deserialize;
use serde_json::value::RawValue;
use tsify::Tsify;
use zeckgame::{
    Figure, Result, Solver, grid,
    request::{Answer, Ask, OfEstimate, OfLayers, OfMap, OfSolve, Request, Show, Words},
    rows::{self, Column, Head, Row},
};

/// Those of the program's commands that the page offers. The others stay out of its download.
#[derive(Deserialize, Tsify)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum PageAsk {
    Solve(OfSolve),
    Layers(OfLayers),
    Estimate(OfEstimate),
    Map(OfMap),
}

#[derive(Default)]
struct Post {
    columns: Vec<Column>,
    map: Option<String>,
}

impl Show for Post {
    fn head(&mut self, head: Head) -> Result<()> {
        self.columns = rows::with_spelled_columns(head.columns);
        Ok(())
    }

    fn rows(&mut self, rows: &[Row]) -> Result<()> {
        let object = |row: &Row| {
            let json = rows::json(&self.columns, &rows::spell(&self.columns, row));
            RawValue::from_string(json).expect("it is JSON")
        };
        news::tell(&News::Rows(rows.iter().map(object).collect()));
        Ok(())
    }

    fn answer(&mut self, answer: Answer<'_>) -> Result<()> {
        if let Answer::Map(map) = answer {
            self.map = Some(grid::map(&map, &Figure::default()));
        }
        Ok(())
    }
}

impl PageAsk {
    /// Returns the picture of a map.
    pub fn answer(&self, solver: &Solver, words: &Words) -> Result<Option<String>> {
        let subject = if let Self::Map(_) = self { words.read_single() } else { words.read() }?;
        let seats = subject.seatings.as_ref().map(|seatings| format!(", seats {seatings}"));
        news::tell(&News::Title(&(subject.title()? + &seats.unwrap_or_default())));

        let ask: &dyn Ask = match self {
            Self::Solve(ask) => ask,
            Self::Layers(ask) => ask,
            Self::Estimate(ask) => ask,
            Self::Map(ask) => ask,
        };
        let post = &mut Post::default();
        Request::new(subject).answer(ask, solver, post)?;
        Ok(post.map.take())
    }
}

pub fn largest(solver: &Solver, words: &Words, ask: Option<PageAsk>) -> Result<Option<u64>> {
    let subject = words.read()?;
    let question = match ask {
        Some(PageAsk::Layers(OfLayers { by, .. })) => {
            subject.question(Some(by.as_deref().unwrap_or("depth")))?
        }
        _ => subject.question(None)?,
    };
    let problem = solver.largest(&subject.game, subject.variant, &question)?;
    Ok(problem.map(|problem| problem.n()))
}

//! A game from a rules file. docs/own-games.md has the format.

mod expand;
mod order;
mod syntax;

use super::rule::Rule;
use crate::error::{Error, Result, bail};
use itertools::Itertools;
use serde::Deserialize;
use std::{
    fmt,
    hash::{Hash, Hasher},
};
use toml::Spanned;

pub const MAX_BYTES: usize = 1 << 16;
const MAX_NAME: usize = 100;
/// As they are written, and with every instance counted.
const MAX_PATTERNS: usize = 256;
const MAX_MOVES: usize = 2048;

pub const QUILT: &str = include_str!("../../../games/quilt.toml");

/// The Fibonacci moves on the terms below the mth, which vanishes as it is made.
pub fn black_hole(m: usize) -> String {
    let terms = super::family::terms(1, 1).take(m).collect_vec();
    let write = |one: &Rule| {
        let kept = one.gives.iter().copied().filter(|pile| pile.term + 1 < m).collect();
        Rule { gives: kept, ..one.clone() }.equation(&terms, 1).replace('=', " -> ")
    };
    let moves = super::family::moves(1, 1, m).iter().map(write).collect_vec();
    format!(
        "name = 'black hole at F{m}'\nterms = {:?}\nloses_value = true\nmoves = {moves:?}",
        &terms[..m - 1]
    )
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: Option<Spanned<String>>,
    terms: Spanned<Vec<u64>>,
    next: Option<Vec<i64>>,
    moves: Vec<Spanned<String>>,
    #[serde(default)]
    last_resort: Vec<Spanned<String>>,
    #[serde(default)]
    loses_value: bool,
}

impl Written {
    fn name(&self) -> &str {
        self.name.as_ref().map_or("unnamed", |name| name.get_ref().trim())
    }

    /// The same rules as one line of TOML for each key, with no comments or spacing.
    fn standard_form(&self) -> String {
        let list = |moves: &[Spanned<String>]| {
            let tidy = |text: &String| {
                text.split_whitespace()
                    .join("")
                    .replace('→', "->")
                    .replace('≥', ">=")
                    .replace('−', "-")
            };
            moves.iter().map(|text| format!("'{}'", tidy(text.get_ref()))).join(",")
        };
        let next = self.next.as_ref().map(|next| format!("next={next:?}\n")).unwrap_or_default();
        format!(
            "name={}\nterms={:?}\n{next}moves=[{}]\nlast_resort=[{}]\nloses_value={}\n",
            serde_json::Value::from(self.name()),
            self.terms.get_ref(),
            list(&self.moves),
            list(&self.last_resort),
            self.loses_value
        )
    }
}

pub struct RulesFile {
    pub name: String,
    /// A file that gives these very rules, and is the same for all that differ only in their looks.
    pub text: String,
    pub terms: Vec<u64>,
    /// Beyond it there would be too many terms.
    pub max_total: u64,
    /// No move takes more pieces, even at a larger total.
    pub most_taken: u64,
    pub moves: Vec<Rule>,
    /// Their sum over the pieces rises with every move.
    pub weights: Vec<i128>,
}

impl RulesFile {
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            bail!(TooLarge, "a rules file may have up to {} KiB", MAX_BYTES >> 10);
        }
        let written: Written = toml::from_str(text)
            .map_err(|error| Error::Input(error.to_string().trim_end().into()))?;
        Self::new(&written, text)
    }

    fn new(written: &Written, text: &str) -> Result<Self> {
        let at = |start: usize, fault: String| {
            Error::Input(format!("line {}: {fault}", 1 + text[..start].matches('\n').count()))
        };
        if let Some(name) = &written.name
            && (!(1..=MAX_NAME).contains(&written.name().chars().count())
                || written.name().contains(char::is_control))
        {
            return Err(at(
                name.span().start,
                format!("a name is one line of 1 to {MAX_NAME} characters"),
            ));
        }

        let (terms, max_total) = expand::terms(written.terms.get_ref(), written.next.as_deref())
            .map_err(|fault| at(written.terms.span().start, fault))?;
        if written.moves.len() + written.last_resort.len() > MAX_PATTERNS {
            bail!(TooLarge, "a rules file may list up to {MAX_PATTERNS} moves");
        }

        let mut moves = Vec::new();
        let mut most_taken = 0;
        for (is_last_resort, lines) in [(false, &written.moves), (true, &written.last_resort)] {
            for line in lines {
                let in_line =
                    |fault| at(line.span().start, format!("in {:?}: {fault}", line.get_ref()));
                let pattern = syntax::parse(line.get_ref()).map_err(in_line)?;
                let instances = expand::instances(&pattern, &terms, max_total, written.loses_value)
                    .map_err(in_line)?;
                moves.extend(instances.into_iter().map(|one| Rule { is_last_resort, ..one }));

                let taken = pattern.takes.iter().map(|piece| u64::from(piece.count)).sum();
                most_taken = most_taken.max(taken);
            }
        }

        let moves = expand::named(moves, &terms);
        if moves.len() > MAX_MOVES {
            bail!(
                TooLarge,
                "the moves have {} instances up to 10^18, and the limit is {MAX_MOVES}",
                moves.len()
            );
        }

        let Some(weights) = order::weights(&moves, terms.len()) else {
            let Some(circle) = order::circle(&moves, terms.len()) else {
                bail!(
                    TooLarge,
                    "no small weights were found that show every game of these rules to end"
                );
            };
            let circle = circle.iter().map(|one| one.equation(&terms, 1)).join(", ");
            bail!(Input, "play can go round in a circle, by these moves: {circle}");
        };

        Ok(Self {
            name: written.name().into(),
            text: written.standard_form(),
            terms,
            max_total,
            most_taken,
            moves,
            weights,
        })
    }
}

impl PartialEq for RulesFile {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for RulesFile {}

impl Hash for RulesFile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl fmt::Debug for RulesFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.text)
    }
}

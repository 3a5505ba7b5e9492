//! A game from a rules file. docs/own-games.md has the format.

mod expand;
mod names;
mod syntax;

use super::{order, rule::Rule};
use crate::error::{Error, Result, bail};
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::One;
use serde::Deserialize;
use std::{
    fmt,
    hash::{Hash, Hasher},
    ops::Range,
};
use syntax::Linear;
use toml::Spanned;

pub const MAX_BYTES: usize = 1 << 20;
const MAX_NAME: usize = 100;
/// With every instance counted.
const MAX_MOVES: usize = 1 << 14;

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
    next: Option<Vec<Spanned<Coefficient>>>,
    moves: Vec<Spanned<String>>,
    #[serde(default)]
    last_resort: Vec<Spanned<String>>,
    #[serde(default)]
    loses_value: bool,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a whole number, or an expression in quotes such as \"i-1\""
)]
enum Coefficient {
    Fixed(i64),
    Expression(String),
}

impl Coefficient {
    fn linear(&self) -> Result<Linear, String> {
        match self {
            &Self::Fixed(value) => Ok(Linear::fixed(value)),
            Self::Expression(text) => {
                syntax::parse_linear(text).map_err(|fault| format!("in {text:?}: {fault}"))
            }
        }
    }
}

/// In quotes, with no spaces, and with one spelling of each symbol.
fn tidy(text: &str) -> String {
    let text = text.split_whitespace().join("");
    format!("'{}'", text.replace('→', "->").replace('≥', ">=").replace('−', "-"))
}

impl Written {
    fn name(&self) -> &str {
        self.name.as_ref().map_or("unnamed", |name| name.get_ref().trim())
    }

    /// The same rules as one line of TOML for each key, with no comments or spacing.
    fn standard_form(&self) -> String {
        let list =
            |moves: &[Spanned<String>]| moves.iter().map(|text| tidy(text.get_ref())).join(",");
        let coefficient = |written: &Spanned<Coefficient>| match written.get_ref() {
            Coefficient::Fixed(value) => value.to_string(),
            Coefficient::Expression(text) => tidy(text),
        };
        let next = self.next.as_ref().map(|next| next.iter().map(coefficient).join(", "));
        let next = next.map(|next| format!("next=[{next}]\n")).unwrap_or_default();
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
    /// Why it is unlikely to say what its author meant. Only a table or a checkpoint may hold such rules.
    pub slip: Option<String>,
}

impl RulesFile {
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            bail!(TooLarge, "a rules file may have up to {} MiB", MAX_BYTES >> 20);
        }
        let written: Written = toml::from_str(text)
            .map_err(|error| Error::Input(error.to_string().trim_end().into()))?;
        Self::new(&written, text)
    }

    fn new(written: &Written, text: &str) -> Result<Self> {
        let placed = |span: Range<usize>, fault: String| {
            format!("line {}: {fault}", 1 + text[..span.start].matches('\n').count())
        };
        let at = |span, fault| Error::Input(placed(span, fault));
        if let Some(name) = &written.name
            && (!(1..=MAX_NAME).contains(&written.name().chars().count())
                || written.name().contains(char::is_control))
        {
            return Err(at(
                name.span(),
                format!("a name is one line of 1 to {MAX_NAME} characters"),
            ));
        }

        let coefficient = |one: &Spanned<Coefficient>| {
            one.get_ref().linear().map_err(|fault| at(one.span(), fault))
        };
        let next: Option<Vec<Linear>> =
            written.next.as_ref().map(|next| next.iter().map(coefficient).collect()).transpose()?;
        let (terms, max_total) = expand::terms(written.terms.get_ref(), next.as_deref())
            .map_err(|fault| at(written.terms.span(), fault))?;

        let mut moves = Vec::new();
        let mut most_taken = 0;
        let mut slip = None;
        for (is_last_resort, lines) in [(false, &written.moves), (true, &written.last_resort)] {
            for line in lines {
                let quoted = |fault| format!("in {:?}: {fault}", line.get_ref());
                let in_line = |fault| at(line.span(), quoted(fault));
                let pattern = syntax::parse(line.get_ref()).map_err(in_line)?;
                let instances = expand::instances(&pattern, &terms, max_total, written.loses_value)
                    .map_err(in_line)?;
                moves.extend(instances.into_iter().map(|one| Rule { is_last_resort, ..one }));
                most_taken = most_taken.max(expand::most_taken(&pattern, &terms).map_err(in_line)?);

                if let Some(index) =
                    expand::missing_index(&pattern, &terms).filter(|_| slip.is_none())
                {
                    let fault = format!(
                        "there is no a({index}), since the terms end at a({})",
                        terms.len()
                    );
                    slip = Some(placed(line.span(), quoted(fault)));
                }
                // Equal moves are yet to be counted once, but lines with i could fill the memory first.
                check_count(moves.len() / 8)?;
            }
        }

        let moves = names::named(moves, &terms);
        check_count(moves.len())?;
        names::check(&moves, &terms).map_err(Error::Input)?;
        check_end(&moves, &terms)?;
        let is_stuck =
            || moves.is_empty().then(|| "no move of these rules can ever be played".into());

        Ok(Self {
            name: written.name().into(),
            text: written.standard_form(),
            slip: slip.or_else(is_stuck),
            terms,
            max_total,
            most_taken,
            moves,
        })
    }
}

fn check_count(moves: usize) -> Result<()> {
    if moves > MAX_MOVES {
        bail!(
            TooLarge,
            "a rules file may have up to {MAX_MOVES} moves, counting each i up to a total of 10^18"
        );
    }
    Ok(())
}

fn check_end(moves: &[Rule], terms: &[u64]) -> Result<()> {
    let Some(circle) = order::circle(moves, terms) else { return Ok(()) };
    let write = |(one, times): (&Rule, BigInt)| match one.equation(terms, 1) {
        equation if times.is_one() => equation,
        equation => format!("{equation} ({times} times)"),
    };
    bail!(
        Input,
        "play can go round in a circle, by these moves: {}",
        circle.into_iter().map(write).join(", ")
    )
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

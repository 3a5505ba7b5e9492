//! Reads positions as people write them, in plain text or LaTeX.
//!
//! ```text
//! list = item (separator? item)*         separator = + , ∧ \wedge \land
//! item = ( open list close | value | (count times?)? letter _? index ) ( ^ count )?
//! ```
//! An index or a count after `^` may stand in braces or parentheses, or be set small, as in F₁³.
//! A sum has no comma and no loose number, since those would be the next column of some table.

use super::{Game, MAX_TOTAL, Pile};
use crate::error::{Error, Result};

const PLUS: [&str; 4] = ["+", "∧", "\\wedge", "\\land"];
const BRACKETS: [[&str; 2]; 7] = [
    ["{", "}"],
    [r"\{", r"\}"],
    ["(", ")"],
    [r"\(", r"\)"],
    ["[", "]"],
    [r"\[", r"\]"],
    ["⟨", "⟩"],
];
const TIMES: [&str; 6] = ["*", "·", "⋅", "×", r"\cdot", r"\times"];
/// What LaTeX has to space and size things by, which changes no meaning.
const FILLERS: [&str; 15] = [
    r"\,", r"\;", r"\:", r"\!", r"\ ", "~", "$", r"\quad", r"\qquad", r"\left", r"\right",
    r"\bigl", r"\bigr", r"\big", "\u{200b}",
];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";
const LETTERS: [char; 8] = ['F', 'S', 'R', 'G', 'f', 's', 'r', 'g'];
/// Bounds the recursion.
const MAX_NESTING: usize = 8;

/// The count of each term.
pub fn parse(game: Game, text: &str) -> Result<Vec<u64>> {
    let terms: Vec<u64> = game.terms().collect();
    let text = text.trim().trim_matches(['$', '"', '\'']);
    let mut parser = Parser { game, terms: &terms, text, rest: text, is_sum: false, loose: None };
    let piles = parser.list(0)?;
    if let Some(loose) = parser.loose.filter(|_| parser.is_sum) {
        let what =
            "no + joins this to the sum, so it may be another column; give the position alone";
        return Err(parser.fault(loose, what));
    }
    let end = parser.rest;
    if parser.eat(&["."]) && !parser.skip().is_empty() {
        return Err(parser.fault(end, "a full stop can only end a position"));
    }
    if !parser.rest.is_empty() {
        return Err(parser.fault(parser.rest, "this bracket closes nothing"));
    }
    let (mut counts, mut total) = (vec![0; terms.len()], 0u64);
    for Pile { term, count } in piles {
        total = total.saturating_add(terms[term].saturating_mul(count));
        if total > MAX_TOTAL {
            return Err(parser.fault(text, "the pieces add up to more than the limit of 10^18"));
        }
        counts[term] += count;
    }
    if total == 0 {
        return Err(parser.fault(text, "a position needs at least one piece"));
    }
    Ok(counts)
}

struct Parser<'a> {
    game: Game,
    terms: &'a [u64],
    text: &'a str,
    rest: &'a str,
    is_sum: bool,
    /// The first item that follows a comma, or is a number that follows nothing.
    loose: Option<&'a str>,
}

impl<'a> Parser<'a> {
    /// An error with a caret under the start of `from`, which is a suffix of the text.
    fn fault(&self, from: &str, what: &str) -> Error {
        let column = self.text[..self.text.len() - from.len()].chars().count();
        let line = self.text.replace(char::is_control, " ");
        Error::Input(format!(
            "cannot read the position: {what}\n  {line}\n  {}^",
            " ".repeat(column)
        ))
    }

    /// Goes on to the next thing that has a meaning.
    fn skip(&mut self) -> &'a str {
        loop {
            self.rest = self.rest.trim_start();
            match FILLERS.iter().find_map(|filler| self.rest.strip_prefix(filler)) {
                Some(rest) => self.rest = rest,
                None => return self.rest,
            }
        }
    }

    fn eat(&mut self, tokens: &[&str]) -> bool {
        self.skip();
        let rest = tokens.iter().find_map(|token| self.rest.strip_prefix(token));
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn list(&mut self, nesting: usize) -> Result<Vec<Pile>> {
        let mut piles = self.item(nesting)?;
        let ends = |rest: &str| {
            rest.is_empty()
                || rest.starts_with('.')
                || BRACKETS.iter().any(|[_, close]| rest.starts_with(close))
        };
        loop {
            if self.eat(&PLUS) {
                self.is_sum = true;
            } else if self.eat(&[","]) || self.rest.starts_with(|c: char| c.is_ascii_digit()) {
                self.loose = self.loose.or(Some(self.skip()));
            } else if ends(self.rest) {
                return Ok(piles);
            }
            piles.extend(self.item(nesting)?);
        }
    }

    fn item(&mut self, nesting: usize) -> Result<Vec<Pile>> {
        let start = self.skip();
        let mut piles =
            match BRACKETS.iter().find(|[open, _]| nesting < MAX_NESTING && self.eat(&[open])) {
                Some([_, close]) => {
                    let piles = self.list(nesting + 1)?;
                    if !self.eat(&[close]) {
                        return Err(self.fault(start, "this bracket is never closed"));
                    }
                    piles
                }
                None => vec![self.pile()?],
            };
        let times = match self.eat(&["^", "**"]) {
            true => Some(self.bracketed("a multiplicity")?),
            false => self.small(SUPERSCRIPTS),
        };
        if let Some(times) = times {
            piles.iter_mut().for_each(|pile| pile.count = pile.count.saturating_mul(times));
        }
        Ok(piles)
    }

    fn pile(&mut self) -> Result<Pile> {
        let start = self.skip();
        let number = if start.starts_with(LETTERS) { 1 } else { self.number("a term")? };
        let after = self.rest;
        if after.starts_with("**") || !self.eat(&TIMES) {
            self.rest = after;
        } else if !self.skip().starts_with(LETTERS) {
            return Err(
                self.fault(start, "either number could be the count; write three fives as 5^3")
            );
        }
        let Some(rest) = self.rest.strip_prefix(LETTERS) else {
            return Ok(Pile { term: self.term_of(number, start)?, count: 1 });
        };
        self.rest = rest;
        self.eat(&["_"]);
        let index = self.small(SUBSCRIPTS).map_or_else(|| self.bracketed("an index"), Ok)?;
        if index == 0 || index > self.terms.len() as u64 {
            let last = self.terms.partition_point(|&term| term <= MAX_TOTAL);
            return Err(self.fault(start, &format!("indices run from 1 to {last}")));
        }
        Ok(Pile { term: index as usize - 1, count: number })
    }

    fn term_of(&self, value: u64, start: &str) -> Result<usize> {
        self.terms.binary_search(&value).map_err(|above| {
            let beside = match self.terms[above.saturating_sub(1)..] {
                [below, next, ..] if above > 0 => format!("it lies between {below} and {next}"),
                _ if above == 0 => "the first is 1".into(),
                _ => format!("the one below is {}", self.terms[above - 1]),
            };
            self.fault(start, &format!("{value} is not a term of the {} game; {beside}", self.game))
        })
    }

    /// A number in these ten digits, if one comes next.
    fn small(&mut self, digits: &str) -> Option<u64> {
        let values = self.rest.chars().map_while(|c| digits.chars().position(|digit| digit == c));
        self.rest = self.rest.trim_start_matches(|c| digits.contains(c));
        values
            .map(|value| value as u64)
            .reduce(|all, value| all.saturating_mul(10).saturating_add(value))
    }

    fn bracketed(&mut self, what: &str) -> Result<u64> {
        let (brace, parenthesis) = (self.eat(&["{"]), self.eat(&["("]));
        let number = self.number(what)?;
        for (opened, close) in [(parenthesis, ")"), (brace, "}")] {
            if opened && !self.eat(&[close]) {
                return Err(self.fault(self.rest, &format!("expected {close}")));
            }
        }
        Ok(number)
    }

    fn number(&mut self, what: &str) -> Result<u64> {
        let start = self.skip();
        self.rest = start.trim_start_matches(|c: char| c.is_ascii_digit());
        match &start[..start.len() - self.rest.len()] {
            "" => Err(self.fault(start, &format!("expected {what}"))),
            digits if digits.len() > 1 && digits.starts_with('0') => {
                Err(self.fault(start, "a number starts with 0; commas part pieces, not thousands"))
            }
            digits => {
                digits.parse().map_err(|_| self.fault(start, "this passes the limit of 10^18"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Game, Position, testing::seeded};
    use proptest::prelude::*;

    #[test]
    fn every_notation_reads_the_same() {
        for text in [
            "1^3+2^2+5",
            "{1^3 ∧ 2^2 ∧ 5}",
            r"1^{3} \wedge 2^{(2)} \wedge 5",
            r"$\{{F_{1}}^{3}\wedge{F_{2}}^{2}\wedge F_4\}$",
            "F1^3+F2^2+F4",
            "{F_1}^3 + {F_2}^2 + F_4",
            "3F1+2F2+F4",
            "3s1 + 2r2 + g4 + 8^0",
            "1 1 1 2 2 5",
            "5,2,2,1,1,1",
            "1³+2²+5",
            "F₁³ ∧ F₂² ∧ F₄.",
            r"\left\{1^3 \wedge 2^2 \wedge 5\right\}.",
            r"\(1^3\,+\;2^2\ +~5\!\)",
            r"$$\bigl\{1^3 \quad 2^2 \qquad 5\bigr\}$$.",
            "(1,1,1,2,2,5)",
            "[1, 1, 1, 2, 2, 5]",
            "\"1**3 + 2**2 + 5\"",
            r"3*F1 + 2 \cdot F_2 + 1×F4",
        ] {
            assert_eq!(Position::parse(Game::FIBONACCI, text).unwrap().to_string(), "1^3+2^2+5");
        }
    }

    #[test]
    fn a_fault_is_pointed_at() {
        for (text, column, words) in [
            ("1^3+4", 4, "4 is not a term of the Fibonacci game; it lies between 3 and 5"),
            ("1 ∧ 2^", 6, "expected a multiplicity"),
            ("1++2", 2, "expected a term"),
            ("1+{2", 2, "never closed"),
            ("1+2}", 3, "closes nothing"),
            ("1.5", 1, "full stop"),
            ("2+3*5", 2, "either number"),
            ("(1,2]", 0, "never closed"),
            ("1,000", 2, "starts with 0"),
            ("1^3+2,2", 6, "another column"),
            ("5 1^3+2", 2, "another column"),
            ("1+F0", 2, "indices run from 1"),
            ("1^0", 0, "at least one piece"),
            ("8^999999999999999999", 0, "limit"),
            ("", 0, "expected a term"),
        ] {
            let message = Position::parse(Game::FIBONACCI, text).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
            assert!(message.ends_with(&format!("\n  {}^", " ".repeat(column))), "{message}");
        }
    }

    proptest! {
        #![proptest_config(seeded(5000))]

        #[test]
        fn any_text_is_refused_or_survives_printing(text in r"[0-3589F_^+,∧{}() \\$*.²₁]{0,12}") {
            if let Ok(position) = Position::parse(Game::FIBONACCI, &text) {
                prop_assert_eq!(Position::parse(Game::FIBONACCI, &position.to_string())?, position);
            }
        }
    }
}

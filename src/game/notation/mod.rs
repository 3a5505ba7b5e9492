//! Reads positions as people write them, in plain text or LaTeX.

mod grammar;

use super::{
    Game, MAX_TOTAL, lists,
    two_sided::{self, MAX_INDEX},
};
use crate::error::{Error, Result};
use grammar::{Fault, Pieces, Term};

/// The count of each term.
pub fn parse(game: &Game, text: &str, n: Option<u64>) -> Result<Vec<u64>> {
    with_caret(text, |text| counts(game, text, n))
}

/// The term of each piece, in the order in which they are written.
pub fn parse_list(game: &Game, text: &str, n: Option<u64>) -> Result<Vec<u64>> {
    with_caret(text, |text| list(game, text, n))
}

/// An error gets a caret under the fault.
fn with_caret<'a>(
    text: &'a str,
    read: impl FnOnce(&'a str) -> Result<Vec<u64>, Fault<'a>>,
) -> Result<Vec<u64>> {
    let text = text.trim().trim_matches(['$', '"', '\'']);
    read(text).map_err(|Fault { at, what }| {
        let line = text.replace(char::is_control, " ");
        let indent = " ".repeat(text[..text.len() - at.len()].chars().count());
        Error::Input(format!("cannot read the position: {what}\n  {line}\n  {indent}^"))
    })
}

fn counts<'a>(game: &Game, text: &'a str, n: Option<u64>) -> Result<Vec<u64>, Fault<'a>> {
    let terms: Vec<u64> = game.worths().collect();
    let as_a_whole = |what: &str| Fault { at: text, what: what.into() };

    let mut counts = vec![0; terms.len()];
    let mut total = 0u64;
    for Pieces { at, term, count, .. } in grammar::read(text, n)? {
        let index = index_of(game, &terms, term).map_err(|what| Fault { at, what })?;
        total = total.saturating_add(terms[index].saturating_mul(count));
        if total > MAX_TOTAL {
            return Err(as_a_whole("the pieces add up to more than the limit of 10^18"));
        }
        counts[index] += count;
    }

    if total == 0 {
        return Err(as_a_whole("a position needs at least one piece"));
    }
    Ok(counts)
}

fn list<'a>(game: &Game, text: &'a str, n: Option<u64>) -> Result<Vec<u64>, Fault<'a>> {
    let terms: Vec<u64> = game.worths().collect();
    let mut list = Vec::new();
    let mut total = 0u64;
    for Pieces { at, term, count, is_in_power } in grammar::read(text, n)? {
        let refuse = |what: String| Fault { at, what };
        if let Term::Nth(_) = term {
            return Err(refuse("counts have no order; write a list, such as (2,1,1)".into()));
        }
        if is_in_power {
            return Err(refuse("in a list only a single piece can have a multiplicity".into()));
        }

        let index = index_of(game, &terms, term).map_err(refuse)?;
        total = total.saturating_add(terms[index].saturating_mul(count));
        if total > lists::MAX_TOTAL {
            return Err(refuse(format!("here the list passes the limit of {}", lists::MAX_TOTAL)));
        }
        list.resize(list.len() + count as usize, index as u64);
    }

    if list.is_empty() {
        return Err(Fault { at: text, what: "a position needs at least one piece".into() });
    }
    Ok(list)
}

fn index_of(game: &Game, terms: &[u64], term: Term) -> Result<usize, String> {
    if game.is_two_sided() {
        return index_of_two_sided(term);
    }
    match term {
        Term::Nth(nth) if nth < terms.len() => Ok(nth),
        Term::Index(index) if (1..=terms.len() as i64).contains(&index) => Ok(index as usize - 1),
        Term::Index(_) | Term::Nth(_) => {
            let last = terms.partition_point(|&term| term <= MAX_TOTAL);
            Err(format!("indices run from 1 to {last}"))
        }
        Term::Value(value) => terms.binary_search(&value).map_err(|above| {
            let beside = match terms[above.saturating_sub(1)..] {
                _ if above == 0 => "the first is 1".into(),
                [below, next, ..] => format!("it lies between {below} and {next}"),
                _ => format!("the one below is {}", terms[above - 1]),
            };
            format!("{value} is not a term of the {game} game; {beside}")
        }),
    }
}

fn index_of_two_sided(term: Term) -> Result<usize, String> {
    let index = match term {
        Term::Value(1) => 0,
        Term::Value(_) => {
            return Err(
                "the terms of a two-sided game go by their indices, as in a(-2)+a(0)^3".into()
            );
        }
        Term::Index(index) => index,
        Term::Nth(nth) => two_sided::index(nth),
    };
    let term = two_sided::term(index).filter(|_| index.abs() <= MAX_INDEX);
    term.ok_or_else(|| format!("indices run from -{MAX_INDEX} to {MAX_INDEX}"))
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
            "a(1)^3 + 2a(2) + a_4",
            "counts(3,2,0,1)",
            "Counts( 3, 2, 0, 1, 0, ).",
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
    fn a_list_keeps_its_order() {
        for text in ["(2,1,1,5)", "2 1 1 5", "[2, 1^2, 5]", "2+1²+5", "(F_2,F_1,F_1,F_4)"] {
            assert_eq!(Position::parse(Game::ORDERED, text).unwrap().to_string(), "(2,1,1,5)");
        }
        for (text, words) in [
            ("counts(2,1)", "no order"),
            ("(1,2)^3", "single piece"),
            ("(2,1^999999999999)", "limit of 1000"),
            ("(1,4)", "not a term"),
            ("1^0", "at least one piece"),
        ] {
            let message = Position::parse(Game::ORDERED, text).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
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
            ("1+a(-1)", 2, "indices run from 1"),
            ("1^n", 2, "family of starts"),
            ("counts(3 1)", 9, "expected a comma"),
            ("counts(3)+2", 9, "nothing can follow"),
            ("counts(0,0)", 0, "at least one piece"),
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

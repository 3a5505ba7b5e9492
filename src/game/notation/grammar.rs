//! The ways to write a position, whatever its game.
//!
//! ```text
//! position = list | counts( number , number , … )
//! list = item (separator? item)*         separator = + , ∧ \wedge \land
//! item = ( open list close | value | (count times?)? letter _? -? index ) ( ^ count )?
//! ```
//! An index or a count after `^` may stand in braces or parentheses, or be set small, as in F₁³.
//! In a family of starts, such a count or one of `counts` may be linear in n.
//! A sum has no comma and no loose number, since those would be the next column of some table.

use winnow::{
    ascii::{Caseless, digit0},
    combinator::{alt, eof, not, opt, peek, preceded, repeat},
    error::{ErrMode, ParserError},
    prelude::*,
    token::{one_of, take_while},
};

const PLUS: [&str; 4] = ["+", "∧", "\\wedge", "\\land"];
const MINUS: [&str; 2] = ["-", "−"];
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
const LETTERS: [char; 9] = ['F', 'S', 'R', 'G', 'f', 's', 'r', 'g', 'a'];
/// Bounds the recursion.
const MAX_NESTING: usize = 8;

pub enum Term {
    Value(u64),
    /// The i of a(i).
    Index(i64),
    /// By its place in `counts`, from 0.
    Nth(usize),
}

pub struct Pieces<'a> {
    /// The text from here on.
    pub at: &'a str,
    pub term: Term,
    pub count: u64,
    /// Whether they share a multiplicity with other pieces, as in (1,2)^3.
    pub is_in_power: bool,
}

impl<'a> Pieces<'a> {
    fn new(at: &'a str, term: Term, count: u64) -> Self {
        Self { at, term, count, is_in_power: false }
    }
}

pub struct Fault<'a> {
    /// The text from here on.
    pub at: &'a str,
    pub what: String,
}

impl<'a> ParserError<&'a str> for Fault<'a> {
    type Inner = Self;

    fn from_input(at: &&'a str) -> Self {
        Self { at, what: String::new() }
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

type Parsed<'a, T> = ModalResult<T, Fault<'a>>;

#[derive(Default)]
struct List<'a> {
    pieces: Vec<Pieces<'a>>,
    is_sum: bool,
    /// The first item that follows a comma, or is a number that follows nothing.
    loose: Option<&'a str>,
}

/// `n` is the value of that letter, if it may be used.
pub fn read(mut text: &str, n: Option<u64>) -> Result<Vec<Pieces<'_>>, Fault<'_>> {
    position(&mut text, n).map_err(|fault| fault.into_inner().ok().expect("the text is complete"))
}

fn refuse<'a, T>(at: &'a str, what: impl Into<String>) -> Parsed<'a, T> {
    Err(ErrMode::Cut(Fault { at, what: what.into() }))
}

/// Goes on to the next thing that has a meaning, and returns the text from there.
fn gap<'a>(text: &mut &'a str) -> Parsed<'a, &'a str> {
    let () =
        repeat(0.., alt((take_while(1.., char::is_whitespace), alt(FILLERS)))).parse_next(text)?;
    Ok(text)
}

/// Whether the next thing is this token, which is then passed.
fn passes<'a, T>(
    text: &mut &'a str,
    token: impl Parser<&'a str, T, ErrMode<Fault<'a>>>,
) -> Parsed<'a, bool> {
    preceded(gap, opt(token)).map(|found| found.is_some()).parse_next(text)
}

fn position<'a>(text: &mut &'a str, n: Option<u64>) -> Parsed<'a, Vec<Pieces<'a>>> {
    let all = if passes(text, Caseless("counts"))? { counts(text, n)? } else { list(text, 0, n)? };
    if let Some(loose) = all.loose.filter(|_| all.is_sum) {
        let what =
            "no + joins this to the sum, so it may be another column; give the position alone";
        return refuse(loose, what);
    }

    let end = *text;
    match (passes(text, '.')?, passes(text, eof)?) {
        (_, true) => Ok(all.pieces),
        (true, _) => refuse(end, "a full stop can only end a position"),
        _ => refuse(end, "this bracket closes nothing"),
    }
}

/// The copies of the first term, of the second, and so on.
fn counts<'a>(text: &mut &'a str, n: Option<u64>) -> Parsed<'a, List<'a>> {
    if !passes(text, '(')? {
        return refuse(text, "expected (, as in counts(3,1,1)");
    }

    let mut all = List::default();
    for nth in 0.. {
        let at = gap(text)?;
        let count = linear(text, "a count", n)?;
        all.pieces.extend((count > 0).then_some(Pieces::new(at, Term::Nth(nth), count)));
        let goes_on = passes(text, ',')?;
        match passes(text, ')')? {
            true => break,
            false if goes_on => {}
            false => return refuse(text, "expected a comma or )"),
        }
    }
    if !passes(text, peek(alt((eof, "."))))? {
        return refuse(text, "counts(…) is a whole position, and nothing can follow it");
    }
    Ok(all)
}

fn list<'a>(text: &mut &'a str, nesting: usize, n: Option<u64>) -> Parsed<'a, List<'a>> {
    let mut all = List::default();
    loop {
        let next = item(text, nesting, n)?;
        all.pieces.extend(next.pieces);
        all.is_sum |= next.is_sum;
        all.loose = all.loose.or(next.loose);

        let closers = BRACKETS.map(|[_, close]| close);
        if passes(text, alt(PLUS))? {
            all.is_sum = true;
        } else if passes(text, alt((',', peek(one_of('0'..='9')))))? {
            all.loose = all.loose.or(Some(gap(text)?));
        } else if passes(text, peek(alt((eof, ".", alt(closers)))))? {
            return Ok(all);
        }
    }
}

fn item<'a>(text: &mut &'a str, nesting: usize, n: Option<u64>) -> Parsed<'a, List<'a>> {
    let start = gap(text)?;
    let brackets = BRACKETS.map(|[open, close]| open.value(close));
    let mut item =
        match opt(alt(brackets).verify(|_: &str| nesting < MAX_NESTING)).parse_next(text)? {
            Some(close) => {
                let inner = list(text, nesting + 1, n)?;
                if !passes(text, close)? {
                    return refuse(start, "this bracket is never closed");
                }
                inner
            }
            None => List { pieces: vec![pieces(text)?], ..List::default() },
        };

    let times = match passes(text, alt(("^", "**")))? {
        true => multiplicity(text, n)?,
        false => opt(small(SUPERSCRIPTS)).parse_next(text)?.unwrap_or(1),
    };
    let is_power = times > 1 && item.pieces.len() > 1;
    for pieces in &mut item.pieces {
        pieces.is_in_power |= is_power;
        pieces.count = pieces.count.saturating_mul(times);
    }
    Ok(item)
}

fn pieces<'a>(text: &mut &'a str) -> Parsed<'a, Pieces<'a>> {
    let at = gap(text)?;
    let first = if at.starts_with(LETTERS) { 1 } else { number(text, "a term")? };
    let has_times = opt((gap, not("**"), alt(TIMES), gap)).parse_next(text)?.is_some();

    if opt(one_of(LETTERS)).parse_next(text)?.is_none() {
        return match has_times {
            true => refuse(at, "either number could be the count; write three fives as 5^3"),
            false => Ok(Pieces::new(at, Term::Value(first), 1)),
        };
    }

    passes(text, '_')?;
    let signed = |index: u64| i64::try_from(index).unwrap_or(i64::MAX);
    let index = match opt(small(SUBSCRIPTS)).parse_next(text)? {
        Some(index) => signed(index),
        None => bracketed(text, |text, _| {
            let sign = if passes(text, alt(MINUS))? { -1 } else { 1 };
            Ok(sign * signed(number(text, "an index")?))
        })?,
    };
    Ok(Pieces::new(at, Term::Index(index), first))
}

/// A number in these ten digits.
fn small<'a>(digits: &'static str) -> impl Parser<&'a str, u64, ErrMode<Fault<'a>>> {
    let digit = winnow::token::any.verify_map(|c: char| digits.chars().position(|own| own == c));
    let append = |all: u64, digit: usize| all.saturating_mul(10).saturating_add(digit as u64);
    repeat(1.., digit).fold(|| 0, append)
}

fn multiplicity<'a>(text: &mut &'a str, n: Option<u64>) -> Parsed<'a, u64> {
    const WHAT: &str = "a multiplicity";
    // Outside brackets, a + begins the next piece.
    bracketed(text, |text, is_enclosed| match is_enclosed {
        true => linear(text, WHAT, n),
        false => summand(text, WHAT, n),
    })
}

/// Such as `3`, `n` or `2n-1`.
fn linear<'a>(text: &mut &'a str, what: &str, n: Option<u64>) -> Parsed<'a, u64> {
    let start = gap(text)?;
    let mut sum = i128::from(summand(text, what, n)?);
    while n.is_some() {
        if passes(text, '+')? {
            sum += i128::from(summand(text, what, n)?);
        } else if passes(text, alt(MINUS))? {
            sum -= i128::from(summand(text, what, n)?);
        } else {
            break;
        }
    }
    match sum {
        ..0 => refuse(start, format!("this comes to {sum}")),
        _ => Ok(sum.try_into().unwrap_or(u64::MAX)),
    }
}

/// Such as `3`, `n` or `2n`.
fn summand<'a>(text: &mut &'a str, what: &str, n: Option<u64>) -> Parsed<'a, u64> {
    let start = gap(text)?;
    let factor = if start.starts_with('n') { 1 } else { number(text, what)? };
    let has_n = opt((opt((gap, alt(TIMES), gap)), 'n')).parse_next(text)?.is_some();
    match n {
        _ if !has_n => Ok(factor),
        Some(n) => Ok(factor.saturating_mul(n)),
        None => refuse(
            start,
            format!(
                "expected {what}; n has a value only in a family of starts, beside a list of n"
            ),
        ),
    }
}

/// `inner` learns whether there are any brackets.
fn bracketed<'a, T>(
    text: &mut &'a str,
    inner: impl FnOnce(&mut &'a str, bool) -> Parsed<'a, T>,
) -> Parsed<'a, T> {
    let in_braces = passes(text, '{')?;
    let in_parentheses = passes(text, '(')?;
    let number = inner(text, in_braces || in_parentheses)?;

    for (is_open, close) in [(in_parentheses, ')'), (in_braces, '}')] {
        if is_open && !passes(text, close)? {
            return refuse(text, format!("expected {close}"));
        }
    }
    Ok(number)
}

fn number<'a>(text: &mut &'a str, what: &str) -> Parsed<'a, u64> {
    let start = gap(text)?;
    match digit0.parse_next(text)? {
        "" => refuse(start, format!("expected {what}")),
        digits if digits.len() > 1 && digits.starts_with('0') => {
            refuse(start, "a number starts with 0; commas part pieces, not thousands")
        }
        digits => digits.parse().or_else(|_| refuse(start, "this passes the limit of 10^18")),
    }
}

//! Reads one move of a rules file.
//!
//! ```text
//! move  = side arrow (side | "greedy" | "nothing") ("for" "i" ">=" number)?
//! side  = piece ("+" piece)*
//! piece = (number | "a(" number ")" | "a(i" (("+" | "-") number)? ")") ("^" number)?
//! ```

use winnow::{
    ascii::digit1,
    combinator::{alt, cut_err, delimited, eof, opt, preceded, separated, terminated},
    error::{ContextError, ErrMode, StrContext},
    prelude::*,
    token::take_while,
};

#[derive(Clone, Copy)]
pub enum Term {
    Value(u64),
    /// From 1.
    Index(u32),
    /// The index i plus this.
    Relative(i64),
}

#[derive(Clone, Copy)]
pub struct Piece {
    pub term: Term,
    pub count: u32,
}

#[derive(Clone)]
pub enum Gives {
    Pieces(Vec<Piece>),
    Greedy,
}

pub struct Pattern {
    pub takes: Vec<Piece>,
    pub gives: Gives,
    pub least_i: Option<u32>,
}

impl Pattern {
    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.takes.iter().chain(if let Gives::Pieces(pieces) = &self.gives {
            &pieces[..]
        } else {
            &[]
        })
    }
}

type Fault = ErrMode<ContextError>;

fn spaced<'a, T>(token: impl Parser<&'a str, T, Fault>) -> impl Parser<&'a str, T, Fault> {
    let spaces = || take_while(0.., char::is_whitespace);
    delimited(spaces(), token, spaces())
}

/// There is no other way to go on than this, which is called `what`.
fn expect<'a, T>(
    what: &'static str,
    parser: impl Parser<&'a str, T, Fault>,
) -> impl Parser<&'a str, T, Fault> {
    cut_err(parser).context(StrContext::Label(what))
}

fn number(text: &mut &str) -> ModalResult<u32> {
    expect("a whole number below 2^32", spaced(digit1.parse_to())).parse_next(text)
}

fn term(text: &mut &str) -> ModalResult<Term> {
    let sign = spaced(alt(("+".value(1), alt(("-", "−")).value(-1))));
    let offset = opt((sign, number).map(|(sign, by)| sign * i64::from(by)));
    let relative = preceded(spaced("i"), offset).map(|by| Term::Relative(by.unwrap_or(0)));
    let absolute = spaced(digit1.parse_to()).verify(|&index| index > 0).map(Term::Index);
    let index = expect("an index such as i, i-1 or 3, where a(1) is 1", alt((relative, absolute)));
    let indexed = delimited((spaced("a"), expect("(", "(")), index, expect(")", spaced(")")));
    alt((indexed, spaced(digit1.parse_to()).map(Term::Value))).parse_next(text)
}

fn side(text: &mut &str) -> ModalResult<Vec<Piece>> {
    let count =
        opt(preceded("^", expect("a multiplicity above 0", number.verify(|&count| count > 0))));
    let piece = (expect("a piece such as 5 or a(i+1)", term), count);
    separated(1.., piece.map(|(term, count)| Piece { term, count: count.unwrap_or(1) }), "+")
        .parse_next(text)
}

fn pattern(text: &mut &str) -> ModalResult<Pattern> {
    let takes = terminated(side, expect("+ or ->", alt(("->", "→")))).parse_next(text)?;
    let words = alt(("greedy".value(Gives::Greedy), "nothing".value(Gives::Pieces(Vec::new()))));
    let gives = alt((spaced(words), side.map(Gives::Pieces))).parse_next(text)?;
    let bound = preceded(expect("i >= K", (spaced("i"), alt((">=", "≥")))), number);
    let least_i = opt(preceded("for", bound)).parse_next(text)?;
    expect("+, \"for i >= K\" or the end of the move", eof).parse_next(text)?;
    Ok(Pattern { takes, gives, least_i })
}

/// An error says what was expected, and where.
pub fn parse(text: &str) -> Result<Pattern, String> {
    pattern.parse(text).map_err(|error| {
        let what = match error.inner().context().next() {
            Some(StrContext::Label(what)) => what,
            _ => "a move",
        };
        match text[error.offset()..].trim() {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what} before {rest:?}"),
        }
    })
}

//! Keeps the rows in which a column compares with a value as asked. The value is read as the column's
//! own kind of thing, and refused if the column can never hold it.

use super::{Cell, Column, Kind};
use crate::{
    error::{Error, Result, bail},
    game::{Game, Numbers, Playbook, Position, Seating, Variant},
};
use bigdecimal::{BigDecimal, ToPrimitive};
use itertools::Itertools;
use regex_lite::Regex;
use std::{cmp::Ordering, str::FromStr, sync::LazyLock};

/// Later digits of a real number are rounding errors, so that 0.1 may come out as 0.09999999999999999.
const TRUSTED_DIGITS: u64 = 13;
/// Far beyond any value in a table, and still quick to compare with.
const MAX_EXPONENT: u64 = 1_000_000;

#[derive(Clone, Copy, Debug)]
enum Relation {
    Is,
    IsNot,
    Order(fn(Ordering) -> bool),
}

const SIGNS: [(&str, Relation); 7] = [
    ("!=", Relation::IsNot),
    ("<=", Relation::Order(Ordering::is_le)),
    (">=", Relation::Order(Ordering::is_ge)),
    ("==", Relation::Is),
    ("=", Relation::Is),
    ("<", Relation::Order(Ordering::is_lt)),
    (">", Relation::Order(Ordering::is_gt)),
];

#[derive(Clone, Debug)]
pub struct Filter {
    column: String,
    relation: Relation,
    value: String,
}

impl FromStr for Filter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (column, rest) = text.split_at(text.find(['!', '<', '>', '=']).unwrap_or(0));
        let rest = rest.replacen("! =", "!=", 1);
        let signed = |&(sign, relation)| Some((relation, rest.strip_prefix::<&str>(sign)?.trim()));
        match SIGNS.iter().find_map(signed) {
            Some((relation, value)) if !value.is_empty() && !value.starts_with(['<', '>', '=']) => {
                let value = value.trim_matches(['"', '\'']).into();
                Ok(Self { column: column.trim().into(), relation, value })
            }
            _ => bail!(
                Input,
                "expected a column, one of = != < <= > >=, and a value, such as winner=2"
            ),
        }
    }
}

pub type RowTest = Box<dyn Fn(&[Cell]) -> bool + Send + Sync>;
type CellTest = Box<dyn Fn(&Cell) -> bool + Send + Sync>;

impl Filter {
    /// The test on rows with these columns, whose real numbers are printed to so many digits.
    pub fn bind(&self, columns: &[Column], digits: Option<u8>) -> Result<RowTest> {
        let index = Column::find(columns, &self.column)?;
        let Column { name, kind, .. } = &columns[index];
        let value = &self.value;

        let test = match self.relation {
            Relation::Order(passes) => {
                let Some(number) = Number::read(value, kind).ok().filter(|_| kind.is_number())
                else {
                    bail!(
                        Input,
                        "only numbers can be put in order, so {name} cannot be compared with {value} in that way"
                    );
                };
                Box::new(move |cell: &Cell| number.place_of(cell).is_some_and(passes))
            }
            Relation::Is | Relation::IsNot => equality(kind, value, digits).map_err(|why| {
                Error::Input(format!("`where`: the column {name} never holds {value}: {why}"))
            })?,
        };
        let wanted = !matches!(self.relation, Relation::IsNot);
        Ok(Box::new(move |row| test(&row[index]) == wanted))
    }
}

struct Number {
    value: BigDecimal,
    /// The same, where that is quicker to compare: an export has many millions of rows.
    small: Option<u64>,
    kind: Kind,
}

impl Number {
    fn read(text: &str, kind: &Kind) -> Result<Self> {
        let is_modest =
            |value: &BigDecimal| value.fractional_digit_count().unsigned_abs() <= MAX_EXPONENT;
        let Some(mut value) = text.parse().ok().filter(is_modest) else {
            bail!(Input, "it holds numbers");
        };

        if !kind.is_whole() {
            value = value.with_prec(TRUSTED_DIGITS);
        }
        Ok(Self {
            small: value.is_integer().then(|| value.to_u64()).flatten(),
            value,
            kind: kind.clone(),
        })
    }

    /// How a cell compares with it, unless the cell is empty.
    fn place_of(&self, cell: &Cell) -> Option<Ordering> {
        match self.small.zip(cell.plain().parse::<u64>().ok()) {
            Some((small, own)) => Some(own.cmp(&small)),
            None => Some(Self::read(cell.plain(), &self.kind).ok()?.value.cmp(&self.value)),
        }
    }

    fn check_possible(&self) -> Result<()> {
        let is_probability = (BigDecimal::from(0)..=BigDecimal::from(1)).contains(&self.value);
        match self.kind {
            Kind::Whole if !self.value.is_integer() || self.value < 0 => {
                bail!(Input, "it holds whole numbers from 0")
            }
            Kind::Signed if !self.value.is_integer() => bail!(Input, "it holds whole numbers"),
            Kind::Player if !matches!(self.small, Some(1 | 2)) => bail!(Input, "it holds 1 or 2"),
            Kind::Probability if !is_probability => bail!(Input, "it holds numbers from 0 to 1"),
            _ => Ok(()),
        }
    }
}

fn equality(kind: &Kind, text: &str, digits: Option<u8>) -> Result<CellTest> {
    if !kind.is_number() {
        let wanted = standard_form(kind, text)?;
        let kind = kind.clone();
        return Ok(match kind {
            // These are printed in their standard form.
            Kind::Position(_) | Kind::Seating(_) => Box::new(move |cell| cell.plain() == wanted),
            _ => Box::new(move |cell| {
                standard_form(&kind, cell.plain()).is_ok_and(|own| own == wanted)
            }),
        });
    }

    let number = match Number::read(text, kind) {
        Err(_) if kind.is_whole() => return membership(kind, text),
        number => number?,
    };
    number.check_possible()?;

    let digits = digits.filter(|_| !kind.is_whole());
    Ok(Box::new(move |cell| {
        let is_equal = |cell: &Cell| number.place_of(cell) == Some(Ordering::Equal);
        is_equal(cell)
            || digits.and_then(|digits| cell.rounded(digits)).is_some_and(|shown| is_equal(&shown))
    }))
}

/// For a range or a list of whole numbers.
fn membership(kind: &Kind, text: &str) -> Result<CellTest> {
    let list = Numbers::parse_from(0, text);
    if let Kind::Player = kind
        && !list.as_ref().is_ok_and(|list| list.largest() <= 2 && !list.contains(0))
    {
        bail!(Input, "it holds 1 or 2");
    }

    let list = list?;
    if let Some(number) = list.as_thousands() {
        bail!(
            Input,
            "that could be a list or one number; write {number}, or the larger numbers first"
        );
    }
    Ok(Box::new(move |cell| cell.plain().parse().is_ok_and(|own| list.contains(own))))
}

/// One spelling for each value of a column that does not hold numbers.
fn standard_form(kind: &Kind, text: &str) -> Result<String> {
    let loosely = |text: &str| text.replace(char::is_whitespace, "").to_lowercase();
    match kind {
        Kind::OneOf(words) if !words.iter().any(|word| loosely(word) == loosely(text)) => {
            bail!(Input, "it holds {}", words.iter().format(" or "))
        }
        Kind::Fingerprint
            if text.len() != 16 || !text.bytes().all(|digit| digit.is_ascii_hexdigit()) =>
        {
            bail!(Input, "a fingerprint has 16 hexadecimal digits")
        }
        Kind::Seating(all) => match text.parse::<Seating>()? {
            seating if all.contains(&seating) => Ok(seating.to_string()),
            // Players who each play alone are printed as numbers, and read as letters.
            _ if all.iter().any(|known| known.to_string() == loosely(text)) => Ok(loosely(text)),
            _ => bail!(Input, "that is not among the seatings asked for"),
        },
        Kind::Position(game) => pieces(game, text),
        Kind::Equation(game) => match text.split_once('=') {
            Some((takes, gives)) => {
                Ok(format!("{}={}", pieces(game, takes)?, pieces(game, gives)?))
            }
            None => bail!(Input, "it holds equations such as 1+2=3"),
        },
        Kind::Move(game, variant) => match &moves(game, *variant, text)?[..] {
            [one] => Ok(one.clone()),
            _ => bail!(Input, "it holds one move"),
        },
        Kind::Moves(game, variant) => Ok(moves(game, *variant, text)?.iter().sorted().join(" ")),
        Kind::Line(game, variant) => Ok(moves(game, *variant, text)?.join(" ")),
        Kind::Playbook => Ok(text.parse::<Playbook>()?.to_string()),
        _ => Ok(loosely(text)),
    }
}

fn pieces(game: &Game, text: &str) -> Result<String> {
    // A game whose moves lose value can end with no piece at all.
    if text.trim().eq_ignore_ascii_case("nothing") {
        return Ok("nothing".into());
    }
    Ok(Position::parse(game.clone(), text)?.to_string())
}

fn moves(game: &Game, variant: Variant, text: &str) -> Result<Vec<String>> {
    if game.is_ordered() {
        return text.split([' ', ',']).filter(|name| !name.is_empty()).map(move_in_list).collect();
    }
    let names = text.parse::<Playbook>()?.move_names(game, variant)?;
    names.ok_or_else(|| Error::Input("it holds moves such as C2".into()))
}

fn move_in_list(text: &str) -> Result<String> {
    static FORM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("^([CS][1-9][0-9]?|W)@[1-9][0-9]*$").expect("the pattern is sound")
    });
    match text.to_ascii_uppercase() {
        name if FORM.is_match(&name) => Ok(name),
        _ => bail!(Input, "it holds moves with their places, such as C1@3 or W@2"),
    }
}

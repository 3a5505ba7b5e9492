//! Lists of n.

use super::MAX_TOTAL;
use crate::error::{Error, Result, bail};
use itertools::Itertools;
use std::{fmt, str::FromStr};
use winnow::{
    ModalResult, Parser,
    ascii::multispace0,
    combinator::{alt, not, opt, preceded, repeat},
    token::any,
};

/// A list of n, in the order given. Parses from `50`, `3..200`, `3-200`, `3:200`, `10..500:10` or `16,30..32`.
#[derive(Clone, Debug)]
pub struct Numbers(Vec<Progression>);

/// `last` is reached exactly.
#[derive(Clone, Copy, Debug)]
struct Progression {
    first: u64,
    last: u64,
    stride: u64,
}

impl Numbers {
    /// Reads a single n, with the same messages as for a list.
    pub fn parse_one(text: &str) -> Result<u64> {
        Self::one_from(1, text)
    }

    fn one_from(least: u64, text: &str) -> Result<u64> {
        let text = text.trim();
        let digits = text.strip_prefix('-').unwrap_or(text);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(not_whole(text));
        }

        if digits.len() > 1 && digits.starts_with('0') {
            bail!(
                Input,
                "{text} starts with a zero; commas part the items of a list, so write 1000 for a thousand"
            );
        }

        match text.parse() {
            Ok(n) if (least..=MAX_TOTAL).contains(&n) => Ok(n),
            _ => bail!(Input, "{text} is out of range: numbers run from {least} to 10^18"),
        }
    }

    /// Reads a list whose numbers are at least so large.
    pub fn parse_from(least: u64, text: &str) -> Result<Self> {
        text.split(',').map(|run| Progression::parse(least, run)).try_collect().map(Self)
    }

    /// Whether the list has this number.
    pub fn contains(&self, n: u64) -> bool {
        let has_it = |run: &Progression| {
            (run.first..=run.last).contains(&n) && (n - run.first).is_multiple_of(run.stride)
        };
        self.0.iter().any(has_it)
    }

    /// A list of one.
    pub(crate) fn only(n: u64) -> Self {
        Self(vec![Progression { first: n, last: n, stride: 1 }])
    }

    /// Each n.
    pub fn iter(&self) -> impl Iterator<Item = u64> {
        self.0.iter().flat_map(|run| {
            (0..=(run.last - run.first) / run.stride).map(move |nth| run.first + nth * run.stride)
        })
    }

    /// The largest of them.
    pub fn largest(&self) -> u64 {
        self.0.iter().map(|run| run.last).max().unwrap_or(1)
    }

    /// The one number that was meant if the commas set off thousands, as in 1,200. A list that rises
    /// in small steps, such as 100,200 or 50,100, does not look like that.
    pub fn as_thousands(&self) -> Option<u64> {
        let [lead, groups @ ..] = &self.0[..] else { return None };
        let is_group =
            |run: &Progression| run.first == run.last && (100..1000).contains(&run.first);
        let is_odd =
            lead.first == lead.last && lead.first < 100 && groups.first()?.first >= 10 * lead.first;
        let whole = groups
            .iter()
            .try_fold(lead.first, |all, run| all.checked_mul(1000)?.checked_add(run.first));
        whole.filter(|_| is_odd && groups.iter().all(is_group))
    }

    /// Whether there is just one.
    pub fn is_single(&self) -> bool {
        self.iter().nth(1).is_none()
    }
}

fn not_whole(text: &str) -> Error {
    Error::Input(format!(
        "{text:?} is not a whole number; write 50, 3..200, 10..500:10 or 16,30..32"
    ))
}

/// All up to the next mark of a range. Whether that is a number is asked later, for a better message.
fn word<'a>(text: &mut &'a str) -> ModalResult<&'a str> {
    let characters = repeat::<_, _, (), _, _>(0.., (not(alt((dots, ":"))), any));
    (multispace0, opt('-'), characters).take().parse_next(text)
}

fn dots<'a>(text: &mut &'a str) -> ModalResult<&'a str> {
    alt(("..=", "..", "-", "–")).parse_next(text)
}

impl Progression {
    fn parse(least: u64, text: &str) -> Result<Self> {
        let after_colons = repeat::<_, _, Vec<_>, _, _>(0.., preceded(':', word));
        let words = (word, opt(preceded(dots, word)), after_colons).parse(text);
        let (first, last, after_colons) = words.map_err(|_| not_whole(text.trim()))?;

        let [last, stride] = match (last, &after_colons[..]) {
            (None, []) => [first, "1"],
            (Some(last), []) | (None, &[last]) => [last, "1"],
            (Some(last), &[stride]) => [last, stride],
            _ => bail!(
                Input,
                "languages differ on which part of {text} is the step; write FIRST..LAST:STEP"
            ),
        };

        let first = Numbers::one_from(least, first)?;
        let last = Numbers::one_from(least, last)?;
        let stride = Numbers::parse_one(stride)?;
        if last < first {
            bail!(Input, "the range {first}..{last} runs backwards");
        }
        Ok(Self { first, last: last - (last - first) % stride, stride })
    }
}

impl FromStr for Numbers {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse_from(1, text)
    }
}

impl fmt::Display for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let write = |&Progression { first, last, stride }: &Progression| match stride {
            _ if first == last => first.to_string(),
            1 => format!("{first}..{last}"),
            _ => format!("{first}..{last}:{stride}"),
        };
        f.write_str(&self.0.iter().map(write).join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colon_alone_makes_a_range() {
        assert_eq!("2:100,3–5".parse::<Numbers>().unwrap().to_string(), "2..100,3..5");
        assert!("2:10:100".parse::<Numbers>().is_err() && "100:2".parse::<Numbers>().is_err());
    }

    #[test]
    fn only_what_looks_like_thousands_has_another_reading() {
        let other = |text: &str| text.parse::<Numbers>().unwrap().as_thousands();
        assert_eq!(
            ["1,200", "12,500", "1,234,567"].map(other),
            [1200, 12_500, 1_234_567].map(Some)
        );
        assert_eq!(
            ["16,30", "1000,1200", "100,200", "50,100", "7", "1,200..300"].map(other),
            [None; 6]
        );
    }

    #[test]
    fn lists_keep_their_order() {
        let numbers: Numbers = "16, 3-5,10..35:10,2..=2".parse().unwrap();
        assert_eq!(numbers.iter().collect_vec(), [16, 3, 4, 5, 10, 20, 30, 2]);
        assert_eq!((numbers.largest(), numbers.to_string()), (30, "16,3..5,10..30:10,2".into()));
    }
}

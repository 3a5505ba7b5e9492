//! From what a rules file says to all its terms and moves.

use super::syntax::{Gives, Pattern, Piece, Term};
use crate::game::{
    family,
    rule::{MAX_TOTAL, Name, Pile, Rule, worth},
};
use itertools::Itertools;

pub const MAX_TERMS: usize = 256;

/// The terms up to the largest total, and that total. An error is a phrase.
pub fn terms(first: &[u64], next: Option<&[i64]>) -> Result<(Vec<u64>, u64), String> {
    if first.first() != Some(&1) || first.len() > MAX_TERMS || first[first.len() - 1] > MAX_TOTAL {
        return Err(format!("list from 1 to {MAX_TERMS} terms, starting with 1 and up to 10^18"));
    }
    if let Some((before, term)) = first.iter().tuple_windows().find(|(before, term)| before >= term)
    {
        return Err(format!("the terms must rise, but {term} follows {before}"));
    }

    let mut terms = first.to_vec();
    let Some(next) = next else {
        return Ok((first.to_vec(), MAX_TOTAL));
    };

    if !(1..=first.len()).contains(&next.len()) {
        return Err(format!(
            "next has {} coefficients; it needs at least one, and a first term for each",
            next.len()
        ));
    }

    loop {
        let products = next
            .iter()
            .zip(terms.iter().rev())
            .map(|(&by, &term)| i128::from(by) * i128::from(term));
        let term = products.fold(0, i128::saturating_add);
        let before = terms[terms.len() - 1];

        match u64::try_from(term) {
            _ if term <= before.into() => {
                return Err(format!("the terms must rise, but next makes {term} follow {before}"));
            }
            Ok(term @ ..=MAX_TOTAL) if terms.len() < MAX_TERMS => terms.push(term),
            Ok(term @ ..=MAX_TOTAL) => return Ok((terms, term - 1)),
            _ => return Ok((terms, MAX_TOTAL)),
        }
    }
}

/// `None` if a term does not exist.
fn piles(pieces: &[Piece], i: i64, terms: &[u64]) -> Option<Vec<Pile>> {
    let pile = |piece: &Piece| {
        let term = match piece.term {
            Term::Value(value) => terms.binary_search(&value).ok()?,
            Term::Index(index) => index as usize - 1,
            Term::Relative(offset) => usize::try_from(i + offset - 1).ok()?,
        };
        (term < terms.len()).then_some(Pile { term, count: piece.count.into() })
    };

    let sorted = pieces.iter().map(pile).collect::<Option<Vec<_>>>()?.into_iter().sorted();
    let merge = |a: Pile, b: Pile| {
        (a.term == b.term).then_some(Pile { count: a.count + b.count, ..a }).ok_or((a, b))
    };
    Some(sorted.coalesce(merge).collect())
}

fn greedy(mut rest: u64, terms: &[u64]) -> Vec<Pile> {
    let mut piles = Vec::new();
    for (term, &value) in terms.iter().enumerate().rev() {
        if value <= rest {
            piles.insert(0, Pile { term, count: rest / value });
            rest %= value;
        }
    }
    piles
}

/// The moves that a pattern stands for, among positions worth up to `most`. An error is a phrase.
pub fn instances(
    pattern: &Pattern,
    terms: &[u64],
    most: u64,
    may_lose: bool,
) -> Result<Vec<Rule>, String> {
    let mut offsets = Vec::new();
    for piece in pattern.pieces() {
        match piece.term {
            Term::Value(value) if !terms.contains(&value) => {
                return Err(format!("{value} is not a term"));
            }
            Term::Relative(offset) => offsets.push(offset),
            _ => {}
        }
    }

    // Only these values of i give the lowest such piece a term.
    let all_i = match (offsets.into_iter().min(), pattern.least_i) {
        (None, Some(_)) => return Err("it has a bound on i, but no i".into()),
        (None, None) => 1..=1,
        (Some(lowest), least) => {
            (1 - lowest).max(least.unwrap_or(1).max(1).into())..=terms.len() as i64 - lowest
        }
    };

    let instance = |i| {
        let takes =
            piles(&pattern.takes, i, terms).filter(|takes| worth(takes, terms) <= most.into())?;
        let gives = match &pattern.gives {
            Gives::Pieces(pieces) => piles(pieces, i, terms)?,
            Gives::Greedy => greedy(worth(&takes, terms) as u64, terms),
        };
        (takes != gives).then(|| Rule::new(takes, gives))
    };

    let check = |one: Rule| match [&one.takes, &one.gives].map(|side| worth(side, terms)) {
        [taken, given] if given == taken || given < taken && may_lose => Ok(one),
        [taken, given] => {
            let hint =
                if given < taken { "; if that is meant, set loses_value = true" } else { "" };
            Err(format!(
                "{} is unbalanced: it takes {taken} and gives {given}{hint}",
                one.equation(terms, 1)
            ))
        }
    };
    all_i.filter_map(instance).map(check).collect()
}

/// Sorts the moves, counts equal ones once, and names them. Those of the (c,k) game that shares the
/// most first terms keep their names. The others are M1, M2, …, and last resorts L1, L2, …
pub fn named(moves: Vec<Rule>, terms: &[u64]) -> Vec<Rule> {
    let c = terms.get(1).and_then(|second| u32::try_from(second - 1).ok()).unwrap_or(1);
    let shared =
        |k: u32| family::terms(c, k).zip(terms).take_while(|(theirs, own)| theirs == *own).count();
    let k = (1..=u64::BITS).rev().max_by_key(|&k| shared(k)).unwrap_or(1);
    let known = family::moves(c, k, shared(k));
    let order = |one: &Rule| {
        (one.is_last_resort, one.index, one.kind, one.takes.clone(), one.gives.clone())
    };
    let sorted = moves.into_iter().sorted_by_cached_key(order);
    let mut moves = sorted.unique_by(|one| (one.takes.clone(), one.gives.clone())).collect_vec();
    let mut counts = [0, 0];

    for one in moves.iter_mut().filter(|one| !known.contains(one)) {
        let count = &mut counts[usize::from(one.is_last_resort)];
        *count += 1;
        one.name = Name(if one.is_last_resort { 'L' } else { 'M' }, *count);
    }
    moves
}

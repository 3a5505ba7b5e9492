//! A rule for one player: a list of moves, of which the first legal one is played.

use super::{Game, MAX_TOTAL, Move, Position, Rules, Strategy, Turn, Variant, rule::Name};
use crate::error::{Error, Result, bail};
use itertools::Itertools;
use std::{fmt, str::FromStr};
use winnow::{
    ModalResult, Parser,
    ascii::digit1,
    combinator::{delimited, opt, preceded},
    token::{one_of, take_while},
};

/// Moves in order of preference. Where none of them is legal, the player is free to choose.
///
/// Parses from a list such as `S2,C2,split-largest`. An entry is a move's name, a [`Strategy`], which
/// stands for all moves in its order, or `perfect`, for the first winning move if there is one.
/// `random` is the empty list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Playbook(Vec<Entry>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Entry {
    /// Its name, perhaps with a count as in `C1x3`. Only the game can tell which, since a name may end so.
    Move(String),
    Strategy(Strategy),
    Perfect,
}

/// A playbook under one problem's rules. `None` stands for the first winning move.
pub struct Preferences(Vec<Option<Turn>>);

impl Playbook {
    /// Whether it leaves the player no choice, in any position.
    pub fn is_complete(&self) -> bool {
        self.0.iter().any(|entry| matches!(entry, Entry::Strategy(_)))
    }

    /// Its move at a position, or `None` if the player is free. Fails if it comes to `perfect`.
    pub fn choose(&self, position: &Position, variant: Variant) -> Result<Option<Move>> {
        let (rules, counts) = position.under(variant);
        let unknown = |_: &[u64]| bail!(Input, "perfect play cannot be told from one position");
        Ok(self
            .under(&rules)?
            .choose(&rules, &counts, unknown)?
            .map(|turn| Move::new(&rules, turn)))
    }

    /// Its entries, if they are all moves. Fails for a move that the game has at no n.
    pub fn move_names(&self, game: &Game, variant: Variant) -> Result<Option<Vec<String>>> {
        self.under(&Rules::new(game, variant, 1))?;
        let name = |entry: &Entry| matches!(entry, Entry::Move(..)).then(|| entry.to_string());
        let names: Option<Vec<_>> = self.0.iter().map(name).collect();
        Ok(names.filter(|names| !names.is_empty()))
    }

    pub(crate) fn needs_labels(&self) -> bool {
        self.0.contains(&Entry::Perfect)
    }

    /// Fails for a move that the game has at no n.
    pub(crate) fn under(&self, rules: &Rules) -> Result<Preferences> {
        rules.game.check_unordered("a strategy")?;
        let mut turns = Vec::new();
        for entry in &self.0 {
            let once = |which| Some(Turn::once(which));
            match entry {
                Entry::Perfect => turns.push(None),
                Entry::Strategy(strategy) => {
                    turns.extend(strategy.order(&rules.moves).into_iter().map(once))
                }
                Entry::Move(text) => turns.extend(named_turn(rules, text)?.map(Some)),
            }
        }
        Ok(Preferences(turns))
    }
}

/// `None` for a move that the game has only at a larger n.
fn named_turn(rules: &Rules, text: &str) -> Result<Option<Turn>> {
    let repeated =
        text.rsplit_once('x').and_then(|(name, times)| Some((name, times.parse().ok()?)));
    for (name, times) in [(text, 1)].into_iter().chain(repeated.filter(|&(_, times)| times > 0)) {
        let key = Name::key(name);
        let find =
            |rules: &Rules| rules.moves.iter().position(|one| Name::key(&one.name(1)) == key);
        let which = find(rules);
        if which.is_none() && find(&rules.at(MAX_TOTAL)).is_none() {
            continue;
        }
        if times > 1 && rules.variant != Variant::Accelerated {
            bail!(Input, "{text} repeats a move, which takes `variant = accelerated`");
        }
        return Ok(which.map(|which| Turn::new(which, times)));
    }
    bail!(Input, "the {} game has no move {text}; {}", rules.game, what_an_entry_is())
}

fn what_an_entry_is() -> String {
    let names = Strategy::ALL.iter().join(", ");
    format!("an entry is a move such as C2, or one of {names} and perfect")
}

impl Preferences {
    /// `None` if the player is free. `is_losing` is asked only for `perfect`.
    pub fn choose(
        &self,
        rules: &Rules,
        counts: &[u64],
        is_losing: impl Fn(&[u64]) -> Result<bool>,
    ) -> Result<Option<Turn>> {
        for &wanted in &self.0 {
            match wanted {
                Some(turn) if rules.turns_of(&rules.moves[turn.which], counts) >= turn.times => {
                    return Ok(wanted);
                }
                Some(_) => {}
                None => {
                    for turn in rules.turns(counts) {
                        if is_losing(&rules.after(counts, turn))? {
                            return Ok(Some(turn));
                        }
                    }
                }
            }
        }
        Ok(None)
    }
}

impl From<Strategy> for Playbook {
    fn from(strategy: Strategy) -> Self {
        Self(vec![Entry::Strategy(strategy)])
    }
}

/// Such as `c2`, `s_{3}`, `s-1` or `c1x4`.
fn numbered_move(text: &mut &str) -> ModalResult<Entry> {
    let latex = || take_while(0.., ['_', '{', '}']);
    let letter = one_of(['c', 's', 'm', 'l']).parse_next(text)?;
    let index =
        delimited(latex(), (opt('-'), digit1).take().parse_to(), latex()).parse_next(text)?;

    let count = digit1.parse_to().verify(|&times: &u64| times > 0);
    let times = opt(preceded(one_of(['x', '×']), count)).parse_next(text)?;
    let name = Name::Numbered(letter.to_ascii_uppercase(), index);
    Ok(Entry::Move(match times {
        Some(times @ 2u64..) => format!("{name}x{times}"),
        _ => name.to_string(),
    }))
}

impl FromStr for Entry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = text.to_ascii_lowercase();
        let mut words = Strategy::ALL.map(Self::Strategy).into_iter().chain([Self::Perfect]);
        let by_word = words.find(|entry| entry.to_string() == word.replace('_', "-"));

        match by_word.or_else(|| numbered_move.parse(&word).ok()) {
            Some(entry) => Ok(entry),
            None if word.chars().all(Name::may_have) => Ok(Self::Move(word)),
            None => bail!(Input, "cannot read {text:?}; {}", what_an_entry_is()),
        }
    }
}

impl FromStr for Playbook {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let words = text.split(|c: char| c == ',' || c.is_whitespace());
        let mut words = words.filter(|word| !word.is_empty()).collect_vec();
        if words.is_empty() {
            bail!(Input, "the list is empty; write one such as S2,C2,split-largest");
        }

        // Every list ends in a free choice.
        words.pop_if(|last| last.eq_ignore_ascii_case("random"));
        words.into_iter().map(str::parse).try_collect().map(Self)
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(text) => f.write_str(text),
            Self::Strategy(strategy) => strategy.fmt(f),
            Self::Perfect => f.write_str("perfect"),
        }
    }
}

impl fmt::Display for Playbook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&if self.0.is_empty() { "random".into() } else { self.0.iter().join(",") })
    }
}

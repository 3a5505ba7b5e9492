//! A rule for one player: a list of moves, of which the first legal one is played.

use super::{Game, MAX_TOTAL, Move, Position, Rules, Strategy, Turn, Variant, lists, rule::Name};
use crate::{
    error::{Error, Result, bail},
    sorting::Sorting,
};
use itertools::Itertools;
use std::{fmt, ops::Range, str::FromStr};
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
///
/// In the ordered game a name stands for the leftmost such move, `C2@last` for the rightmost, and `C2@4` for that on
/// the fourth piece. `W` is any switch, and a strategy switches only if it has no other move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Playbook(Vec<Entry>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Entry {
    /// Its name, perhaps with a count as in `C1x3`. Only the game can tell which, since a name may end so.
    Move(String),
    /// Its name, and where in a list.
    InList(String, Spot),
    Strategy(Strategy),
    Perfect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Spot {
    First,
    Last,
    /// The index of the first piece that it takes.
    At(usize),
}

/// A playbook under one problem's rules.
pub struct Preferences(Vec<Wish>);

enum Wish {
    Turn(Turn),
    /// One of these moves.
    InList(Range<usize>, Spot),
    Winning,
}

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
        let is_list = rules.game.is_ordered();
        let switches = if is_list { lists::switches(rules.terms.len()) } else { 0..0 };
        let wish = |turn: Turn, spot| match turn.which {
            _ if !is_list => Wish::Turn(turn),
            which if switches.contains(&which) => Wish::InList(switches.clone(), spot),
            which => Wish::InList(which..which + 1, spot),
        };

        let mut wishes = Vec::new();
        for entry in &self.0 {
            let (text, spot) = match entry {
                Entry::Move(text) => (text, Spot::First),
                Entry::InList(text, spot) if is_list => (text, *spot),
                Entry::InList(..) => {
                    bail!(Input, "{entry} has a place, which takes `game = ordered`")
                }
                Entry::Perfect => {
                    wishes.push(Wish::Winning);
                    continue;
                }
                Entry::Strategy(strategy) => {
                    let order = strategy.order(&rules.moves[..rules.named_moves()]);
                    let order = order.into_iter().in_order_by(|which| switches.contains(which));
                    wishes.extend(order.map(|which| wish(Turn::once(which), Spot::First)));
                    continue;
                }
            };
            wishes.extend(named_turn(rules, text)?.map(|turn| wish(turn, spot)));
        }
        Ok(Preferences(wishes))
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
        let in_list =
            if rules.game.is_ordered() { rules.turns(counts).collect() } else { Vec::new() };
        for wish in &self.0 {
            let found = match wish {
                &Wish::Turn(turn) => rules.is_legal(counts, turn).then_some(turn),
                Wish::InList(moves, spot) => {
                    let mut legal =
                        in_list.iter().copied().filter(|turn| moves.contains(&turn.which));
                    match *spot {
                        Spot::First => legal.next(),
                        Spot::Last => legal.next_back(),
                        Spot::At(at) => legal.find(|turn| turn.at == Some(at)),
                    }
                }
                Wish::Winning => {
                    let judge = |turn| Ok(is_losing(&rules.after(counts, turn))?.then_some(turn));
                    rules.turns(counts).map(judge).find_map(Result::transpose).transpose()?
                }
            };
            if found.is_some() {
                return Ok(found);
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
        if let Some((name, place)) = word.rsplit_once('@') {
            let at = place.parse::<usize>().ok().and_then(|place| place.checked_sub(1));
            let spot = at.map(Spot::At).or((place == "last").then_some(Spot::Last));
            return match (name.contains('@'), spot) {
                (false, Some(spot)) if let Ok(Self::Move(name)) = name.parse() => {
                    Ok(Self::InList(name, spot))
                }
                _ => bail!(
                    Input,
                    "cannot read {text:?}; a move in a list is such as C2@4 or C2@last"
                ),
            };
        }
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
            Self::Move(name) | Self::InList(name, Spot::First) => f.write_str(name),
            Self::InList(name, Spot::Last) => write!(f, "{name}@last"),
            Self::InList(name, Spot::At(at)) => write!(f, "{name}@{}", at + 1),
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

//! A proof in words, as a paper would give it.

use super::{
    escape,
    figure::Notation,
    outline::{Chapter, Ground, Line, Number, outline},
    sides,
};
use crate::{
    game::{Rules, Turn, Variant},
    proof::Proof,
};
use itertools::Itertools;

/// The theorem, and its proof in numbered steps.
pub fn text(proof: &Proof, notation: Notation) -> String {
    let writer = Writer { proof, notation, words: escape::line, mathematics: escape::line };
    let set = |block: Block| match block {
        Block::Paragraph(text) => format!("\n{text}\n\n"),
        Block::Step(number, text) => format!("{number:>4}. {text}\n"),
    };
    let text = writer.blocks().into_iter().map(set).join("").replace("\n\n\n", "\n\n");
    format!("{}\n", text.trim())
}

/// The same as paragraphs of LaTeX, which need no package.
pub fn latex(proof: &Proof, notation: Notation) -> String {
    let writer = Writer { proof, notation, words: escape::latex, mathematics: escape::mathematics };
    let set = |block: Block| match block {
        Block::Paragraph(text) => format!("\\smallskip\\noindent {text}\\par\n"),
        Block::Step(number, text) => {
            format!("\\noindent\\hangindent=3em\\makebox[3em][r]{{{number}.\\ }}{text}\\par\n")
        }
    };
    writer.blocks().into_iter().map(set).join("")
}

enum Block {
    Paragraph(String),
    Step(Number, String),
}

pub(super) struct Writer<'a> {
    pub proof: &'a Proof,
    pub notation: Notation,
    /// Set text that the user may have written, and a formula.
    pub words: fn(&str) -> String,
    pub mathematics: fn(&str) -> String,
}

/// `1, 2 and 3`.
fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items = items.into_iter().map(|item| item.to_string()).collect_vec();
    match &items[..] {
        [most @ .., last] if !most.is_empty() => {
            format!("{} and {last}", most.join(", "))
        }
        _ => items.concat(),
    }
}

impl Writer<'_> {
    fn blocks(&self) -> Vec<Block> {
        let chapters = outline(self.proof);
        let mut blocks = vec![Block::Paragraph(self.theorem()), Block::Paragraph(self.setting())];
        if chapters
            .iter()
            .flat_map(|own| &own.lines)
            .any(|it| matches!(it.ground, Ground::Stolen(_)))
        {
            blocks.push(Block::Paragraph(self.stealing().into()));
        }

        for chapter in &chapters {
            for line in &chapter.lines {
                if let Some(case) = &line.opens {
                    blocks.push(Block::Paragraph(format!("Case {case}.")));
                }
                blocks.push(Block::Step(line.number, self.sentence(chapter, line)));
            }
            blocks.push(Block::Paragraph(self.conclusion(chapter)));
        }
        blocks
    }

    fn n_from(&self, least: u64) -> String {
        (self.mathematics)(&self.proof.range_from(least))
    }

    pub fn theorem(&self) -> String {
        let Proof { game, seating, winner, threshold, exceptions, .. } = self.proof;
        let contest = (self.words)(&sides::contest(game, seating));
        let outcome = match winner {
            Some(_) => sides::outcome(winner.as_deref()),
            None => "no side has a winning strategy".into(),
        };
        let exceptions = match &exceptions[..] {
            [] => String::new(),
            all => {
                format!(
                    " Among smaller {}, that fails only for {}.",
                    (self.mathematics)("n"),
                    list(all)
                )
            }
        };
        let range = self.n_from(*threshold);
        let n = (self.mathematics)("n");
        match self.proof.up_to {
            None => format!("Theorem. For every {range}, {outcome} in the {contest}.{exceptions}"),
            Some(_) => format!(
                "Theorem. For {range}, {outcome} in the {contest}.{exceptions} Nothing is shown for larger {n}, where later moves come into play."
            ),
        }
    }

    pub fn setting(&self) -> String {
        let Proof { game, proved_from, argument, .. } = self.proof;
        let mut sentences = vec!["Proof.".to_owned()];
        if *proved_from > 1 {
            let n = (self.mathematics)("n");
            sentences.push(format!("Each {n} below {proved_from} was solved by computer."));
        }
        sentences.push(format!(
            "Let {}, so that every position below has the ones that its moves need.",
            self.n_from(*proved_from)
        ));

        let links = argument.named.iter().flat_map(|named| named.moves.iter().flatten());
        let used = links.filter(|link| link.to.is_some()).map(|link| &link.name).collect_vec();
        let rules = Rules::new(game, Variant::Standard, *proved_from);
        let turns = (0..rules.moves.len()).map(Turn::once);
        let moves = turns
            .filter(|&turn| used.contains(&&rules.name(turn)))
            .map(|turn| {
                format!(
                    "{} ({})",
                    (self.words)(&rules.name(turn)),
                    (self.mathematics)(&rules.equation(turn))
                )
            })
            .collect_vec();
        if !moves.is_empty() {
            sentences.push(format!("The steps play {}.", list(moves)));
        }
        sentences.join(" ")
    }

    fn stealing(&self) -> &'static str {
        if self.proof.seating.teams().len() == 2 {
            "To steal is to use a strategy with the roles exchanged: who wins a position depends only on who \
             is to move."
        } else if self.proof.game.is_misere() {
            "To steal is to use a strategy from other seats: whether a side wins a position depends only on \
             which of the coming turns it has."
        } else {
            "To steal is to use a strategy from other seats: if a side wins a position, then so does any side \
             that has all of its coming turns."
        }
    }

    pub fn sentence(&self, chapter: &Chapter, line: &Line) -> String {
        let Proof { game, seating, argument, .. } = self.proof;
        let position = argument.named[line.node.position].counts.text(game);
        let position = (self.mathematics)(&self.notation.apply(&position));
        let mover = sides::mover(seating, line.node.turn);
        let verdict = sides::verdict(seating, &chapter.team, line.wins);
        let place = format!("{position} with {mover} to move");

        let why = match &line.ground {
            Ground::Supposed => return format!("Suppose that at {place}, {verdict}."),
            Ground::Otherwise(supposed) => format!(", since ({supposed}) is impossible"),
            Ground::GoodMove(by, child) => {
                format!(": {mover} plays {by}, which leads to ({child})")
            }
            Ground::NoGoodMove(moves) => match &moves[..] {
                [] => ": there is no move".into(),
                [(by, child)] => format!(": the only move is {by}, which leads to ({child})"),
                all => {
                    let moves = all.iter().map(|(by, child)| format!("{by} to ({child})"));
                    format!(": the only moves are {}", list(moves))
                }
            },
            Ground::AnyMove { parent, by } => {
                format!(": no move from ({parent}) changes that, and {by} leads here")
            }
            Ground::OnlyMove { parent, by, ruled_out } if ruled_out.is_empty() => {
                format!(": {by} is the only move from ({parent})")
            }
            Ground::OnlyMove { parent, by, ruled_out } => {
                let others = list(ruled_out.iter().map(|line| format!("({line})")));
                format!(
                    ": some move from ({parent}) keeps that, and by {others} it can only be {by}"
                )
            }
            Ground::Stolen(twin) => format!(", by stealing from ({twin})"),
        };
        let why = (self.words)(&why);
        let clash = line.contradicts.map(|earlier| format!(" This contradicts ({earlier})."));
        format!("At {place}, {verdict}{why}.{}", clash.unwrap_or_default())
    }

    pub fn conclusion(&self, chapter: &Chapter) -> String {
        let first = &chapter.lines[0];
        let verdict = sides::verdict(&self.proof.seating, &chapter.team, !first.wins);
        let opening = if chapter.cases.len() > 1 { "Every case fails. So" } else { "So" };
        format!("{opening} ({}) is impossible, and {verdict}.", first.number)
    }
}

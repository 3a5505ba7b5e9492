//! The sketch of a proof, in the colours of arXiv:1809.04883: red where Player 1 wins, and blue where
//! Player 2 does. A node whose colour depends on the case has a stripe for each.

use super::sketch::{Edge, Labelled, Look, Pen, Sketch, Slot, Stripe};
use crate::{
    error::Result,
    proof::{Proof, argument::Node},
    report::{
        outline::{Case, Chapter, Ground, meanings, outline},
        palette::{CONTRADICTION, Colour, FIRST, SECOND, WHITE},
        picture::Picture,
        sides,
    },
};
use itertools::Itertools;
use std::collections::HashMap;

/// A proof with more cases has a stripe only for the last of each team's.
const MAX_STRIPES: usize = 8;
const CAPTION_WIDTH: usize = 80;

impl Sketch {
    /// The nodes that the steps colour, each with its step's number as [`explain`](crate::explain) has it.
    /// Fails if they are too many to draw.
    pub fn of_proof(proof: &Proof) -> Result<Self> {
        let chapters = outline(proof);
        let palette = Palette::new(proof, &chapters);
        let picture = Picture::new(proof, &chapters)?;

        let mut sketch = Self {
            title: title(proof, &chapters),
            movers: proof.seating.team_of_each_seat(),
            legend: palette.legend(),
            caption: palette.caption(),
            ..Self::default()
        };
        let mut places: HashMap<Node, Vec<Slot>> = HashMap::new();
        for (depth, buds) in picture.rows.iter().enumerate() {
            let mut row = Vec::new();
            for (index, bud) in buds.iter().enumerate() {
                let place = Slot { depth, index };
                places.entry(bud.at).or_default().push(place);
                let text = proof.argument.named[bud.at.position].counts.text(&proof.game);
                row.push(Labelled { text, look: palette.look(bud.at) });
                for ((by, _), &child) in picture.moves(bud.at).zip(&bud.children) {
                    sketch.edges.push(Edge::of_move(place, child, by.clone()));
                }
            }
            sketch.rows.push(row);
        }

        sketch.edges.extend(thefts(&chapters, &places));
        Ok(sketch)
    }
}

fn title(proof: &Proof, chapters: &[Chapter]) -> String {
    let supposition = match chapters {
        [only] => sides::verdict(&proof.seating, &only.team, only.lines[0].wins),
        _ => "one side wins".into(),
    };
    let contest = sides::contest(&proof.game, &proof.seating);
    format!("{contest}, {}: suppose that {supposition}", proof.range_from(proof.proved_from))
}

/// A dashed line for each theft, between the nearest copies of its two nodes.
fn thefts(chapters: &[Chapter], places: &HashMap<Node, Vec<Slot>>) -> Vec<Edge> {
    let mut pairs = Vec::new();
    for chapter in chapters {
        for line in &chapter.lines {
            let Ground::Stolen(twin) = line.ground else { continue };
            let [thief, victim] = [line.node, chapter.line(twin).node]
                .map(|node| places.get(&node).into_iter().flatten());
            let copies = thief.cartesian_product(victim);
            if let Some((&one, &other)) = copies.min_by_key(|(a, b)| a.depth.abs_diff(b.depth)) {
                pairs.push(if one.depth < other.depth { [one, other] } else { [other, one] });
            }
        }
    }
    let edge = |[from, to]: [Slot; 2]| Edge { from, to, by: None, pen: Pen::Dashed };
    pairs.into_iter().unique().map(edge).collect()
}

/// The cases that have a stripe, and their colours.
struct Palette<'a> {
    proof: &'a Proof,
    chapters: &'a [Chapter],
    cases: Vec<(&'a Chapter, &'a Case)>,
}

impl<'a> Palette<'a> {
    fn new(proof: &'a Proof, chapters: &'a [Chapter]) -> Self {
        let all: usize = chapters.iter().map(|chapter| chapter.cases.len()).sum();
        let striped = |chapter: &'a Chapter| {
            let left_out = if all > MAX_STRIPES { chapter.cases.len() - 1 } else { 0 };
            chapter.cases[left_out..].iter().map(move |case| (chapter, case))
        };
        Self { proof, chapters, cases: chapters.iter().flat_map(striped).collect() }
    }

    fn colour(&self, chapter: &Chapter, wins: bool) -> Colour {
        if chapter.is_red(self.proof, wins) { FIRST } else { SECOND }
    }

    fn look(&self, node: Node) -> Look {
        let stripe = |&(chapter, case): &(&Chapter, &Case)| {
            let lines = case.lines.iter().map(|&number| chapter.line(number));
            let lines = lines.filter(|line| line.node == node).collect_vec();
            let colour = match lines[..] {
                [] => WHITE,
                [only] => self.colour(chapter, only.wins),
                _ => CONTRADICTION,
            };
            Stripe { colour, steps: lines.iter().map(|line| line.number).collect() }
        };

        let mut stripes = self.cases.iter().map(stripe).collect_vec();
        if stripes.iter().all_equal() {
            stripes.truncate(1);
        }
        let is_bold = stripes.iter().any(|stripe| stripe.colour == CONTRADICTION);
        Look { stripes, is_bold, ..Look::plain(WHITE) }
    }

    fn legend(&self) -> Vec<Labelled> {
        let meanings = meanings(self.proof, self.chapters).into_iter().zip([FIRST, SECOND]);
        let entry = |(text, colour)| Labelled { text, look: Look::plain(colour) };
        let mut legend = meanings.map(entry).collect_vec();

        let look = Look { is_bold: true, ..Look::plain(CONTRADICTION) };
        legend.push(Labelled { text: "both: a contradiction".into(), look });
        legend
    }

    fn caption(&self) -> Vec<String> {
        let name = |&(chapter, case): &(&Chapter, &Case)| {
            let side = (self.chapters.len() > 1).then(|| sides::side(&chapter.team));
            let case = (!case.name.is_empty()).then(|| format!("case {}", case.name));
            side.into_iter().chain(case).join(" in ")
        };
        let mut text =
            "Only the moves that matter are drawn. Numbers are steps, and a strategy is \
                        stolen along a dashed line."
                .to_owned();
        let names = self.cases.iter().map(name).join(", ");
        if self.cases.len() > 1 {
            text += &format!(" Stripes, from the left: {names}.");
        } else if !names.is_empty() {
            text += &format!(" The colours are those of {names}.");
        }
        if self.chapters.iter().map(|chapter| chapter.cases.len()).sum::<usize>() > self.cases.len()
        {
            text += " The other cases are not coloured.";
        }

        let join = |line: String, word: String| match line.len() + word.len() < CAPTION_WIDTH {
            true => Ok(format!("{line} {word}")),
            false => Err((line, word)),
        };
        text.split(' ').map(String::from).coalesce(join).collect()
    }
}

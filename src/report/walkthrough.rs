//! A proof as plain data, for a reader who takes it one colour at a time.

use super::{
    escape,
    explain::Writer,
    figure::Notation,
    outline::{Chapter, Ground, Line, meanings, outline},
    picture::Picture,
};
use crate::proof::{Proof, argument::Node};
use serde::Serialize;

/// Brackets a formula. The words around it hold no control character.
const MARK: char = '\u{1}';

/// The steps of [`explain`](crate::explain), and the nodes of [`Sketch::of_proof`](crate::drawing::Sketch::of_proof).
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Walkthrough {
    /// What is proved.
    pub theorem: Vec<Span>,
    /// What the proof begins with.
    pub setting: Vec<Span>,
    /// What red means, and what blue does.
    pub colours: [String; 2],
    /// By depth. There are none if they would be too many to draw.
    pub rows: Vec<Vec<Spot>>,
    /// The side of each seat. The first moves in row 0, the second in row 1, and so on round the table.
    pub seats: Vec<String>,
    /// In order.
    pub steps: Vec<Step>,
}

/// A part of a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Span {
    /// Plain text.
    Words(String),
    /// A position, an equation or a bound on n.
    Formula(String),
}

/// A node in a row.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct Spot {
    /// A number for its position together with the seat to move.
    pub node: usize,
    /// Such as 1^(n−4)+2^2.
    pub position: String,
    /// Indices into the next row.
    pub children: Vec<usize>,
}

/// One node gets one colour.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Step {
    /// From 1.
    pub number: usize,
    /// As a [`Spot`] has it.
    pub node: usize,
    /// Or else blue.
    pub is_red: bool,
    /// Why.
    pub sentence: Vec<Span>,
    /// The case that it opens, if any.
    pub case: Option<String>,
    /// The earlier steps from this number on no longer stand.
    pub withdraws: Option<usize>,
    /// The step whose strategy it steals.
    pub stolen_from: Option<usize>,
}

fn spans(text: &str) -> Vec<Span> {
    let kinds = [Span::Words, Span::Formula].into_iter().cycle();
    text.split(MARK).zip(kinds).map(|(text, kind)| kind(text.into())).collect()
}

impl Walkthrough {
    /// That of a proof.
    pub fn new(proof: &Proof) -> Self {
        let mathematics = |text: &str| format!("{MARK}{text}{MARK}");
        let writer = Writer { proof, notation: Notation::Plus, words: escape::line, mathematics };
        let chapters = outline(proof);
        let number = |node: Node| node.position * proof.seating.teams().len() + node.turn;

        let step = |chapter: &Chapter, line: &Line| {
            let mut sentence = writer.sentence(chapter, line);
            if chapter.lines.last().is_some_and(|last| last.number == line.number) {
                sentence = format!("{sentence} {}", writer.conclusion(chapter));
            }
            Step {
                number: line.number,
                node: number(line.node),
                is_red: chapter.is_red(proof, line.wins),
                sentence: spans(&sentence),
                case: line.opens.clone(),
                withdraws: match line.ground {
                    Ground::Otherwise(supposed) => Some(supposed),
                    _ => (line.number == chapter.lines[0].number).then_some(1),
                },
                stolen_from: if let Ground::Stolen(twin) = line.ground { Some(twin) } else { None },
            }
        };
        let steps =
            chapters.iter().flat_map(|own| own.lines.iter().map(move |line| step(own, line)));

        let buds = Picture::new(proof, &chapters).map(|picture| picture.rows).unwrap_or_default();
        let rows = buds.into_iter().map(|row| {
            let spots = row.into_iter().map(|bud| Spot {
                node: number(bud.at),
                position: proof.argument.named[bud.at.position].counts.text(&proof.game),
                children: bud.children,
            });
            spots.collect()
        });

        Self {
            theorem: spans(&writer.theorem()),
            setting: spans(&writer.setting()),
            colours: meanings(proof, &chapters),
            rows: rows.collect(),
            seats: proof.seating.team_of_each_seat(),
            steps: steps.collect(),
        }
    }
}

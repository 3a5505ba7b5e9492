//! Where each node lies, and how it looks.

use crate::{
    analysis::tree::{Node, Tree},
    game::Move,
    report::{figure::Figure, hex, side_colour},
};
use itertools::Itertools;

/// Lengths are in points. Labels are set in a monospaced font, so that their widths are known.
const CHARACTER: f64 = 7.3;
const LINE: f64 = 13.0;
const PADDING: f64 = 8.0;
const GAP: f64 = 8.0;
const BETWEEN_ROWS: f64 = 34.0;
/// Room on the left for the depths.
const LEFT: f64 = 44.0;
/// Where a drawing would be wider, its labels are broken into lines, to give it the shape of a page.
const COMFORTABLE: f64 = 900.0;
const PAGE: [f64; 2] = [2.0, 3.0];

#[derive(Clone, Copy)]
pub struct Look {
    winner: Option<usize>,
    pub terminal: bool,
    on_line: bool,
}

impl Look {
    pub fn of(tree: &Tree, depth: usize, index: usize) -> Self {
        let Node { winner, terminal, .. } = tree.rows[depth][index];
        Self { winner, terminal, on_line: tree.line.get(depth) == Some(&index) }
    }

    pub fn fill(self) -> String {
        hex(self.winner.map_or([255; 3], side_colour))
    }

    pub fn radius(self) -> f64 {
        if self.winner.is_some_and(|side| side % 2 == 1) { 8.0 } else { 0.0 }
    }

    pub fn stroke(self) -> f64 {
        if self.on_line { 2.5 } else { 0.7 }
    }
}

pub fn legend(tree: &Tree) -> Vec<(String, Look)> {
    let plain = Look { winner: None, terminal: false, on_line: false };
    let winners = tree.rows.iter().flatten().map(|node| node.winner).chain([Some(0), Some(1)]);
    let entry = |winner: Option<usize>| {
        let text = match winner.map(|side| &tree.sides[side]) {
            Some(name) if name.starts_with(char::is_numeric) => format!("Player {name} wins"),
            Some(name) => format!("team {name} wins"),
            None => "none wins".into(),
        };
        (text, Look { winner, ..plain })
    };

    let end = ("end of the game".into(), Look { terminal: true, ..plain });
    let line =
        (!tree.line.is_empty()).then(|| ("a winning line".into(), Look { on_line: true, ..plain }));
    winners.sorted().dedup().map(entry).chain([end]).chain(line).collect()
}

pub struct Edge<'a> {
    pub depth: usize,
    pub parent: usize,
    pub child: usize,
    pub by: &'a Move,
    pub on_line: bool,
}

/// The line's come last.
pub fn edges(tree: &Tree) -> Vec<Edge<'_>> {
    let mut all = Vec::new();
    for (depth, row) in tree.rows.iter().enumerate() {
        for (parent, node) in row.iter().enumerate() {
            all.extend(node.children.iter().map(|&(ref by, child)| {
                let on_line = tree.line.get(depth..depth + 2) == Some(&[parent, child]);
                Edge { depth, parent, child, by, on_line }
            }));
        }
    }
    all.sort_by_key(|edge| edge.on_line);
    all
}

/// A node or an entry of the legend, by its centre.
pub struct Shape {
    pub x: f64,
    pub y: f64,
    width: f64,
    /// In each, a caret raises the digits after it.
    lines: Vec<String>,
    pub look: Look,
}

impl Shape {
    fn new(lines: Vec<String>, look: Look) -> Self {
        let characters = |line: &String| {
            parts(line)
                .map(|(text, raised)| text.chars().count() as f64 + 0.75 * raised.len() as f64)
                .sum()
        };
        let widest = lines.iter().map(characters).fold(0.0, f64::max);
        Self { x: 0.0, y: 0.0, width: (widest * CHARACTER + PADDING).round(), lines, look }
    }

    fn height(&self) -> f64 {
        LINE * self.lines.len() as f64 + PADDING
    }

    /// Each with the height of its middle.
    pub fn lines(&self) -> impl Iterator<Item = (f64, &String)> {
        let first = self.y - LINE * (self.lines.len() - 1) as f64 / 2.0;
        self.lines.iter().enumerate().map(move |(nth, line)| (first + LINE * nth as f64, line))
    }

    /// The left, top, width and height of each border, the outer one first.
    pub fn borders(&self) -> impl Iterator<Item = [f64; 4]> {
        let margins = [3.0, 0.0].into_iter().skip(usize::from(!self.look.terminal));
        margins.map(|margin| {
            let width = self.width + 2.0 * margin;
            let height = self.height() + 2.0 * margin;
            [self.x - width / 2.0, self.y - height / 2.0, width, height]
        })
    }
}

/// The pieces of a line, each with its superscript.
pub fn parts(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let starts = line.match_indices(['+', '∧']).map(|(at, _)| at).filter(|&at| at > 0);
    let bounds = [0].into_iter().chain(starts).chain([line.len()]);
    let piles = bounds.tuple_windows().map(|(from, to)| &line[from..to]);
    piles.map(|pile| pile.split_once('^').unwrap_or((pile, "")))
}

pub struct Layout {
    pub width: f64,
    pub height: f64,
    pub rows: Vec<Vec<Shape>>,
    pub legend: Vec<Shape>,
}

fn span(row: &[Shape]) -> f64 {
    row.iter().map(|shape| shape.width + GAP).sum()
}

/// Centres a row below `top`, with gaps that are wider by up to `most`, and returns its foot.
fn place(row: &mut [Shape], width: f64, top: f64, most: f64) -> f64 {
    let gap = ((width - span(row)) / row.len() as f64).min(most).floor();
    let mut left = LEFT + (width - span(row) - gap * (row.len() - 1) as f64) / 2.0;
    let height = row.iter().map(Shape::height).fold(0.0, f64::max);
    for shape in row {
        shape.x = left + shape.width / 2.0;
        shape.y = top + height / 2.0;
        left += shape.width + GAP + gap;
    }
    top + height
}

impl Layout {
    pub fn new(tree: &Tree, figure: &Figure) -> Self {
        let page = figure.size.map_or(PAGE, |size| [size.width, size.height]);
        let shrinkage = |layout: &Self| (layout.width / page[0]).max(layout.height / page[1]);
        let mut best = Self::with(tree, figure, usize::MAX);
        if best.width > COMFORTABLE {
            for broken in [3, 2, 1].map(|piles| Self::with(tree, figure, piles)) {
                best = if shrinkage(&broken) < shrinkage(&best) { broken } else { best };
            }
        }
        best
    }

    /// With so many piles in a line.
    fn with(tree: &Tree, figure: &Figure, piles: usize) -> Self {
        let shape = |depth: usize, index: usize| {
            let text = tree.rows[depth][index].position.to_string();
            let all = text.split('+').collect_vec();
            let line = |(nth, some): (usize, &[&str])| {
                figure.notation.apply(&format!(
                    "{}{}",
                    if nth > 0 { "+" } else { "" },
                    some.join("+")
                ))
            };

            Shape::new(
                all.chunks(piles).enumerate().map(line).collect(),
                Look::of(tree, depth, index),
            )
        };

        let row = |(depth, row): (usize, &Vec<Node>)| {
            (0..row.len()).map(|index| shape(depth, index)).collect_vec()
        };
        let mut rows = tree.rows.iter().enumerate().map(row).collect_vec();
        let mut legend =
            legend(tree).into_iter().map(|(text, look)| Shape::new(vec![text], look)).collect_vec();
        let title = figure.title(&tree.title).chars().count() as f64;
        let spans = rows.iter().map(|row| span(row)).chain(legend.chunks(6).map(span));
        let width = spans.fold(9.0 * title, f64::max);
        let mut foot = if title > 0.0 { 30.0 } else { 0.0 };

        for row in legend.chunks_mut(6) {
            foot = place(row, width, foot + GAP, 0.0);
        }
        let (between, most) =
            if figure.move_names { (1.4 * BETWEEN_ROWS, 70.0) } else { (BETWEEN_ROWS, 12.0) };
        for row in &mut rows {
            foot = place(row, width, foot + between, most).round();
        }
        Self { width: width + LEFT + GAP, height: foot + 2.0 * GAP, rows, legend }
    }

    /// From the foot of a parent to the head of its child.
    pub fn ends(&self, edge: &Edge<'_>) -> [f64; 4] {
        let from = &self.rows[edge.depth][edge.parent];
        let to = &self.rows[edge.depth + 1][edge.child];
        [from.x, from.y + from.height() / 2.0, to.x, to.y - to.height() / 2.0]
    }

    /// Edges that cross do so at their middles, so a name stands nearer to the parent.
    pub fn name_at(&self, edge: &Edge<'_>) -> [f64; 2] {
        let [x1, y1, x2, y2] = self.ends(edge);
        [x1 + (x2 - x1) * 0.3, y1 + (y2 - y1) * 0.3].map(f64::round)
    }
}

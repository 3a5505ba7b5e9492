//! Where each node lies.

use super::sketch::{Edge, Labelled, Look, Place, Sketch, Stripe};
use crate::report::figure::Figure;
use itertools::Itertools;

/// Lengths are in points. Labels are set in a monospaced font, so that their widths are known.
const CHARACTER: f64 = 7.3;
const LINE: f64 = 13.0;
/// The same two, for the small numbers under a label.
const NOTE_CHARACTER: f64 = 5.5;
const NOTE_LINE: f64 = 9.0;
const PADDING: f64 = 8.0;
const GAP: f64 = 8.0;
const BETWEEN_ROWS: f64 = 34.0;
/// Room on the left for the depths.
const LEFT: f64 = 44.0;
/// Where a drawing would be wider, its labels are broken into lines, to give it the shape of a page.
const COMFORTABLE: f64 = 900.0;
const PAGE: [f64; 2] = [2.0, 3.0];

/// A node or an entry of the legend, by its centre.
pub struct Shape {
    pub x: f64,
    pub y: f64,
    width: f64,
    /// In each, a caret raises the count after it.
    lines: Vec<String>,
    pub look: Look,
}

impl Shape {
    fn new(lines: Vec<String>, look: &Look) -> Self {
        let characters = |line: &String| {
            let length = |text: &str| text.chars().count() as f64;
            parts(line).map(|(text, raised)| length(text) + 0.75 * length(raised)).sum()
        };
        let label = lines.iter().map(characters).fold(0.0, f64::max) * CHARACTER + PADDING;

        let longest_note = look.stripes.iter().map(|stripe| stripe.note().len()).max().unwrap_or(0);
        let stripes = (look.stripes.len() * (longest_note + 1)) as f64 * NOTE_CHARACTER;
        Self { x: 0.0, y: 0.0, width: label.max(stripes).round(), lines, look: look.clone() }
    }

    fn room_for_notes(&self) -> f64 {
        if self.look.has_notes() { NOTE_LINE } else { 0.0 }
    }

    fn height(&self) -> f64 {
        LINE * self.lines.len() as f64 + self.room_for_notes() + PADDING
    }

    /// Each with the height of its middle.
    pub fn lines(&self) -> impl Iterator<Item = (f64, &String)> {
        let first = self.y - (LINE * (self.lines.len() - 1) as f64 + self.room_for_notes()) / 2.0;
        self.lines.iter().enumerate().map(move |(nth, line)| (first + LINE * nth as f64, line))
    }

    /// Each with its left, top, width and height. Its note stands at its foot.
    pub fn stripes(&self) -> impl Iterator<Item = (&Stripe, [f64; 4])> {
        let count = self.look.stripes.len() as f64;
        let left =
            move |nth: usize| self.x - self.width / 2.0 + (self.width * nth as f64 / count).round();
        let top = self.y - self.height() / 2.0;
        let stripes = self.look.stripes.iter().enumerate();
        stripes.map(move |(nth, stripe)| {
            (stripe, [left(nth), top, left(nth + 1) - left(nth), self.height()])
        })
    }

    /// The left, top, width and height of each border, the outer one first.
    pub fn borders(&self) -> impl Iterator<Item = [f64; 4]> {
        let margins = [3.0, 0.0].into_iter().skip(usize::from(!self.look.has_two_borders));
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
    piles.map(|pile| match pile.split_once('^') {
        Some((term, count)) => (term, count.trim_matches(['(', ')'])),
        None => (pile, ""),
    })
}

pub struct Layout {
    pub width: f64,
    pub height: f64,
    pub rows: Vec<Vec<Shape>>,
    pub legend: Vec<Shape>,
    /// The foot of each line of the caption.
    pub caption: Vec<f64>,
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
    pub fn new(sketch: &Sketch, figure: &Figure) -> Self {
        let page = figure.size.map_or(PAGE, |size| [size.width, size.height]);
        let shrinkage = |layout: &Self| (layout.width / page[0]).max(layout.height / page[1]);
        let mut best = Self::with(sketch, figure, usize::MAX);
        if best.width > COMFORTABLE {
            for broken in [3, 2, 1].map(|piles| Self::with(sketch, figure, piles)) {
                best = if shrinkage(&broken) < shrinkage(&best) { broken } else { best };
            }
        }
        best
    }

    /// With so many piles in a line.
    fn with(sketch: &Sketch, figure: &Figure, piles: usize) -> Self {
        let node = |Labelled { text, look }: &Labelled| {
            let all = text.split('+').collect_vec();
            let line = |(nth, some): (usize, &[&str])| {
                let sign = if nth > 0 { "+" } else { "" };
                figure.notation.apply(&format!("{sign}{}", some.join("+")))
            };
            Shape::new(all.chunks(piles).enumerate().map(line).collect(), look)
        };
        let entry = |Labelled { text, look }: &Labelled| Shape::new(vec![text.clone()], look);
        let mut rows =
            sketch.rows.iter().map(|row| row.iter().map(node).collect_vec()).collect_vec();
        let mut legend = sketch.legend.iter().map(entry).collect_vec();

        let title = figure.title(&sketch.title).chars().count() as f64;
        let captions = sketch.caption.iter().map(|line| line.len() as f64 * NOTE_CHARACTER);
        let spans = rows.iter().map(|row| span(row)).chain(legend.chunks(6).map(span));
        let width = spans.chain(captions).fold(9.0 * title, f64::max);

        let mut foot = if title > 0.0 { 30.0 } else { 0.0 };
        for row in legend.chunks_mut(6) {
            foot = place(row, width, foot + GAP, 0.0);
        }
        let (between, most) =
            if figure.move_names { (1.4 * BETWEEN_ROWS, 70.0) } else { (BETWEEN_ROWS, 12.0) };
        for row in &mut rows {
            foot = place(row, width, foot + between, most).round();
        }

        let caption =
            (1..=sketch.caption.len()).map(|nth| foot + GAP + LINE * nth as f64).collect_vec();
        let foot = caption.last().copied().unwrap_or(foot);
        Self { width: width + LEFT + GAP, height: foot + 2.0 * GAP, rows, legend, caption }
    }

    /// Each node, with its place.
    pub fn nodes(&self) -> impl Iterator<Item = (Place, &Shape)> {
        self.rows.iter().enumerate().flat_map(|(depth, row)| {
            row.iter().enumerate().map(move |(index, shape)| (Place { depth, index }, shape))
        })
    }

    /// From the foot of one node to the head of another.
    pub fn ends(&self, edge: &Edge) -> [f64; 4] {
        let [from, to] = [edge.from, edge.to].map(|place| &self.rows[place.depth][place.index]);
        [from.x, from.y + from.height() / 2.0, to.x, to.y - to.height() / 2.0]
    }

    /// Edges that cross do so at their middles, so a name stands nearer to the parent.
    pub fn name_at(&self, edge: &Edge) -> [f64; 2] {
        let [x1, y1, x2, y2] = self.ends(edge);
        [x1 + (x2 - x1) * 0.3, y1 + (y2 - y1) * 0.3].map(f64::round)
    }
}

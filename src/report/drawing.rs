//! A game's layers as SVG, DOT or TikZ. A row is a depth, and both colour and shape say who wins.

use super::{ORANGE, SKY_BLUE, escape};
use crate::{
    analysis::tree::{Node, Tree},
    game::Player,
};
use itertools::Itertools;

/// Lengths are in points. Labels are set in a monospaced font, so that their widths are known.
const CHARACTER: f64 = 7.3;
const HEIGHT: f64 = 22.0;
const GAP: f64 = 12.0;
const ROW: f64 = 58.0;
/// Room on the left for the depths, and on top for the title and the legend.
const LEFT: f64 = 44.0;
const TOP: f64 = 104.0;

/// A node or an entry of the legend, by its centre.
struct Shape {
    x: f64,
    y: f64,
    width: f64,
    /// Text, each with its superscript.
    label: Vec<(String, String)>,
    look: Look,
}

#[derive(Clone, Copy)]
struct Look {
    winner: Option<Player>,
    terminal: bool,
    on_line: bool,
}

const LEGEND: [(&str, Look); 4] = [
    ("Player 1 wins", Look { winner: Some(Player::One), terminal: false, on_line: false }),
    ("Player 2 wins", Look { winner: Some(Player::Two), terminal: false, on_line: false }),
    ("end of the game", Look { winner: None, terminal: true, on_line: false }),
    ("a winning line", Look { winner: None, terminal: false, on_line: true }),
];

impl Look {
    fn of(tree: &Tree, depth: usize, index: usize) -> Self {
        let Node { winner, terminal, .. } = tree.rows[depth][index];
        Self { winner: Some(winner), terminal, on_line: tree.line.get(depth) == Some(&index) }
    }

    fn fill(self) -> String {
        let rgb = self
            .winner
            .map_or([255; 3], |winner| if winner == Player::One { ORANGE } else { SKY_BLUE });
        rgb.iter().map(|part| format!("{part:02X}")).join("")
    }

    fn radius(self) -> f64 {
        if self.winner == Some(Player::Two) { 9.0 } else { 0.0 }
    }

    fn stroke(self) -> f64 {
        if self.on_line { 2.5 } else { 0.7 }
    }
}

/// Each move as (depth, parent, child, whether the line plays it). The line's come last.
fn moves(tree: &Tree) -> impl Iterator<Item = (usize, usize, usize, bool)> {
    let all = tree.rows.iter().enumerate().flat_map(move |(depth, row)| {
        let on_line =
            move |parent, child| tree.line.get(depth..depth + 2) == Some(&[parent, child]);
        row.iter().enumerate().flat_map(move |(parent, node)| {
            node.children.iter().map(move |&child| (depth, parent, child, on_line(parent, child)))
        })
    });
    all.sorted_by_key(|&(.., on_line)| on_line)
}

struct Layout {
    width: f64,
    height: f64,
    rows: Vec<Vec<Shape>>,
    legend: Vec<Shape>,
}

impl Layout {
    fn new(tree: &Tree) -> Self {
        let shape = |label: Vec<(String, String)>, y, look| {
            let characters: f64 = label
                .iter()
                .map(|(text, raised)| text.len() as f64 + 0.75 * raised.len() as f64)
                .sum();
            Shape { x: 0.0, y, width: (characters * CHARACTER + 16.0).round(), label, look }
        };
        let row = |(depth, row): (usize, &Vec<Node>)| {
            let pile = |(nth, (term, count)): (usize, (u64, u64))| {
                (
                    format!("{}{term}", if nth > 0 { "+" } else { "" }),
                    if count > 1 { count.to_string() } else { String::new() },
                )
            };
            let node = |(index, node): (usize, &Node)| {
                shape(
                    match node.position.total() {
                        0 => vec![(node.position.to_string(), String::new())],
                        _ => node.position.piles().enumerate().map(pile).collect(),
                    },
                    TOP + ROW * depth as f64,
                    Look::of(tree, depth, index),
                )
            };
            row.iter().enumerate().map(node).collect_vec()
        };
        let mut rows = tree.rows.iter().enumerate().map(row).collect_vec();
        let mut legend = LEGEND
            .map(|(text, look)| shape(vec![(text.into(), String::new())], 54.0, look))
            .into_iter()
            .collect_vec();
        let span = |row: &Vec<Shape>| row.iter().map(|shape| shape.width + GAP).sum::<f64>();
        let widest =
            rows.iter().chain([&legend]).map(span).fold(9.0 * tree.title.len() as f64, f64::max);
        for row in rows.iter_mut().chain([&mut legend]) {
            let mut left = LEFT + (widest - span(row)) / 2.0;
            for shape in row {
                shape.x = left + shape.width / 2.0;
                left += shape.width + GAP;
            }
        }
        Self {
            width: widest + 2.0 * LEFT - GAP,
            height: TOP + ROW * (rows.len() as f64 - 0.5),
            rows,
            legend,
        }
    }

    /// From the foot of a parent to the head of its child.
    fn edge(&self, depth: usize, parent: usize, child: usize) -> [f64; 4] {
        let (from, to) = (&self.rows[depth][parent], &self.rows[depth + 1][child]);
        [from.x, from.y + HEIGHT / 2.0, to.x, to.y - HEIGHT / 2.0]
    }
}

impl Shape {
    /// The left, top, width and height of each border, the outer one first.
    fn borders(&self) -> impl Iterator<Item = [f64; 4]> {
        let margins = [3.5, 0.0].into_iter().skip(usize::from(!self.look.terminal));
        margins.map(|margin| {
            let (width, height) = (self.width + 2.0 * margin, HEIGHT + 2.0 * margin);
            [self.x - width / 2.0, self.y - height / 2.0, width, height]
        })
    }
}

/// A whole SVG file.
pub fn svg(tree: &Tree) -> String {
    let layout @ Layout { width, height, .. } = &Layout::new(tree);
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="12" text-anchor="middle">"#
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
        format!(
            r#"<text x="{}" y="24" font-size="15">{}</text>"#,
            width / 2.0,
            escape::xml(&tree.title)
        ),
        format!(r##"<text x="22" y="{}" fill="#555">depth</text>"##, TOP - 18.0),
    ];
    lines.extend(layout.rows.iter().enumerate().map(|(depth, row)| {
        format!(r##"<text x="22" y="{}" fill="#555">{depth}</text>"##, row[0].y + 4.0)
    }));
    for (depth, parent, child, on_line) in moves(tree) {
        let ([x1, y1, x2, y2], (ink, stroke)) = (
            layout.edge(depth, parent, child),
            if on_line { ("#000", 3.0) } else { ("#999", 0.7) },
        );
        lines.push(format!(r#"<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{ink}" stroke-width="{stroke}"/>"#));
    }
    let shapes = layout.rows.iter().flatten().map(|shape| ("node", shape));
    for (class, shape) in shapes.chain(layout.legend.iter().map(|shape| ("legend", shape))) {
        let (fill, radius, stroke) = (shape.look.fill(), shape.look.radius(), shape.look.stroke());
        let border = |[x, y, width, height]: [f64; 4]| {
            format!(
                r##"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" fill="#{fill}" stroke="#000" stroke-width="{stroke}"/>"##
            )
        };
        let mut lowered = 0;
        let mut part = |(text, raised): &(String, String)| {
            let base = format!(
                r#"<tspan dy="{}">{text}</tspan>"#,
                std::mem::replace(&mut lowered, if raised.is_empty() { 0 } else { 4 })
            );
            if raised.is_empty() {
                base
            } else {
                format!(r#"{base}<tspan dy="-4" font-size="9">{raised}</tspan>"#)
            }
        };
        let (borders, label) =
            (shape.borders().map(border).join(""), shape.label.iter().map(&mut part).join(""));
        lines.push(format!(
            r#"<g class="{class}">{borders}<text x="{}" y="{}">{label}</text></g>"#,
            shape.x,
            shape.y + 4.5
        ));
    }
    lines.join("\n") + "\n</svg>\n"
}

/// A `tikzpicture`, which needs only the `tikz` package.
pub fn tikz(tree: &Tree) -> String {
    let layout = Layout::new(tree);
    let mut lines =
        vec![r"\begin{tikzpicture}[x=1pt, y=-1pt, every node/.style={font=\ttfamily}]".to_owned()];
    let fills = LEGEND.iter().map(|(_, look)| look.fill()).unique();
    lines.extend(fills.map(|fill| format!(r"\definecolor{{fill{fill}}}{{HTML}}{{{fill}}}")));
    lines.push(format!(
        r"\node at ({}, 20) {{\large {}}};",
        layout.width / 2.0,
        escape::latex(&tree.title)
    ));
    lines.push(format!(r"\node[gray] at (22, {}) {{depth}};", TOP - 22.0));
    lines.extend(
        layout
            .rows
            .iter()
            .enumerate()
            .map(|(depth, row)| format!(r"\node[gray] at (22, {}) {{{depth}}};", row[0].y)),
    );
    for (depth, parent, child, on_line) in moves(tree) {
        let ([x1, y1, x2, y2], pen) =
            (layout.edge(depth, parent, child), if on_line { "line width=3pt" } else { "gray" });
        lines.push(format!(r"\draw[{pen}] ({x1}, {y1}) -- ({x2}, {y2});"));
    }
    for shape in layout.rows.iter().flatten().chain(&layout.legend) {
        let (fill, radius, stroke) = (shape.look.fill(), shape.look.radius(), shape.look.stroke());
        lines.extend(shape.borders().map(|[x, y, width, height]| {
            format!(r"\draw[fill=fill{fill}, rounded corners={radius}pt, line width={stroke}pt] ({x}, {y}) rectangle +({width}, {height});")
        }));
        let part = |(text, raised): &(String, String)| {
            if raised.is_empty() {
                text.clone()
            } else {
                format!(r"{text}\textsuperscript{{{raised}}}")
            }
        };
        lines.push(format!(
            r"\node at ({}, {}) {{{}}};",
            shape.x,
            shape.y,
            shape.label.iter().map(part).join("")
        ));
    }
    lines.join("\n") + "\n\\end{tikzpicture}\n"
}

/// A whole LaTeX document, on a page that fits the picture.
pub fn tex(tree: &Tree) -> String {
    let Layout { width, height, .. } = Layout::new(tree);
    let page =
        format!("paperwidth={}pt, paperheight={}pt, margin=10pt", width + 20.0, height + 30.0);
    let preamble = format!(
        "\\documentclass{{article}}\n\\usepackage[{page}]{{geometry}}\n\\usepackage{{tikz}}\n\\pagestyle{{empty}}\n"
    );
    format!("{preamble}\\begin{{document}}\n\\noindent\n{}\\end{{document}}\n", tikz(tree))
}

/// A graph for Graphviz, which does its own layout.
pub fn dot(tree: &Tree) -> String {
    let node = |name: String, label: &str, look: Look| {
        let style = if look.radius() > 0.0 { "filled,rounded" } else { "filled" };
        let (fill, stroke, borders) = (look.fill(), look.stroke(), 1 + u8::from(look.terminal));
        format!(
            r##"    {name} [label="{label}", style="{style}", fillcolor="#{fill}", penwidth={stroke}, peripheries={borders}];"##
        )
    };
    let mut lines = vec![
        "digraph game {".to_owned(),
        format!(
            r#"  graph [label="{}", labelloc=t, fontname=monospace];"#,
            escape::dot(&tree.title)
        ),
        "  node [shape=box, fontname=monospace, height=0.3];".into(),
        "  edge [color=gray55, arrowsize=0.5];".into(),
        "  subgraph cluster_legend {\n    label=legend;".into(),
    ];
    lines.extend(
        LEGEND
            .iter()
            .enumerate()
            .map(|(index, &(text, look))| node(format!("legend{index}"), text, look)),
    );
    lines.push("    legend0 -> legend1 -> legend2 -> legend3 [style=invis];\n  }".into());
    for (depth, row) in tree.rows.iter().enumerate() {
        lines.push("  {\n    rank=same;".into());
        let nodes = row.iter().enumerate();
        lines.extend(nodes.map(|(index, at)| {
            node(
                format!("d{depth}_{index}"),
                &at.position.to_string(),
                Look::of(tree, depth, index),
            )
        }));
        lines.push("  }".into());
    }
    for (depth, parent, child, on_line) in moves(tree) {
        lines.push(format!(
            "  d{depth}_{parent} -> d{}_{child}{};",
            depth + 1,
            if on_line { " [color=black, penwidth=3]" } else { "" }
        ));
    }
    lines.join("\n") + "\n}\n"
}

//! A drawing for LaTeX.

use super::layout::{Layout, Shape, edges};
use crate::{
    analysis::tree::Tree,
    report::{escape, figure::Figure, stamp::Comment},
};
use itertools::Itertools;

const PICTURE: &str = r"\begin{tikzpicture}[x=1pt, y=-1pt";
const DOCUMENT: &str = "\\documentclass{article}\n\\usepackage[paperwidth=";

/// A size is in pixels, and TeX counts in points.
fn scale(layout: &Layout, figure: &Figure) -> f64 {
    figure.size.map_or(1.0, |_| figure.scale(layout.width, layout.height) * 0.75)
}

/// A `tikzpicture`, which needs only the `tikz` package.
pub fn tikz(tree: &Tree, figure: &Figure) -> String {
    Comment::Percent.apply_to_text(&picture(tree, figure))
}

fn picture(tree: &Tree, figure: &Figure) -> String {
    let layout = Layout::new(tree, figure);
    let edges = edges(tree);
    let scale = scale(&layout, figure);
    let mut lines = vec![
        format!(r"{PICTURE}, scale={scale:.4}, transform shape, font=\large]"),
        r"\medmuskip=0mu".into(),
    ];
    let fills = layout.legend.iter().map(|entry| entry.look.fill()).unique();

    lines.extend(fills.map(|fill| format!(r"\definecolor{{fill{fill}}}{{HTML}}{{{fill}}}")));
    let title = escape::latex(figure.title(&tree.title));
    lines.push(format!(r"\node at ({}, 18) {{{title}}};", layout.width / 2.0));
    lines.push(format!(r"\node[gray] at (22, {}) {{depth}};", layout.rows[0][0].y - 20.0));
    lines.extend(
        layout
            .rows
            .iter()
            .enumerate()
            .map(|(depth, row)| format!(r"\node[gray] at (22, {}) {{{depth}}};", row[0].y)),
    );
    for edge in &edges {
        let [x1, y1, x2, y2] = layout.ends(edge);
        let (ink, width) = if edge.on_line { ("black", 3.0) } else { ("gray", 0.4) };
        lines.push(format!(
            r"\draw[{ink}, line width={:.2}pt] ({x1}, {y1}) -- ({x2}, {y2});",
            width * scale
        ));
    }

    for edge in edges.iter().filter(|_| figure.move_names) {
        let [x, y] = layout.name_at(edge);
        lines.push(format!(
            r"\node[fill=white, inner sep=0.5pt, font=\footnotesize] at ({x}, {y}) {{{}}};",
            edge.by
        ));
    }

    let mut draw = |shape: &Shape, set: fn(&str) -> String| {
        let fill = shape.look.fill();
        let radius = shape.look.radius() * scale;
        let stroke = shape.look.stroke() * scale;
        lines.extend(shape.borders().map(|[x, y, width, height]| {
            format!(r"\draw[fill=fill{fill}, rounded corners={radius:.2}pt, line width={stroke:.2}pt] ({x}, {y}) rectangle +({width}, {height});")
        }));
        lines.extend(shape.lines().map(|(y, line)| {
            format!(r"\node[anchor=base] at ({}, {}) {{{}}};", shape.x, y + 4.5, set(line))
        }));
    };

    for node in layout.rows.iter().flatten() {
        draw(node, escape::mathematics);
    }
    for entry in &layout.legend {
        draw(entry, escape::latex);
    }
    lines.join("\n") + "\n\\end{tikzpicture}\n"
}

/// A whole LaTeX document, on a page that fits the picture.
pub fn tex(tree: &Tree, figure: &Figure) -> String {
    let layout = Layout::new(tree, figure);
    let [width, height] =
        [layout.width, layout.height].map(|side| (side * scale(&layout, figure)).ceil() + 30.0);
    let document = format!(
        "{DOCUMENT}{width}pt, paperheight={height}pt, margin=10pt]{{geometry}}\n\\usepackage{{tikz}}\n\\pagestyle{{empty}}\n\
         \\begin{{document}}\n\\noindent\n{}\\end{{document}}\n",
        picture(tree, figure)
    );
    Comment::Percent.apply_to_text(&document)
}

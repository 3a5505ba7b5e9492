//! A drawing as SVG.

use super::layout::{Layout, Shape, edges, parts};
use crate::{
    analysis::tree::Tree,
    report::{escape, figure::Figure, stamp::Comment},
};
use itertools::Itertools;

const STYLE: &str = r#"font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="12" text-anchor="middle""#;

/// A whole SVG file.
pub fn svg(tree: &Tree, figure: &Figure) -> String {
    let layout = Layout::new(tree, figure);
    let edges = edges(tree);
    let margin =
        |y: f64, text: &str| format!(r##"<text x="22" y="{y}" fill="#555">{text}</text>"##);
    let title = escape::xml(figure.title(&tree.title));
    let mut lines = vec![
        figure.svg_head(layout.width, layout.height, STYLE),
        format!(r#"<text x="{}" y="22" font-size="15">{title}</text>"#, layout.width / 2.0),
        margin(layout.rows[0][0].y - 16.0, "depth"),
    ];

    lines.extend(
        layout
            .rows
            .iter()
            .enumerate()
            .map(|(depth, row)| margin(row[0].y + 4.0, &depth.to_string())),
    );
    for edge in &edges {
        let [x1, y1, x2, y2] = layout.ends(edge);
        let (ink, stroke) = if edge.on_line { ("#000", 3.0) } else { ("#999", 0.7) };
        lines.push(format!(r#"<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{ink}" stroke-width="{stroke}"/>"#));
    }

    for edge in edges.iter().filter(|_| figure.move_names) {
        let [x, y] = layout.name_at(edge);
        let name = edge.by;
        lines.push(format!(r#"<text x="{x}" y="{y}" dy="3" font-size="9" stroke="white" stroke-width="3" paint-order="stroke">{name}</text>"#));
    }
    lines.extend(layout.rows.iter().flatten().map(|node| shape("node", node)));
    lines.extend(layout.legend.iter().map(|entry| shape("legend", entry)));
    Comment::Xml.apply_to_text(&(lines.join("\n") + "\n</svg>\n"))
}

fn shape(class: &str, shape: &Shape) -> String {
    let fill = shape.look.fill();
    let radius = shape.look.radius();
    let stroke = shape.look.stroke();
    let border = |[x, y, width, height]: [f64; 4]| {
        format!(
            r##"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" fill="#{fill}" stroke="#000" stroke-width="{stroke}"/>"##
        )
    };

    let line = |(y, line): (f64, &String)| {
        let mut spans = String::new();
        let mut lowered = 0;
        for (text, raised) in parts(line) {
            spans += &format!(r#"<tspan dy="{}">{text}</tspan>"#, std::mem::take(&mut lowered));
            if !raised.is_empty() {
                spans += &format!(r#"<tspan dy="-4" font-size="9">{raised}</tspan>"#);
                lowered = 4;
            }
        }
        format!(r#"<text x="{}" y="{}">{spans}</text>"#, shape.x, y + 5.0)
    };

    format!(
        r#"<g class="{class}">{}{}</g>"#,
        shape.borders().map(border).join(""),
        shape.lines().map(line).join("")
    )
}

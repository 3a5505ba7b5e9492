//! A drawing for Graphviz.

use super::layout::{Edge, Look, edges, legend};
use crate::{
    analysis::tree::Tree,
    report::{escape, figure::Figure, stamp::Comment},
};
use itertools::Itertools;

const OPENING: &str = "digraph game {\n  graph [label=";

fn node(name: &str, label: &str, look: Look) -> String {
    let style = if look.radius() > 0.0 { "filled,rounded" } else { "filled" };
    let fill = look.fill();
    let stroke = look.stroke();
    let borders = 1 + u8::from(look.terminal);
    format!(
        r##"    {name} [label="{label}", style="{style}", fillcolor="#{fill}", penwidth={stroke}, peripheries={borders}];"##
    )
}

/// A graph for Graphviz, which does its own layout.
pub fn dot(tree: &Tree, figure: &Figure) -> String {
    let size = figure
        .size
        .map(|size| format!(r#", size="{:.2},{:.2}""#, size.width / 96.0, size.height / 96.0));
    let title = escape::dot(figure.title(&tree.title));
    let size = size.unwrap_or_default();
    let legend = legend(tree);
    let mut lines = vec![
        format!(r#"{OPENING}"{title}", labelloc=t, fontname=monospace{size}];"#),
        "  node [shape=box, fontname=monospace, height=0.3];".into(),
        "  edge [color=gray55, arrowsize=0.5, fontname=monospace, fontsize=10];".into(),
        "  subgraph cluster_legend {\n    label=legend;".into(),
    ];

    let names = (0..legend.len()).map(|nth| format!("legend{nth}")).collect_vec();
    lines.extend(names.iter().zip(&legend).map(|(name, (text, look))| node(name, text, *look)));
    lines.push(format!("    {} [style=invis];\n  }}", names.join(" -> ")));
    for (depth, row) in tree.rows.iter().enumerate() {
        lines.push("  {\n    rank=same;".into());
        lines.extend(row.iter().enumerate().map(|(index, at)| {
            let label = figure.notation.apply(&at.position.to_string());
            node(&format!("d{depth}_{index}"), &label, Look::of(tree, depth, index))
        }));
        lines.push("  }".into());
    }

    for Edge { depth, parent, child, by, on_line } in edges(tree) {
        let pen = if on_line { " [color=black, penwidth=3]" } else { "" };
        let name = if figure.move_names { format!(r#" [label="{by}"]"#) } else { String::new() };
        lines.push(format!("  d{depth}_{parent} -> d{}_{child}{pen}{name};", depth + 1));
    }
    Comment::Dot.apply_to_text(&(lines.join("\n") + "\n}\n"))
}

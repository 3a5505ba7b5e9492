//! Drawings, plots and LaTeX.

use crate::support::{Desk, Ran};
use itertools::Itertools;
use std::fs;

#[test]
fn drawings_have_their_nodes_and_none_overlap() {
    for (game, nodes) in [("9", 44), ("14", 220), ("200 --depth 4", 12), ("1", 1)] {
        let desk = Desk::new();
        desk.run(&format!("draw {game} --output d.svg")).ok();
        let text = desk.text("d.svg");
        let svg = roxmltree::Document::parse(&text).unwrap();
        let groups = svg.descendants().filter(|node| node.attribute("class") == Some("node"));
        let border = |group: roxmltree::Node<'_, '_>| {
            let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| {
                group.first_child().unwrap().attribute(name).unwrap().parse::<f64>().unwrap()
            });
            let parts = group.descendants().filter(|part| part.has_tag_name("tspan"));
            // A monospaced character is 0.6 of the font's size wide.
            let label: f64 = parts
                .map(|part| {
                    0.6 * part.attribute("font-size").map_or(12.0, |size| size.parse().unwrap())
                        * part.text().unwrap().len() as f64
                })
                .sum();
            assert!(label < width);
            [x, y, x + width, y + height]
        };
        let borders = groups.map(border).collect_vec();
        assert_eq!(borders.len(), nodes);
        assert!(
            borders
                .iter()
                .array_combinations()
                .all(|[a, b]| a[2] < b[0] || b[2] < a[0] || a[3] < b[1] || b[3] < a[1])
        );
    }
}

#[test]
fn a_drawing_says_who_wins_at_each_depth() {
    let desk = Desk::new();
    desk.run("draw 4 --output d.dot").ok();
    let dot = desk.text("d.dot");
    let nodes =
        dot.lines().filter(|line| line.trim_start().starts_with('d') && line.contains("label"));
    let looks = nodes.map(|line| {
        (line.split('"').nth(1).unwrap(), line.contains("rounded"), line.contains("peripheries=2"))
    });
    // Player 2 wins, in rounded nodes, unless that player answers 1+1=2 with 1+1=2.
    let expected = [
        ("1^4", true, false),
        ("1^2+2", true, false),
        ("2^2", false, false),
        ("1+3", true, true),
        ("1+3", false, true),
    ];
    assert_eq!(looks.collect_vec(), expected);
    assert!(dot.contains("d1_0 -> d2_1 [color=black"));
}

#[test]
fn every_plot_is_sound_svg() {
    for (command, words) in [
        ("layers 30", "losing"),
        ("layers 1 --by pieces", "pieces"),
        ("lengths 30", "Gaussian"),
        ("lengths 1", "length"),
        ("simulate 300 --games 500", "Gaussian"),
        ("solve 2..60 --variant reversed", "running share"),
        ("bench 30 --runs 1 --device cpu --external 'echo \"<&>\" {n}'", "\"<&>\""),
    ] {
        let desk = Desk::new();
        desk.run(&format!("{command} --plot p.svg")).ok();
        let text = desk.text("p.svg");
        let svg = roxmltree::Document::parse(&text).unwrap();
        assert!(
            svg.descendants().filter_map(|node| node.text()).any(|text| text.contains(words)),
            "{command}"
        );
    }
}

#[test]
#[ignore = "needs pdflatex and dot; .ci/run installs them and runs this"]
fn latex_tikz_and_dot_compile() {
    let desk = Desk::new();
    let commands = [
        "solve 1..5",
        "solve 5 --players 3",
        "position 1^3+2^2+5",
        "lengths 9",
        "claims --max-n 5",
        "devices",
        r"bench 9 --runs 1 --device cpu --external '[ {n} ] # $_%&~^\x'",
    ];
    let tables =
        commands.map(|command| desk.run(&format!("{command} --format latex")).ok().out).join("\n");
    for file in ["d.tikz", "d.tex", "d.dot"] {
        desk.run(&format!("draw 14 --output {file}")).ok();
    }
    let document = format!(
        "\\documentclass{{article}}\\usepackage{{booktabs,tikz}}\\begin{{document}}\n{tables}\n\\input{{d.tikz}}\\end{{document}}"
    );
    fs::write(desk.path("paper.tex"), document).unwrap();
    for file in ["paper", "d"] {
        let ran = Ran::of(&mut desk.tool("pdflatex", &format!("-halt-on-error {file}.tex")));
        assert!(
            ran.code == Some(0) && (file == "paper" || ran.out.contains("(1 page")),
            "{}",
            ran.out
        );
    }
    assert_eq!(
        Ran::of(&mut desk.tool("dot", "-Tsvg d.dot")).ok().out.matches("class=\"node\"").count(),
        220 + 4
    );
}

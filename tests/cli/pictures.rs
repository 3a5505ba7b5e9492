//! Drawings, plots and LaTeX.

use crate::support::{Desk, Ran, numbers, rows};
use itertools::Itertools;
use std::fs;

#[test]
fn drawings_have_their_nodes_and_none_overlap() {
    for (game, nodes) in [
        ("9", 44),
        ("14", 220),
        ("200 --depth 4", 12),
        ("1", 1),
        ("9 --seats ABC --notation wedge --move-names", 44),
    ] {
        let desk = Desk::new();
        desk.run(&format!("draw {game} --output d.svg")).ok();
        let text = desk.text("d.svg");
        let svg = roxmltree::Document::parse(&text).unwrap();
        let groups = svg.descendants().filter(|node| node.attribute("class") == Some("node"));
        let border = |group: roxmltree::Node<'_, '_>| {
            let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| {
                group.first_child().unwrap().attribute(name).unwrap().parse::<f64>().unwrap()
            });
            for line in group.children().filter(|child| child.has_tag_name("text")) {
                // A monospaced character is 0.6 of the font's size wide.
                let widths = line.children().map(|part| {
                    0.6 * part.attribute("font-size").map_or(12.0, |size| size.parse().unwrap())
                        * part.text().unwrap().chars().count() as f64
                });
                assert!(widths.sum::<f64>() < width);
            }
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
fn the_tree_of_14_can_be_read_on_a_page() {
    let desk = Desk::new();
    desk.run("draw 14 --size 16x24cm --output d.svg").ok();
    let text = desk.text("d.svg");
    let svg = roxmltree::Document::parse(&text).unwrap();
    let root = svg.root_element();
    let pixels: f64 = root.attribute("width").unwrap().parse().unwrap();
    let units: f64 = root.attribute("viewBox").unwrap().split(' ').nth(2).unwrap().parse().unwrap();
    let points = 12.0 * pixels / units * 0.75;
    assert!(points >= 7.0, "{points}");

    let turns =
        svg.descendants().filter(|node| node.has_tag_name("text")).filter_map(|node| node.text());
    assert_eq!(turns.filter(|text| ["P1", "P2"].contains(text)).join(""), "P1P2".repeat(11));
}

#[test]
fn the_names_of_moves_do_not_collide() {
    let desk = Desk::new();
    desk.run("draw 14 --move-names --output d.svg").ok();
    let text = desk.text("d.svg");
    let svg = roxmltree::Document::parse(&text).unwrap();
    let names = svg.descendants().filter(|node| node.attribute("class") == Some("move"));
    let middles = names
        .map(|name| ["x", "y"].map(|axis| name.attribute(axis).unwrap().parse::<f64>().unwrap()))
        .collect_vec();

    // Each has two characters of 5.4 by 9.
    assert_eq!(middles.len(), 506);
    assert!(
        middles
            .iter()
            .array_combinations()
            .all(|[a, b]| (a[0] - b[0]).abs() > 10.8 || (a[1] - b[1]).abs() >= 9.0)
    );
}

#[test]
fn a_side_has_one_colour_in_every_figure() {
    const FIRST: &str = "#E4604C";
    const SECOND: &str = "#8CC3F0";
    for (command, colours) in [
        ("draw 4 --output", [true, true]),
        ("prove --output", [true, true]),
        ("map 20 --output", [true, true]),
        ("layers 9 --plot", [true, true]),
        ("solve 1..9 --plot", [true, true]),
        ("solve 3..9 --seats AB --plot", [false, true]),
        ("lengths 9 --plot", [false, false]),
    ] {
        let desk = Desk::new();
        desk.run(&format!("{command} f.svg")).ok();
        assert_eq!(
            [FIRST, SECOND].map(|colour| desk.text("f.svg").contains(colour)),
            colours,
            "{command}"
        );
    }
}

#[test]
fn only_the_reversed_fibonacci_game_has_the_golden_line() {
    for (flags, has_line) in
        [("--variant reversed", true), ("--variant reversed --game 2,1", false), ("", false)]
    {
        let desk = Desk::new();
        desk.run(&format!("solve 2..20 {flags} --plot p.svg")).ok();
        assert_eq!(desk.text("p.svg").contains("1/φ"), has_line, "{flags}");
    }
}

#[test]
fn a_latex_table_has_headings_for_print() {
    let table = Desk::new().run("positions 3 --with turns_left --format latex").ok().out;
    assert!(
        table.contains(r"$n$ & Position & Winner & $a_{1}$ & $a_{2}$ & $a_{3}$ & Turns left \\")
    );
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
fn a_drawing_of_teams_has_the_winners_that_solve_finds() {
    let desk = Desk::new();
    desk.run("draw 8 --seats AABC --move-names --output d.dot").ok();
    let dot = desk.text("d.dot");
    let fields = |prefix: &'static str| {
        let lines = dot
            .lines()
            .map(str::trim)
            .filter(move |line| line.starts_with(prefix) && line.contains("fillcolor"));
        lines.map(|line| line.split('"').collect_vec())
    };

    for node in fields("d") {
        let depth: usize = node[0][1..].split('_').next().unwrap().parse().unwrap();
        let winner =
            &rows(&format!("solve --from {} --seats {}", node[1], &"AABCAAB"[depth % 4..][..4]))[0]
                ["winner"];
        assert!(
            fields("legend").find(|entry| entry[5] == node[5]).unwrap()[1]
                .ends_with(&format!("{winner} wins"))
        );
    }
    assert!(fields("d").count() > 20 && dot.contains("[label=\"S2\"]"));
}

#[test]
fn a_map_has_each_position_in_its_cell() {
    for game in ["", "--misere --device gpu", "--variant accelerated"] {
        let desk = Desk::new();
        desk.run(&format!("map 40 {game} --axes 2,5 --fixed 3+8 --output m.svg")).ok();
        let text = desk.text("m.svg");
        let svg = roxmltree::Document::parse(&text).unwrap();
        let path = svg
            .descendants()
            .find(|node| node.has_tag_name("path") && node.attribute("fill") == Some("#8CC3F0"));
        let cells = path.unwrap().attribute("d").unwrap().split_terminator('z').flat_map(|run| {
            let [x, y, length] = run
                .split(['M', ' ', 'h', 'v'])
                .skip(1)
                .take(3)
                .map(|number| number.parse::<u64>().unwrap())
                .collect_array()
                .unwrap();
            (x..x + length).map(move |x| (x, 5 - y))
        });

        let losing = rows(&format!(
            "positions 40 {game} --where winner=2 --where a3=1 --where a5=1 --where a6=0 --where a7=0"
        ));
        assert!(!losing.is_empty());
        let wanted = numbers(&losing, "a2").into_iter().zip(numbers(&losing, "a4"));
        assert_eq!(cells.sorted().collect_vec(), wanted.sorted().collect_vec());
    }
}

#[test]
fn ticks_on_whole_numbers_all_have_labels() {
    let desk = Desk::new();
    desk.run("layers 4 --title '' --plot p.svg").ok();
    let text = desk.text("p.svg");
    let svg = roxmltree::Document::parse(&text).unwrap();
    let mut labels = svg
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .map(|node| node.text().unwrap().trim());
    assert_eq!(labels.join(" "), "positions depth 0 1 2 0 1 2 3 4 all winning losing");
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
        ("solve 3..20 --players 2..4 --title '<mine>' --size 12x8cm", "<mine>"),
        ("layers 20 --by grundy", "grundy"),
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
fn no_character_of_a_title_is_dropped() {
    let desk = Desk::new();
    for command in ["layers 9 --plot", "draw 4 --output", "map 9 --output"] {
        for ending in ["pdf", "png"] {
            desk.run(&format!("{command} f.{ending} --title 遊戲")).fails(2, "cannot draw");
            assert!(!desk.path(&format!("f.{ending}")).exists());
        }

        desk.run(&format!("{command} f.svg --title 遊戲\u{ffff}\u{fffe}")).ok();
        let text = desk.text("f.svg");
        let svg = roxmltree::Document::parse(&text).unwrap();
        let mut texts = svg.descendants().filter_map(|node| node.text());
        assert!(texts.any(|text| text.trim() == "遊戲\u{fffd}\u{fffd}"), "{command}");
    }
    desk.run("layers 9 --plot f.pdf --title 'Игра ∧ φ é'").ok();
}

#[test]
#[ignore = "needs pdflatex and dot; .ci/run installs them and runs this"]
fn latex_tikz_and_dot_compile() {
    let desk = Desk::new();
    let commands = [
        "solve 1..5",
        "solve 5 --players 3",
        "position 1^3+2^2+5",
        "lengths 30 --digits 3",
        "positions 9 --notation wedge --game black-hole:4",
        "claims --max-n 5",
        "positions 4 --game bergman",
        "devices",
        r"bench 9 --runs 1 --device cpu --external '[ {n} ] # $_%&~^\x'",
    ];

    let tables =
        commands.map(|command| desk.run(&format!("{command} --format latex")).ok().out).join("\n");
    for file in ["d.tikz", "d.tex", "d.dot"] {
        desk.run(&format!("draw 14 --notation wedge --move-names --size 16x22cm --output {file}"))
            .ok();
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
        220 + 4 + 22
    );
}

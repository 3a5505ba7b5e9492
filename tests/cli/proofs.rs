//! `prove`, and `verify` on its certificates.

use crate::support::{
    Desk, Ran, assert_columns, column, expected, numbers, parse, rows, run, source,
};
use itertools::Itertools;
use serde_json::{Value, json};
use std::fs;

#[test]
fn the_known_theorems_are_proved_with_no_more_than_they_took() {
    for known in expected("proofs") {
        let game = match &*known["game"] {
            "pell" => format!("--rules {:?}", source("games/pell.toml")),
            name => format!("--game {}", name.replace("hole-", "hole:")),
        };
        let play = if known["play"] == "misere" { "--misere" } else { "" };
        let seats = if known["seats"].is_empty() { "" } else { "--seats" };
        let command = format!("prove {game} {play} {seats} {}", known["seats"]);

        let found = rows(&command);
        let known = [known];
        assert_columns(&found, &known, "seats status winner threshold exceptions", &command);
        for name in
            ["proved_from", "depth", "positions"].iter().filter(|name| !known[0][**name].is_empty())
        {
            assert!(numbers(&found, name) <= numbers(&known, name), "{name} of {command}");
        }
    }
}

#[test]
fn eighteen_rows_settle_most_seatings_of_two_teams() {
    let sizes = (1..8).cartesian_product(1..8).filter(|(a, b)| a + b <= 8);
    let found = sizes.flat_map(|(a, b)| {
        rows(&format!("prove --seats {a}v{b} --max-depth 18 --where status=proved"))
    });
    assert!(found.filter(|row| row["seats"].starts_with('A')).count() >= 177);
}

#[test]
fn one_of_three_teams_can_be_proved_to_win() {
    let found = rows("prove --seats AAAAAABC");
    let solved = rows("solve 1..60 --seats AAAAAABC --where winner!=A");
    assert_eq!(column(&found, "winner"), ["A"]);
    assert_eq!(found[0]["exceptions"], column(&solved, "n").join(" "));
}

#[test]
fn an_open_question_says_how_far_the_search_went() {
    let desk = Desk::new();
    let ran = desk.run("prove --max-depth 5 --format csv --output p.svg --certificate p.json").ok();
    assert!(
        ran.out.ends_with("\n,open,,,,,5,14,\n") && ran.err.contains("no proof to write to p.svg")
    );
    assert!(!desk.path("p.svg").exists());
    assert!(desk.run("verify p.json").ok().out.contains("proves nothing"));
    assert_eq!(rows("prove --max-depth 6"), rows("prove --where depth=6"));
    assert_eq!(column(&rows("prove --game 4294967295,1"), "status"), ["open"]);
}

#[test]
fn verify_prints_the_rows_of_prove() {
    for flags in [
        "",
        "--game quilt --misere",
        "--players 2..4",
        "--seats 2v2",
        "--seats 1,3|2 --device gpu",
        "--from 1^(2n-3)+8",
    ] {
        let desk = Desk::new();
        let proved = desk.run(&format!("prove {flags} --certificate c --format json")).ok().out;
        assert_eq!(desk.run("verify c --format json").ok().out, proved);

        let rows: Vec<Value> = serde_json::from_str(&proved).unwrap();
        let stored: Value = serde_json::from_str(&desk.text("c")).unwrap();
        for (row, proof) in rows.iter().zip_eq(stored["proofs"].as_array().unwrap()) {
            for (key, value) in
                row.as_object().unwrap().iter().filter(|(key, _)| *key != "exceptions")
            {
                assert_eq!(&proof[key], value, "{key} of {flags}");
            }
        }
    }
}

#[test]
fn a_certificate_of_version_1_verifies_however_it_is_saved() {
    let text = fs::read_to_string(source("tests/data/certificate-v1.json")).unwrap();
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let marked = format!("\u{feff}\r\n{}", text.replace('\n', "\r\n")).into_bytes();
    for bytes in [text.into_bytes(), marked, utf16] {
        let desk = Desk::new();
        fs::write(desk.path("c"), bytes).unwrap();
        let found = parse(&desk.run("verify c --format csv").ok().out);
        assert_eq!(column(&found, "exceptions"), ["2 4", "1 2 3 4 5 6 7"]);
    }
}

#[test]
fn verify_refuses_a_certificate_that_was_changed() {
    let desk = Desk::new();
    desk.run("prove --game quilt --certificate c").ok();
    let sound: Value = serde_json::from_str(&desk.text("c")).unwrap();
    let refuses = |pointer: &str, change: &dyn Fn(&mut Value), words: &str| {
        let mut changed = sound.clone();
        change(changed.pointer_mut(pointer).unwrap());
        fs::write(desk.path("changed"), changed.to_string()).unwrap();
        assert_eq!(desk.run("verify changed").fails(1, words).out, "");
    };

    for (key, value, words) in [
        ("threshold", json!(3), "gives threshold as 3, which should be 5"),
        ("threshold", json!(6), "gives threshold as 6"),
        ("winner", json!(1), "gives winner as 1"),
        ("exceptions", json!([2]), "gives exceptions"),
        ("small_cases", json!([2, 1, 2, 1]), "gives small_cases"),
        ("proved_from", json!(5), "at n = 5"),
        ("proved_from", json!(0), "from n = 0"),
        ("proved_from", json!(u64::MAX), "no more than"),
        ("depth", json!(3), "beyond its depth"),
        ("positions", json!(3), "gives positions"),
        ("status", json!("open"), "gives status"),
        ("seats", json!("1|2|3"), "does not follow"),
        ("argument", Value::Null, "gives status"),
    ] {
        refuses(&format!("/proofs/0/{key}"), &|old| *old = value.clone(), words);
    }

    let argument = "/proofs/0/argument";
    let drop_last = |list: &mut Value| drop(list.as_array_mut().unwrap().pop());
    refuses(&format!("{argument}/named/2/moves"), &drop_last, "has the moves");
    refuses(&format!("{argument}/named"), &drop_last, "does not lead to");
    refuses(&format!("{argument}/refutations"), &drop_last, "says nothing of team");
    refuses("/proofs", &drop_last, "has no proofs");

    // The first case runs from the second supposition to the second step at one node.
    let steps = format!("{argument}/refutations/0/steps");
    let all = sound.pointer(&steps).unwrap().as_array().unwrap();
    let split = all.iter().rposition(|step| step["by"] == "supposition").unwrap();
    let node = |step: &&Value| (step["position"].to_string(), step["turn"].to_string());
    let clash = (1..).find(|&end| !all[..end].iter().map(|step| node(&step)).all_unique()).unwrap();
    assert!(0 < split && split < clash && clash < all.len());
    refuses(
        &steps,
        &|list| drop(list.as_array_mut().unwrap().drain(split..clash)),
        "does not follow",
    );
    refuses(&steps, &|list| list.as_array_mut().unwrap().truncate(clash), "never refuted");

    let with_rules = |old: &'static str, new: &'static str| {
        move |rules: &mut Value| *rules = rules.as_str().unwrap().replace(old, new).into()
    };
    refuses("/game/rules", &with_rules("'1+3->4',", ""), "has the moves");
    refuses("/game/rules", &with_rules("'1+3->4',", "'1+3->4','1^3->3',"), "has the moves");
    refuses("/game/rules", &with_rules("1+3->4", "1+3->5"), "its rules are no game");
    refuses("/game", &|game| *game = json!({"c": 1, "k": 1}), "unsound");
    refuses("/game", &|game| game["misere"] = true.into(), "gives threshold");
    refuses("", &|all| drop(all.as_object_mut().unwrap().remove("game")), "missing field \"game\"");
    refuses("/version", &|version| *version = 3.into(), "newer zeckgame");

    fs::write(desk.path("cut"), &desk.text("c")[..900]).unwrap();
    desk.run("verify cut").fails(1, "not a whole certificate");
    desk.run("verify c --sample 5%").fails(2, "checked whole");
}

#[test]
fn no_file_is_lost_to_a_proof() {
    let desk = Desk::new();
    fs::write(desk.path("mine"), "my notes").unwrap();
    desk.run("prove --certificate mine").fails(2, "is not a certificate");
    desk.run("prove --dimacs mine").fails(2, "is not a DIMACS file");
    assert_eq!(desk.text("mine"), "my notes");

    for _ in 0..2 {
        desk.run("prove --certificate c --dimacs d").ok();
    }
    let before = desk.text("c");
    desk.run("prove --certificate c --misere").fails(2, "another game");
    desk.run("prove --certificate c --players 3").fails(2, "would be lost");
    desk.run("prove --certificate c --max-depth 2").fails(2, "would be lost");
    assert_eq!(desk.text("c"), before);
    desk.run("prove --certificate c --dimacs mine --misere --force").ok();
    assert!(desk.text("c") != before && desk.text("mine").contains("p cnf"));
}

#[test]
fn the_explanation_cites_only_steps_that_stand() {
    for flags in ["--game quilt", "--players 3", "--seats AAABB"] {
        let text = run(&format!("prove {flags} --explain")).ok().out;
        let steps = text.lines().filter_map(|line| {
            let (number, sentence) = line.trim().split_once(". ")?;
            Some((number.parse::<usize>().ok()?, sentence))
        });

        let mut standing = Vec::new();
        let mut count = 0;
        for (number, sentence) in steps {
            count += 1;
            assert_eq!(number, count);
            let cited = sentence
                .split(['(', ')'])
                .filter_map(|part| part.parse::<usize>().ok())
                .collect_vec();
            assert!(cited.iter().all(|step| standing.contains(step)), "{sentence}");
            assert_eq!(cited.is_empty(), sentence.starts_with("Suppose"), "{sentence}");
            if sentence.ends_with("is impossible.") {
                standing.retain(|&step| step < cited[0]);
            }
            standing.push(number);
        }
        assert!(count > 15 && text.contains("\nCase 2.") && text.contains("At 1^(n−2)+2 with"));
    }

    let in_a_column = rows("prove --explain --notation wedge");
    assert!(in_a_column[0]["explanation"].contains("At 1^(n−2)∧2 with"));
}

#[test]
fn a_proof_states_what_it_rests_on() {
    let words = |flags: &str| run(&format!("prove {flags} --explain")).ok().out;
    for (flags, sentence) in [
        ("", "whoever moves last wins. Every game ends"),
        ("--misere", "whoever moves last loses"),
        ("--game quilt", "C1 is the only move from (8), as L1 is a last resort"),
        ("--game quilt", "but C1 fails by (5), so only M2 is left"),
        ("--seats AAAABB", "there team B has 1 and 2, and here team A has 1, 2, 3 and 4"),
        ("--from 1^n+8", "For every n ≥ 6, Player 2 wins in the Fibonacci game from 1^n+8."),
        ("--seats AAABBBAA --lean long.lean", "The file long.lean has them all"),
    ] {
        assert!(words(flags).contains(sentence), "{flags}");
    }

    let seatings = words("--seats 4v2");
    assert_eq!(seatings.matches("Theorem.").count(), 1);
    assert!(seatings.contains(
        "For every n ≥ 13, team A wins in the Fibonacci game, with any seating of 4 against 2"
    ));

    let quilt = words("--game quilt");
    let (rules, steps) = quilt.split_once("   1. ").unwrap();
    let mut listed = rules.split(' ').tuple_windows().filter(|(_, next)| next.starts_with('('));
    assert_eq!(listed.find(|(name, _)| !steps.contains(name)), None);
}

#[test]
fn a_figure_has_each_position_once_and_the_depth_of_its_row() {
    for flags in ["--game quilt", "--game 2,2", "--seats AAAABB", "--players 3"] {
        let desk = Desk::new();
        let found = parse(&desk.run(&format!("prove {flags} -o p.dot --format csv")).ok().out);
        let dot = desk.text("p.dot");
        let starting = |name: &'static str| {
            dot.lines().map(str::trim).filter(move |line| line.starts_with(name))
        };

        let (edges, nodes): (Vec<_>, Vec<_>) = starting("d")
            .filter(|line| !line.starts_with("digraph"))
            .partition(|it| it.contains("->"));
        assert!(edges.iter().all(|edge| edge.contains("label=")), "{flags}");
        assert_eq!([nodes.len() as u64], numbers(&found, "positions")[..], "{flags}");
        let depths =
            starting("turn").filter_map(|line| line.split('"').nth(1)?.parse::<u64>().ok());
        assert_eq!(depths.max(), Some(numbers(&found, "depth")[0]), "{flags}");
    }
}

#[test]
#[ignore = "needs pdflatex; .ci/run installs it and runs this"]
fn proofs_fit_the_lines_of_an_article() {
    let desk = Desk::new();
    let mut body = String::new();
    for flags in ["--game quilt", "--game 4,3", "--seats 4v2", "--seats 3v3", "--players 3"] {
        for explain in ["", "--explain"] {
            body += &desk.run(&format!("prove {flags} {explain} --format latex")).ok().out;
            body += "\n";
        }
    }
    assert!([r"\begin{theorem}", r"\begin{proof}", r"\ref{"].iter().all(|it| body.contains(it)));

    for packages in ["booktabs", "booktabs,amsthm"] {
        let document = format!(
            r"\documentclass{{article}}\usepackage{{{packages}}}\begin{{document}}{body}\end{{document}}"
        );
        fs::write(desk.path("paper.tex"), document).unwrap();
        let compile = || Ran::of(&mut desk.tool("pdflatex", "-halt-on-error paper.tex")).ok().out;
        compile();
        let log = compile();
        assert!(!log.contains("Overfull") && !log.contains("LaTeX Warning"), "{log}");
    }
}

#[test]
fn the_quilts_proof_fits_a_page() {
    let desk = Desk::new();
    desk.run("prove --game quilt --output q.svg --size 12x16cm").ok();
    let text = desk.text("q.svg");
    let svg = roxmltree::Document::parse(&text).unwrap();
    let number = |text: &str| text.parse::<f64>().unwrap();
    let root = |name| svg.root_element().attribute(name).unwrap();

    // A pixel is three quarters of a point.
    let points = 0.75 * number(root("width")) / number(root("viewBox").split(' ').nth(2).unwrap());
    assert!(points * number(root("font-size")) > 8.0);
}

#[test]
fn the_first_rows_are_those_of_a_large_n() {
    let desk = Desk::new();
    let shape = |command: &str| {
        desk.run(&format!("draw {command} --game quilt --depth 6 --move-names --output d.dot"))
            .ok();
        let dot = desk.text("d.dot");
        let lines =
            dot.lines().map(str::trim).filter(|line| line.starts_with('d') && line.contains('_'));
        let tidy = |line: &str| {
            line.split(", style").next().unwrap().replace(" [color=black, penwidth=3]", "")
        };
        lines.map(tidy).sorted().join("\n")
    };

    let mut general = shape("n").replace("1^n", "1^40");
    assert!(general.contains("1^(n−4)+2^2") && desk.text("d.dot").contains("every n ≥ 12"));
    for spent in 1..=12 {
        general = general.replace(&format!("(n−{spent})"), &(40 - spent).to_string());
    }
    assert_eq!(general, shape("40"));
}

#[test]
#[ignore = "needs cadical; .ci/run installs it and runs this"]
fn cadical_confirms_the_constraints() {
    const SATISFIABLE: Option<i32> = Some(10);
    const UNSATISFIABLE: Option<i32> = Some(20);
    for flags in ["--game quilt", "--players 4", "--seats AAABB", "--game 2,1 --misere"] {
        let desk = Desk::new();
        desk.run(&format!("prove {flags} --dimacs p.cnf")).ok();
        assert_eq!(Ran::of(&mut desk.tool("cadical", "--strict p.cnf")).code, UNSATISFIABLE);

        // Only the supposition is to blame.
        let text = desk.text("p.cnf");
        let laws = text.trim_end().rsplit_once('\n').unwrap().0;
        fs::write(desk.path("laws.cnf"), format!("{laws}\n1 -1 0\n")).unwrap();
        assert_eq!(Ran::of(&mut desk.tool("cadical", "laws.cnf")).code, SATISFIABLE);
    }
}

#[test]
#[ignore = "needs pdflatex and dot; .ci/run installs them and runs this"]
fn a_proof_goes_into_a_paper_with_its_nodes_named() {
    let desk = Desk::new();
    let rules = fs::read_to_string(source("games/quilt.toml")).unwrap();
    fs::write(desk.path("r.toml"), rules.replace("Fibonacci quilt", "50% $_{<&>")).unwrap();
    let words = desk.run("prove --rules r.toml --explain --format latex --output p.tikz").ok().out;
    desk.run("prove --rules r.toml --output p.dot --move-names").ok();
    desk.run("draw n --depth 3 --notation wedge --output n.tikz").ok();

    let note = r"\draw[->] (step7.east) -- (d0_0); \end{tikzpicture}";
    let picture = desk.text("p.tikz").replace(r"\end{tikzpicture}", note);
    let document = format!(
        "\\documentclass{{article}}\\usepackage{{booktabs,tikz}}\\begin{{document}}\n{words}\n{picture}\n\\input{{n.tikz}}\\end{{document}}"
    );
    fs::write(desk.path("paper.tex"), document).unwrap();
    let ran = Ran::of(&mut desk.tool("pdflatex", "-halt-on-error paper.tex"));
    assert_eq!(ran.code, Some(0), "{}", ran.out);
    assert_eq!(Ran::of(&mut desk.tool("dot", "-Tsvg p.dot")).ok().err, "");
}

#[test]
fn the_atlas_is_what_its_certificates_prove() {
    let atlas = parse(&fs::read_to_string(source("results/atlas.csv")).unwrap());
    let columns = "seats status winner threshold exceptions proved_from depth positions up_to";
    let mut names = Vec::new();
    for listed in atlas.chunk_by(|one, next| one["certificate"] == next["certificate"]) {
        let name = &listed[0]["certificate"];
        let verified = rows(&format!("verify {:?}", source(&format!("results/atlas/{name}"))));
        assert_columns(&verified, listed, columns, name);
        names.push(name.clone());
    }

    assert!(atlas.iter().all(|row| row["up_to"].is_empty()));
    let teams = atlas.iter().filter(|row| row["certificate"].starts_with("seats"));
    let from_a = |seats: &str| seats.chars().map(|team| seats.starts_with(team)).collect_vec();
    let statuses = teams.unique_by(|row| from_a(&row["seats"])).counts_by(|row| &*row["status"]);
    assert_eq!((statuses["proved"], statuses["open"]), (188, 247 - 188));

    let files = fs::read_dir(source("results/atlas")).unwrap();
    let files = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    assert_eq!(files.sorted().collect_vec(), names.into_iter().sorted().collect_vec());
}

//! `layers --counts-only`, and the summaries and shapes of layers.

use crate::support::{Desk, Record, assert_columns, column, expected, parse, rows, run};
use itertools::Itertools;
use serde_json::Value;

fn figure(row: &Record, name: &str) -> f64 {
    row[name].parse().unwrap()
}

#[test]
fn the_counts_are_those_of_another_program() {
    let ns = "100,1000,2000,5000";
    for by in ["depth", "pieces"] {
        let is_asked = |row: &Record| row["by"] == by && ns.split(',').contains(&&*row["n"]);
        let layers = rows(&format!("layers {ns} --by {by} --counts-only"));
        let known = expected("counts").into_iter().filter(is_asked).collect_vec();
        let find = |known: &Record| {
            layers.iter().find(|row| row["n"] == known["n"] && row[by] == known["index"]).cloned()
        };
        assert!(known.len() >= 13 && layers.iter().all(|row| row["losing"].is_empty()));
        let found = known.iter().filter_map(find).collect_vec();
        assert_columns(&found, &known, "n states edges terminal", by);

        let summaries = rows(&format!("layers {ns} --by {by} --counts-only --summary"));
        let known = expected("counts-summary").into_iter().filter(is_asked).collect_vec();
        assert_columns(&summaries, &known, "n positions widest", by);
        for (found, known) in summaries.iter().zip(&known) {
            let count = layers.iter().filter(|row| row["n"] == known["n"]).count();
            assert_eq!(count.to_string(), known["layers"]);
            assert!((figure(found, "mean") - figure(known, "mean")).abs() < 1e-6);
            assert!((figure(found, "variance") - figure(known, "variance")).abs() < 1e-4);
        }
    }
}

#[test]
fn no_format_rounds_a_count() {
    const POSITIONS: &str = "15629640086512750146";
    let job = "layers 5000 --by pieces --counts-only --summary";
    for flags in ["table", "csv --digits 3", "latex", "markdown", "bfile --column positions"] {
        assert!(run(&format!("{job} --format {flags}")).ok().out.contains(POSITIONS), "{flags}");
    }
    let found: Value = serde_json::from_str(&run(&format!("{job} --format json")).out).unwrap();
    assert!(found[0]["positions"] == POSITIONS && found[0]["losing_share"].is_null());

    let edges = &rows(job)[0]["edges"];
    assert!(edges.parse::<u64>().is_err());
    assert_eq!(rows(&format!("{job} --where edges={edges}")).len(), 1);
    assert_eq!(rows(&format!("{job} --where 'edges>{edges}'")).len(), 0);
}

#[test]
fn a_summary_tells_distinct_positions_from_sums_over_layers() {
    // The layers of n = 4 have 1, 1, 2 and 1 positions, and 1+3 is in two of them.
    let found = &rows("layers 4 --summary")[0];
    assert_eq!([&found["states"], &found["positions"]], ["5", "4"]);
    let wanted = [1.6, 1.04, -0.288 / 1.04f64.powf(1.5), 2.1152 / 1.0816, 0.6];
    for (name, wanted) in
        ["mean", "variance", "skewness", "kurtosis", "losing_share"].iter().zip(wanted)
    {
        assert!((figure(found, name) - wanted).abs() < 1e-12, "{name}: {found:?}");
    }

    for job in ["9 --game quilt", "--from 2^3+5", "9 --game bergman"] {
        let summary = rows(&format!("layers {job} --summary"));
        assert_eq!(column(&summary, "positions"), column(&rows(&format!("solve {job}")), "states"));
    }
    let latex = run("layers 4 --summary --format latex").ok().out;
    assert!(
        latex.contains("$n$ & Positions over all layers") && latex.contains("Distinct positions")
    );
}

#[test]
fn a_plot_of_several_n_has_each_shape_and_the_normal_curve() {
    let desk = Desk::new();
    for flags in ["", "--counts-only"] {
        let ran = desk.run(&format!("layers 1,40,80 --summary --plot p.svg --format csv {flags}"));
        assert_eq!(parse(&ran.ok().out).len(), 3);
        let svg = desk.text("p.svg");
        assert!(["n = 40", "n = 80", "normal", "\n-2\n"].iter().all(|words| svg.contains(words)));
    }
    desk.run("layers 40 --counts-only --plot p.svg").ok();
    assert!(desk.text("p.svg").contains("positions") && !desk.text("p.svg").contains("losing"));
}

#[test]
fn a_refusal_names_counts_only_just_where_that_would_run() {
    run("layers 5000 --memory 300M").fails(2, "--scratch. With --counts-only");
    for job in ["5000 --memory 9M", "5000 --by grundy", "5000 --game 1,2", "900 --game quilt"] {
        assert!(
            !run(&format!("layers {job}")).fails(2, "error").err.contains("counts-only"),
            "{job}"
        );
    }

    for (job, words) in [
        ("5000 --memory 20M", "takes about"),
        ("1000000 --memory 4000G", "2^128"),
        ("1000000000000000000", "error"),
        ("9 --by grundy", "is a label"),
        ("9 --device gpu", "on the CPU"),
        ("200 --game ordered --by pieces", "2^128"),
        ("9 --record r", "cannot be used with"),
    ] {
        assert!(
            run(&format!("layers {job} --counts-only")).fails(2, words).out.is_empty(),
            "{job}"
        );
    }
    let on_gpu = rows("layers 30 --counts-only --engine frontier --device gpu");
    assert_eq!(on_gpu, rows("layers 30 --counts-only"));
}

//! Starts that depend on n.

use crate::support::{Desk, numbers, rows, run};

#[test]
fn each_member_is_its_own_start() {
    for command in [
        "solve",
        "solve --seats AAB",
        "solve --list losing",
        "layers",
        "layers --summary",
        "lengths",
        "lengths --summary",
        "lengths --extremes",
        "simulate --games 20",
        "simulate --games 20 --moves",
        "strategy --player 1 --strategy greedy",
    ] {
        let mut wanted = Vec::new();
        for n in [4, 1, 2] {
            for mut row in rows(&format!("{command} --from 1^{}+2^{}+3", 2 * n + 1, 4 - n)) {
                let total = row.insert("n".into(), n.to_string()).unwrap();
                row.insert("total".into(), total);
                wanted.push(row);
            }
        }
        assert_eq!(
            rows(&format!("{command} 4,1..2 --from '1^(2n+1)+2^(4-n)+3'")),
            wanted,
            "{command}"
        );
    }
}

#[test]
fn a_family_may_be_written_in_any_notation() {
    let plain = run("solve 1..5 --from 1^n+2^3 --format csv").ok().out;
    assert!(plain.starts_with("n,winner,states,edges,losing,fingerprint,total\n1,"));
    for start in ["counts(n, 3)", "F_1^{n} ∧ 2³", "1^(2*n − n) + 2^3", "(1)**n + 3F2"] {
        assert_eq!(run(&format!("solve 1..5 --from '{start}' --format csv")).ok().out, plain);
    }
    assert_eq!(numbers(&rows("solve 1..3 --from 1^n+2^(n-1) --where total=4"), "n"), [2]);
}

#[test]
fn a_checkpoint_knows_its_family() {
    let desk = Desk::new();
    let solve = |flags: &str| desk.run(&format!("solve 1..5 --checkpoint saves {flags}"));
    let first = solve("--from 1^n+2").ok().out;
    assert_eq!(solve("--from 1^n+2").fails(0, "taking 5 finished results").out, first);
    solve("--from 1^n+3").fails(2, "another job");
    solve("").fails(2, "another job");
}

#[test]
fn a_fault_in_any_member_comes_before_the_first_row() {
    for (job, words) in [
        ("1..9 --from '1+2^(5-n)'", "at n = 6: cannot read the position: this comes to -1"),
        ("1..9 --from '1^(n-1)'", "at least one piece"),
        ("1..9 --from '1^(n*n)'", "expected )"),
        ("--from 1^n", "beside a list of n"),
        ("1..1000000000 --from 1^n+2", "up to 100000 starts"),
    ] {
        assert!(run(&format!("solve {job}")).fails(2, words).out.is_empty());
    }
}

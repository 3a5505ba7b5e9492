//! Saved tables: writing, verifying and looking up.

use crate::support::{Desk, column, parse, rows, source};
use std::fs;

const HEADER: usize = 4096;
const BLOCK: usize = 16384;

#[test]
fn a_table_does_not_depend_on_how_it_was_made() {
    for game in [
        "1",
        "4",
        "130",
        "110 --variant reversed",
        "700 --game 2,2",
        "60000 --game 33,1 --variant reversed",
    ] {
        let desk = Desk::new();
        let solved = parse(&desk.run(&format!("solve {game} --save cpu --format csv")).ok().out);
        desk.run(&format!("solve {game} --save gpu --device gpu")).ok();
        let [cpu, gpu] = ["cpu", "gpu"].map(|name| fs::read(desk.path(name)).unwrap());
        assert!(cpu == gpu, "{game}");
        let verified = parse(&desk.run("verify gpu --format csv").ok().out);
        assert_eq!(
            [&verified[0]["checked"], &verified[0]["fingerprint"]],
            [&solved[0]["states"], &solved[0]["fingerprint"]]
        );
    }
}

#[test]
fn a_spilled_run_writes_a_sound_table_and_a_sample_checks_part_of_it() {
    let desk = Desk::new();
    desk.run("solve 200 --save t --memory 700K --threads 2 --scratch spill").fails(0, "read back");
    desk.run("verify t").ok();
    let checked: u64 = parse(&desk.run("verify t --sample 10% --seed 1 --format csv").ok().out)[0]
        ["checked"]
        .parse()
        .unwrap();
    assert!((400_000..650_000).contains(&checked), "{checked} of 5192004");
    assert_eq!(fs::read_dir(desk.path("spill")).unwrap().count(), 0);
}

#[test]
fn one_flipped_label_is_named() {
    let desk = Desk::new();
    desk.run("solve 40 --save t").ok();
    let mut bytes = fs::read(desk.path("t")).unwrap();
    let sums = bytes.len() - 4;
    assert!(sums - HEADER < BLOCK);
    // The first slab has no large term. Its first row has 13 threes, and its top bit no two.
    bytes[HEADER + 3] ^= 0x80;
    fs::write(desk.path("t"), &bytes).unwrap();
    desk.run("verify t").fails(1, "checksum of block 0");
    desk.run("position 1+3^13 --table t").fails(1, "checksum of block 0");

    let repaired = crc32fast::hash(&bytes[HEADER..sums]);
    bytes[sums..].copy_from_slice(&repaired.to_le_bytes());
    fs::write(desk.path("t"), &bytes).unwrap();
    desk.run("verify t").fails(1, "t: 1+3^13 is labelled");
}

#[test]
fn printed_rows_are_no_table_of_labels() {
    let desk = Desk::new();
    fs::write(desk.path("rows.csv"), desk.run("solve 3..9 --format csv").ok().out).unwrap();
    desk.run("verify rows.csv").fails(1, "not a whole table of labels, such as --save writes");
}

#[test]
fn a_table_of_format_1_still_answers() {
    let desk = Desk::new();
    let table = source("tests/data/table-v1.bin").display().to_string();
    desk.run(&format!("verify '{table}'")).ok();
    for position in ["1^40", "1^3+2^2+5^4+13", "1+5+34"] {
        let looked_up = rows(&format!("position {position} --table '{table}'"));
        let solved = rows(&format!("position {position}"));
        for name in ["winner", "move", "result", "result_winner"] {
            assert_eq!(column(&looked_up, name), column(&solved, name));
        }
        assert_eq!(looked_up[0]["grundy"], "");
    }

    desk.run(&format!("position 1^41 --table '{table}'")).fails(2, "total 40, not 41");
    desk.run(&format!("position 1^40 --table '{table}' --game 1,2")).fails(2, "standard Fibonacci");
    desk.run("verify nothing").fails(1, "nothing");
}

#[test]
fn a_table_of_format_2_still_answers() {
    let table = source("tests/data/table-v2.bin").display().to_string();
    let game = format!("--rules '{}' --misere", source("games/pell.toml").display());
    let verified = rows(&format!("verify '{table}'"));
    assert_eq!(verified[0]["fingerprint"], rows(&format!("solve 60 {game}"))[0]["fingerprint"]);
    assert_eq!(
        rows(&format!("positions 60 --table '{table}'")),
        rows(&format!("positions 60 {game}"))
    );
}

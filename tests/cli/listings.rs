//! `positions -` reads lists as editors and spreadsheets save them.

use crate::support::{Desk, Ran, column, parse, run};

fn read(input: impl AsRef<[u8]>) -> Ran {
    Desk::new().run_with_input("positions - --format csv", input)
}

#[test]
fn every_way_to_save_a_list_gives_the_same_positions() {
    let utf16 = "\u{feff}1^3+2\r\n2^2+5\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        "1^3+2\r2^2+5\r",
        "1^3+2\u{2028}2^2+5",
        "Position\n1^3+2\n2^2+5\n",
        "\"POSITION\",,\n\"1^3+2\",,\n\"5,2,2\",,\n,,\n",
        "  1^3+2\t\t\n\u{a0}2^2+5;;\n",
        "2,1,1,1\n5,2,2\n",
        "counts(3,1)\n\"counts(0,2,0,1)\"\n",
        "n,position\n#N/A,1^3+2\n  \n# a remark\n9,2^2+5\n",
        "winner,Position\n1,1^3+2\n2,\"5,2,2\"\n",
        "2\t1\t1\t1\n5 2 2\n",
    ];
    for input in texts.map(Vec::from).into_iter().chain([utf16]) {
        assert_eq!(column(&parse(&read(input).ok().out), "position"), ["1^3+2", "2^2+5"]);
    }
}

#[test]
fn a_second_column_is_not_taken_for_pieces() {
    for line in ["1^3+2\t2", "1^3+2,2", "1^3+2, 1", "1^3+2;2", "\"5,2\",2", "5,1^3+2", "1^9\t2"] {
        let refusal = read(format!("1+2\n{line}\n")).fails(2, "line 2: ");
        assert!(refusal.fails(2, "column").out.is_empty());
    }
    read("position,winner\n3,2\n5,2,2\n")
        .fails(2, "line 3: it does not have a cell for each column");
    read("1+2\nposition,winner\n3,2\n").fails(2, "line 2: it has more than one column");
}

#[test]
fn the_programs_own_table_is_read_back() {
    let table = run("positions 9 --format csv").ok().out;
    let with_a_remark = format!("# n = 9\r\n{},,,,,,,\r\n", table.replace('\n', "\r\n"));
    for input in [table.clone(), table.replace(',', ";"), table.replace(',', "\t"), with_a_remark] {
        assert_eq!(read(input).ok().out, table);
    }
}

#[test]
fn bytes_that_are_not_text_are_refused_with_their_line() {
    read(b"1+2\r# caf\xe9\r3").fails(2, "line 2 is not UTF-8");
    read(b"1+2\n3\n1\xb2+3\n").fails(2, "line 3 is not UTF-8");
}

#[test]
fn a_list_has_limits() {
    read("1+".repeat(600_000) + "1").fails(2, "line 1: it passes the limit of 1");
    let long = "1+2\n".repeat(100_000);
    Desk::new().run_with_input("positions - --memory 1M", long).fails(2, "outgrew the memory");

    #[cfg(unix)]
    Ran::of(Desk::new().command("positions -").stdin(std::fs::File::open("/dev/zero").unwrap()))
        .fails(2, "standard input passes the limit of 256");
}

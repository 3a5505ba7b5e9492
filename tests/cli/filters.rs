//! `--where` compares by what a column holds.

use crate::support::{column, rows, run};

#[test]
fn a_value_is_read_as_its_column_would_hold_it() {
    for (command, test, name, kept) in [
        ("lengths 4", "probability=0.5", "length", "2 3"),
        ("lengths 4", "probability=5e-1", "length", "2 3"),
        ("lengths 4", "probability!=.50", "length", ""),
        ("lengths 5", "probability>0.4", "length", "4"),
        ("solve 1..6", "n=2..4", "n", "2 3 4"),
        ("solve 1..6", "n!=2-4", "n", "1 5 6"),
        ("solve 1..6", "n=05", "n", "5"),
        ("solve 1..6", "N = 6,2", "n", "2 6"),
        ("solve 1..6", "winner=1.0", "n", "2"),
        ("solve 2..4 --seats AB", "winner=a", "n", "2"),
        ("solve 4..5 --players 3", "winner=None", "n", "5"),
        ("solve 6 --seats 2v1", "seats=1,3|2", "seats", "ABA"),
        ("positions 4", "position=3+1", "position", "1+3"),
        ("positions 4", "position={F_2}^2", "position", "2^2"),
        ("positions 4 --notation wedge", "position=1,1,2", "a2", "1"),
        ("position 1^2+2", "move=c2", "result", "1+3"),
        ("position 1^2+2", "equation=2 + 1 = 3", "move", "C2"),
        ("position 1^2+2", "outcome=WINS", "move", "C2"),
        ("strategy 2..4 --player 2 --strategy C1", "status=FAILS", "n", "2 4"),
    ] {
        let found = rows(&format!("{command} --where '{test}'"));
        assert_eq!(column(&found, name).join(" "), kept, "{command} --where {test}");
    }
}

#[test]
fn a_value_that_the_column_never_holds_is_refused() {
    for (command, test, why) in [
        ("solve 9", "winner=3", "1 or 2"),
        ("solve 9", "winner=a", "1 or 2"),
        ("solve 9", "n=2.5", "whole numbers"),
        ("solve 9", "n=-1", "whole numbers"),
        ("solve 9", "n=nine", "never holds nine"),
        ("solve 9", "states=1,200", "a list or one number"),
        ("solve 9", "fingerprint=abc", "16 hexadecimal digits"),
        ("solve 9 --seats AB", "winner=C", "never holds C"),
        ("lengths 9", "probability=50", "from 0 to 1"),
        ("lengths 9", "probability=nan", "it holds numbers"),
        ("positions 9", "position=4+5", "between 3 and 5"),
        ("position 1^3", "move=S1", "no move S1"),
        ("strategy 9 --player 2 --strategy C1", "status=failed", "never holds failed"),
    ] {
        assert!(run(&format!("{command} --where '{test}'")).fails(2, why).out.is_empty());
    }
}

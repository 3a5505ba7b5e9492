//! Looks positions up in a table from `zeckgame solve 40 --save n40.table`:
//! `cargo run --example query_table -- n40.table '1^40' '1^3+2^2+5^4+13'`.

use zeckgame::{Error, Labels, Position, Result};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or(Error::Input("name a table, and some positions".into()))?;
    let labels = Labels::open(path)?;
    for typed in arguments {
        let position = Position::parse(labels.problem().game(), &typed)?;
        println!("From {position}, Player {} wins.", labels.winner(&position)?.number());
    }
    Ok(())
}

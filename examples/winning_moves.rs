//! Lists the winning moves of a position: `cargo run --example winning_moves -- '1^9+2^3+5'`.

use zeckgame::{Game, Options, Position, Problem, Result, Solver, Variant};

fn main() -> Result<()> {
    let typed = std::env::args().nth(1).unwrap_or("1^9+2^3+5".into());
    let position = Position::parse(Game::FIBONACCI, &typed)?;
    let problem = Problem::starting_at(&position, Variant::Standard);
    let moves = Solver::new(Options::default())?.labels(&problem)?.winning_moves(&position)?;
    if moves.is_empty() {
        println!("The player to move at {position} loses.");
    }
    for one in moves {
        println!("{one} ({}) wins, and leaves {}", one.equation(), position.play(&one)?);
    }
    Ok(())
}

//! Shows the progress of a solve, and cancels it once it is half done.

use std::ops::ControlFlow;
use zeckgame::{Error, Event, Game, Options, Problem, Result, Solver, Variant};

fn main() -> Result<()> {
    let solver = Solver::new(Options::default())?.with_callback(|event| {
        let Event::Progress(progress) = event else { return ControlFlow::Continue(()) };
        let share = progress.problem.map_or(0.0, |share| share.done);
        eprint!("\r{:.0} %", 100.0 * share);
        if share < 0.5 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    match solver.solve(&Problem::new(Game::FIBONACCI, Variant::Standard, 600)?) {
        Ok(solution) => println!("\nPlayer {} wins", solution.winner.number()),
        Err(Error::Interrupted) => println!("\ncancelled"),
        Err(error) => return Err(error),
    }
    Ok(())
}

//! Uses every item of the first release, with every trait that it had. This file may grow, but what
//! it says must go on compiling.

use clap::ValueEnum;
use serde::{Serialize, de::DeserializeOwned};
use std::{
    fmt::{Debug, Display},
    hash::Hash,
    io,
    panic::{RefUnwindSafe, UnwindSafe},
    path::PathBuf,
    process::ExitCode,
    str::FromStr,
};
use zeckgame::{
    BigUint, Bytes, Device, Engine, Error, Fingerprint, Game, Layer, Length, Options, Player,
    Position, Probability, Problem, Result, Seating, Solution, Solver, Variant,
};

macro_rules! have {
    ($([$($type:ty),*]: [$($bounds:tt)*];)*) => {$(const _: () = {
        const fn has<T: $($bounds)*>() {}
        $(has::<$type>();)*
    };)*};
}

have! {
    [Bytes, Device, Engine, Fingerprint, Game, Layer, Length, Options, Player, Position, Probability,
        Problem, Seating, Solution, Variant]:
        [Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static];
    [Solver, Error]: [Send + Sync + Unpin + 'static];
    [Error]: [std::error::Error];
    [Bytes, Device, Engine, Fingerprint, Game, Layer, Player, Solution, Variant]: [Copy + Eq];
    [Position, Seating]: [Eq];
    [Length]: [PartialEq];
    [Probability]: [Copy + PartialEq];
    [Bytes]: [Ord];
    [Game, Position]: [Hash];
    [Bytes, Device, Engine, Fingerprint, Layer, Options, Variant]: [Default];
    [Bytes, Engine, Fingerprint, Game, Position, Probability, Problem, Seating, Variant]: [Display];
    [Bytes, Game, Seating]: [FromStr<Err = Error>];
    [Fingerprint, Player, Solution, Variant]: [Serialize + DeserializeOwned];
    [Device, Engine, Variant]: [ValueEnum];
}

#[test]
fn the_released_items_work() -> Result<()> {
    let _: fn() -> ExitCode = zeckgame::main;
    let mut options = Options::default();
    (options.engine, options.device, options.threads) = (Engine::Dense, Device::Cpu, Some(1usize));
    (options.adapter, options.scratch) = (None::<String>, None::<PathBuf>);
    (options.memory, options.gpu_memory) = (Some(Bytes(1u64 << 30)), None::<Bytes>);
    let engines = [Engine::Auto, Engine::Dense, Engine::Frontier, Engine::Reference];
    assert_eq!(engines.map(|engine| engine as u8), [0, 1, 2, 3]);
    assert_eq!([Device::Auto, Device::Cpu, Device::Gpu].map(|device| device as u8), [0, 1, 2]);
    let variants = [Variant::Standard, Variant::Reversed, Variant::Accelerated];
    assert_eq!(variants.map(|variant| variant as u8), [0, 1, 2]);

    const GAMES: [Game; 2] = [Game::FIBONACCI, Game::TRIBONACCI];
    assert!(matches!(Game::new(1u32, 2u32)?, Game::TRIBONACCI));
    assert_eq!(GAMES.map(|game| [game.c(), game.k()]), [[1u32, 1], [1, 2]]);
    assert_eq!(GAMES[0].terms().nth(4), Some(8u64));
    let start = Position::parse(GAMES[0], "1^4")?;
    assert_eq!((start.game(), start.counts(), start.total()), (GAMES[0], &[4u64][..], 4u64));
    let problem = Problem::new(GAMES[0], Variant::Standard, 4u64)?;
    assert_eq!((problem.n(), problem.start()), (4, start.clone()));

    let solver = Solver::new(options)?;
    let solution = solver.solve(&Problem::starting_at(&start, Variant::Standard))?;
    let Solution { n, winner, states, edges, losing, fingerprint: Fingerprint(digest), .. } =
        solution;
    assert_eq!([n, winner.number(), states, edges, losing], [4u64, 2, 4, 4, 2]);
    assert!(match winner {
        Player::One => false,
        Player::Two => digest > 0u64,
    });
    assert_eq!(
        serde_json::to_string(&solution).unwrap(),
        format!(
            r#"{{"n":4,"winner":"Two","states":4,"edges":4,"losing":2,"fingerprint":{digest}}}"#
        )
    );
    let seatings: Vec<Seating> =
        [vec![Seating::players(2usize)?], Seating::all_with_sizes(&[1usize, 1])?].concat();
    let teams: Vec<Option<String>> = solver.teams(&problem, &seatings)?;
    assert_eq!(teams, ["2", "B", "A"].map(|team| Some(team.into())));
    let Layer { index, states, edges, losing, terminal, .. } = solver.layers(&problem)?[2];
    assert_eq!([index, states, edges, losing, terminal], [2u64, 2, 1, 1, 1]);
    assert_eq!(solver.layers_by_pieces(&problem)?[0].states, 2);

    let lengths: Vec<Length> = Solver::new(Options::default())?.lengths(&problem)?;
    let Length { length, games, probability, .. } = lengths[0].clone();
    assert_eq!((length, games, probability.to_f64()), (2u64, BigUint::from(1u8), 0.5f64));
    Ok(())
}

#[test]
fn the_released_errors_can_be_made() {
    let kinds = [Error::Input, Error::TooLarge, Error::NoAdapter, Error::Gpu, Error::Check];
    assert!(kinds.iter().all(|kind| kind(String::from("why")).to_string().ends_with("why")));
    let unread: Result<(), Error> =
        Err(Error::Io { path: PathBuf::from("a"), source: io::Error::other("b") });
    assert_eq!(unread.map_err(|error| error.to_string()), Err("a: b".into()));
    assert_eq!(Error::Interrupted.to_string(), "interrupted");
}

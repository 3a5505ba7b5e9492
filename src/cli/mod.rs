//! The command line: one small file for each command, around a shared [`Session`].

mod args;
mod bench;
mod claims;
mod console;
mod devices;
mod draw;
mod estimate;
mod flags;
mod layers;
mod lengths;
mod listing;
mod map;
mod play;
mod position;
mod positions;
mod printer;
mod profile;
mod prove;
mod rules;
mod score;
mod selftest;
mod session;
mod signals;
mod simulate;
mod solve;
mod strategy;
mod table;
mod verify;

use crate::{
    Error, Ranks, Result,
    error::{At, bail},
    hardware,
};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use flags::with_flags;
use session::Session;
use std::{ffi::OsString, io, panic, path::PathBuf, process::ExitCode, thread, time::Duration};

/// Solves the Zeckendorf game exhaustively, on the GPU or on every CPU core
#[derive(Parser)]
#[command(
    name = "zeckgame",
    version,
    max_term_width = 100,
    after_help = "Examples:
  zeckgame solve 600
  zeckgame solve 2..250 --variant reversed --format csv
  zeckgame prove --game quilt --explain
  zeckgame position '1^3+2^2+5'
  zeckgame help solve"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

impl Cli {
    /// Named values may be in any letter case.
    fn read(words: impl IntoIterator<Item = OsString>) -> Result<Self, clap::Error> {
        let in_any_case = |arg: clap::Arg| {
            let takes_values = arg.get_action().takes_values();
            arg.ignore_case(takes_values)
        };
        let mut command = Self::command().mut_subcommands(|command| command.mut_args(in_any_case));
        let matches = command.try_get_matches_from_mut(words)?;
        Self::from_arg_matches(&matches).map_err(|error| error.format(&mut command))
    }
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Solve),
    Prove(prove::Prove),
    Estimate(estimate::EstimateArgs),
    Layers(layers::Layers),
    Lengths(lengths::Lengths),
    Simulate(simulate::Simulate),
    Position(position::Examine),
    Positions(positions::Positions),
    Strategy(strategy::CheckStrategy),
    Map(map::MapArgs),
    Play(play::Play),
    Draw(draw::Draw),
    Rules(rules::RulesArgs),
    Claims(claims::Claims),
    Verify(verify::Verify),
    Selftest(selftest::Selftest),
    Bench(bench::Bench),
    Profile(profile::ProfileGpu),
    Devices(devices::Devices),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Examples:
  zeckgame completions bash > ~/.local/share/bash-completion/completions/zeckgame
  zeckgame completions fish | source")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Writes a man page for each command, for the archive of a release
    #[command(hide = true)]
    ManPages {
        folder: PathBuf,
    },
    #[command(hide = true)]
    BenchTrial(bench::Heat),
}

impl Command {
    fn run(self, session: &Session) -> Result<()> {
        match self {
            Self::Solve(command) => command.run(session),
            _ if session.ranks.count() > 1 => bail!(Input, "only `solve` runs on several ranks"),
            Self::Prove(command) => command.run(session),
            Self::Estimate(command) => command.run(session),
            Self::Layers(command) => command.run(session),
            Self::Lengths(command) => command.run(session),
            Self::Simulate(command) => command.run(session),
            Self::Position(command) => command.run(session),
            Self::Positions(command) => command.run(session),
            Self::Strategy(command) => command.run(session),
            Self::Map(command) => command.run(session),
            Self::Play(command) => command.run(session),
            Self::Draw(command) => command.run(session),
            Self::Rules(command) => command.run(session),
            Self::Claims(command) => command.run(session),
            Self::Verify(command) => command.run(session),
            Self::Selftest(command) => command.run(session),
            Self::Bench(command) => command.run(session),
            Self::Profile(command) => command.run(session),
            Self::Devices(command) => command.run(session),
            Self::BenchTrial(command) => command.run(),
            Self::ManPages { folder } => {
                clap_mangen::generate_to(Cli::command(), &folder).at(&folder)
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "zeckgame", &mut script);
                session::print(&script)
            }
        }
    }
}

/// The whole program. Not part of the library's interface.
pub fn main() -> ExitCode {
    main_as(Vec::new(), std::env::args_os()).into()
}

/// The same within another program. `launcher` is a command that starts it anew, or is empty if this
/// executable does. Returns the exit code.
pub fn main_as(launcher: Vec<OsString>, words: impl IntoIterator<Item = OsString>) -> u8 {
    drop(bench::LAUNCHER.set(launcher));
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !hardware::panic_is_expected() {
            usual(info);
        }
    }));

    let ranks = match Ranks::detect() {
        Ok(ranks) => ranks,
        Err(error) => {
            console::say(&format!("error: {error}"));
            return 2;
        }
    };

    let cli = match Cli::read(words) {
        Ok(cli) => cli,
        Err(usage) => {
            if ranks.rank() == 0 {
                drop(usage.print());
            }
            return usage.exit_code() as u8;
        }
    };

    let session = Session::new(ranks.clone());
    let outcome = cli.command.run(&session);
    let (code, error) = match outcome.and(session.close()) {
        Ok(()) => return 0,
        Err(Error::Interrupted) => return session.console.signal_code(),
        Err(Error::Io { source, .. }) if source.kind() == io::ErrorKind::BrokenPipe => (0, None),
        Err(error @ (Error::Input(_) | Error::TooLarge(_))) => (2, Some(error)),
        Err(error) => (1, Some(error)),
    };
    fail(&ranks, code, error)
}

/// Ends the job, on every rank.
fn fail(ranks: &Ranks, code: u8, error: Option<Error>) -> u8 {
    let rank = ranks.rank();
    if rank > 0 {
        // If all ranks have this error, the first will report it and end the job meanwhile.
        thread::sleep(Duration::from_secs(2));
    }
    let place = if rank > 0 { format!(" on rank {rank}") } else { String::new() };
    if let Some(error) = error {
        console::say(&format!("error{place}: {}", with_flags(&error.to_string())));
    }
    ranks.abort(code);
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_help_has_examples_that_parse() {
        let cli = Cli::command();
        for command in cli.get_subcommands().filter(|command| !command.is_hide_set()).chain([&cli])
        {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> =
                help.lines().filter_map(|line| Some(&line[line.find("zeckgame ")?..])).collect();
            assert!(!examples.is_empty(), "{} has no example", command.get_name());

            let shown = command.clone().term_width(0).render_help().to_string();
            for example in examples {
                assert!(shown.contains(example), "{shown}");
                let words = shlex::split(example)
                    .unwrap()
                    .into_iter()
                    .take_while(|word| word != ">" && word != "|");
                if let Err(error) = Cli::read(words.map(OsString::from)) {
                    assert_eq!(error.exit_code(), 0, "{example}: {error}");
                }
            }
        }
    }
}

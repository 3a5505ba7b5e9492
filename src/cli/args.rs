//! The flags that several commands share.

use super::{numbers::Numbers, session::Session};
use crate::{
    bytes::Bytes,
    engine::options::{Device, Engine, Options},
    error::{At, Error, Result, bail},
    game::{Game, Position, Problem, Variant},
    report::{
        BFile, Filter,
        table::{Column, Format, Style},
    },
    store::table::Table,
};
use clap::Args;
use itertools::Itertools;
use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

#[derive(Args, Clone)]
#[command(next_help_heading = "Game")]
pub struct GameArgs {
    /// fibonacci, tribonacci, or C,K such as 2,1 [default: fibonacci]
    #[arg(long, allow_hyphen_values = true)]
    game: Option<Game>,
    /// How the moves are used [default: standard]
    #[arg(long)]
    variant: Option<Variant>,
}

impl GameArgs {
    pub fn game(&self) -> Game {
        self.game.unwrap_or(Game::FIBONACCI)
    }

    pub fn variant(&self) -> Variant {
        self.variant.unwrap_or_default()
    }

    pub fn problem(&self, n: u64) -> Result<Problem> {
        Problem::new(self.game(), self.variant(), n)
    }

    pub fn problem_from(&self, position: &str) -> Result<Problem> {
        Ok(Problem::starting_at(&Position::parse(self.game(), position)?, self.variant()))
    }

    /// Opens a table, and takes the game from it where no flag names one.
    pub fn adopt(&mut self, path: Option<&Path>) -> Result<Option<Table>> {
        let Some(table) = path.map(Table::open).transpose()? else { return Ok(None) };
        let (game, variant) = (table.rules().game, table.rules().variant);
        if *self.game.get_or_insert(game) != game || *self.variant.get_or_insert(variant) != variant
        {
            bail!(Input, "{} is a table of the {variant} {game} game", table.path.display());
        }
        Ok(Some(table))
    }

    pub fn title(&self) -> String {
        format!("{} game, {}", self.game(), self.variant())
    }

    /// Says on standard error what was understood.
    pub fn echo(&self, session: &Session, starts: &str) {
        session.console.say(&format!(
            "{}; terms {}, ...; {starts}",
            self.title(),
            self.game().terms().take(6).join(", ")
        ));
    }
}

/// The games to be worked on: a list of n, or one start.
#[derive(Args)]
pub struct Subject {
    /// A number, a range (3..200, 10..500:10) or a list of those (16,30..32)
    #[arg(required_unless_present = "from", allow_negative_numbers = true)]
    n: Option<Numbers>,
    #[command(flatten)]
    pub rules: GameArgs,
    /// Start here instead, such as 1^3+2^2+5; N is then left out
    #[arg(long, value_name = "POSITION", conflicts_with = "n", help_heading = "Game")]
    from: Option<String>,
}

impl Subject {
    /// In the order given.
    pub fn problems(&self) -> impl Iterator<Item = Result<Problem>> {
        let usual = self.n.iter().flat_map(Numbers::iter).map(|n| self.rules.problem(n));
        usual.chain(self.from.iter().map(|start| self.rules.problem_from(start)))
    }

    pub fn largest(&self) -> Result<Problem> {
        match &self.from {
            Some(start) => self.rules.problem_from(start),
            None => self.rules.problem(self.n.as_ref().map_or(1, Numbers::largest)),
        }
    }

    pub fn is_single(&self) -> bool {
        self.n.as_ref().is_none_or(Numbers::is_single)
    }

    pub fn require_single(&self, what: &str) -> Result<()> {
        if !self.is_single() {
            bail!(Input, "{what} takes a single n");
        }
        Ok(())
    }

    /// The arguments that name these starts, in a standard form.
    pub fn canonical(&self) -> Result<String> {
        self.n.as_ref().map_or_else(
            || Ok(format!("--from {}", self.largest()?.start())),
            |numbers| Ok(numbers.to_string()),
        )
    }

    fn starts(&self) -> Result<String> {
        self.n.as_ref().map_or_else(
            || Ok(describe_start(&self.largest()?)),
            |numbers| Ok(format!("n = {numbers}")),
        )
    }

    pub fn title(&self) -> Result<String> {
        Ok(format!("{}, {}", self.rules.title(), self.starts()?))
    }

    pub fn echo(&self, session: &Session) -> Result<()> {
        self.starts().map(|starts| self.rules.echo(session, &starts))
    }
}

pub fn describe_start(problem: &Problem) -> String {
    format!("from {} (total {})", problem.start(), problem.n())
}

/// Refuses a table that does not hold a problem's positions.
pub fn check_table(table: &Table, problem: &Problem) -> Result<()> {
    if table.header.n != problem.n() {
        bail!(
            Input,
            "{} holds the positions with total {}, not {}",
            table.path.display(),
            table.header.n,
            problem.n()
        );
    }
    Ok(())
}

#[derive(Args, Default)]
#[command(next_help_heading = "Machine")]
pub struct Machine {
    /// The method
    #[arg(long, value_enum, default_value_t)]
    pub engine: Engine,
    /// What does the work
    #[arg(long, value_enum, default_value_t)]
    pub device: Device,
    /// One GPU, by its index in `devices` or a part of its name
    #[arg(long, value_name = "INDEX|NAME")]
    pub adapter: Option<String>,
    /// CPU threads [default: all cores]
    #[arg(long)]
    pub threads: Option<usize>,
    /// The budget of host memory, such as 512MiB or 8G [default: 4/5 of what is free]
    #[arg(long, value_name = "SIZE")]
    pub memory: Option<Bytes>,
    /// The budget of video memory [default: 9/10 of what the driver grants]
    #[arg(long, value_name = "SIZE")]
    pub gpu_memory: Option<Bytes>,
    /// Spill what does not fit in memory to this folder
    #[arg(long, value_name = "DIR")]
    pub scratch: Option<PathBuf>,
}

impl Machine {
    pub fn options(&self) -> Options {
        let Self { engine, device, threads, memory, gpu_memory, .. } = *self;
        Options {
            engine,
            device,
            adapter: self.adapter.clone(),
            threads,
            memory,
            gpu_memory,
            scratch: self.scratch.clone(),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// The form of the results
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// For bfile: the value to list [default with --where: the index]
    #[arg(long)]
    column: Option<String>,
    /// For bfile: keep the rows that pass, such as winner=2, and number them from 1
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    filter: Option<Filter>,
    /// For bfile with --where: list this first, for a sequence with another convention
    #[arg(long, value_name = "VALUE", requires = "filter")]
    prepend: Vec<u64>,
}

impl Output {
    /// Starts the report. `index` names the column that tells the rows apart, if one does.
    pub fn open(&self, session: &Session, columns: &[Column], index: Option<&str>) -> Result<()> {
        let style = match self.format {
            Format::Bfile => Style::BFile(BFile::new(
                columns,
                index,
                self.column.as_deref(),
                self.filter.clone(),
                &self.prepend,
            )?),
            _ if self.column.is_some() || self.filter.is_some() => {
                bail!(Input, "--column and --where go with --format bfile")
            }
            Format::Table => Style::Aligned,
            Format::Csv => Style::Csv,
            Format::Json => Style::Json,
            Format::Latex => Style::Latex,
            Format::Markdown => Style::Markdown,
        };
        session.open(style, columns)
    }
}

#[derive(Args)]
pub struct Plot {
    /// Also draw a plot
    #[arg(long, value_name = "FILE.svg", help_heading = "Output")]
    plot: Option<PathBuf>,
}

impl Plot {
    pub fn is_wanted(&self) -> bool {
        self.plot.is_some()
    }

    /// Finds out before the work whether its plot can be written.
    pub fn check(&self) -> Result<()> {
        match &self.plot {
            Some(path) if ending(path) != "svg" => {
                bail!(Input, "{}: a plot's name must end in .svg", path.display())
            }
            path => path.iter().try_for_each(|path| check_writable(path)),
        }
    }

    /// For a plot that shows one n.
    pub fn check_single(&self, subject: &Subject) -> Result<()> {
        self.plot
            .iter()
            .try_for_each(|_| subject.require_single("--plot"))
            .and_then(|()| self.check())
    }

    pub fn write(&self, draw: impl FnOnce() -> Result<String>) -> Result<()> {
        self.plot.as_ref().map_or(Ok(()), |path| fs::write(path, draw()?).at(path))
    }
}

pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Leaves any file that is there as it is.
pub fn check_writable(path: &Path) -> Result<()> {
    let tried = match path.exists() {
        true => fs::File::options().append(true).open(path),
        false => tempfile::tempfile_in(
            path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new(".")),
        ),
    };
    tried
        .map(drop)
        .map_err(|error| Error::Input(format!("cannot write {}: {error}", path.display())))
}

pub fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| Error::Input("expected a number of seconds, 0 or more".into()))
}

//! The flags that say what is played.

use crate::{
    Game, Labels, Numbers, Position, Problem, Problems, Result, Variant,
    cli::{
        session::Session,
        table::row::{Column, Row},
    },
    error::bail,
    read_rules, read_rules_to_resume,
};
use clap::{
    Args,
    builder::{PathBufValueParser, TypedValueParser},
};
use itertools::Itertools;
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

#[derive(Args, Clone)]
#[command(next_help_heading = "Game")]
pub struct GameArgs {
    /// fibonacci, tribonacci, quilt, bergman, ordered, black-hole:M, or C,K such as 2,1 [default: fibonacci]
    #[arg(long, allow_hyphen_values = true)]
    game: Option<Game>,
    /// The game in a rules file
    #[arg(long = "rules", id = "rules_file", value_name = "FILE", conflicts_with = "game", value_parser = RulesFile::parser(None))]
    file: Option<RulesFile>,
    /// How the moves are used [default: standard]
    #[arg(long)]
    variant: Option<Variant>,
    /// Whoever moves last loses
    #[arg(long)]
    misere: bool,
}

#[derive(Clone)]
pub struct RulesFile(pub Game);

impl RulesFile {
    /// For a job that may resume from a checkpoint in this folder.
    pub fn parser(folder: Option<PathBuf>) -> impl TypedValueParser<Value = Self> {
        PathBufValueParser::new().try_map(move |path| match &folder {
            Some(folder) => read_rules_to_resume(path, folder).map(Self),
            None => read_rules(path).map(Self),
        })
    }
}

impl GameArgs {
    pub fn game(&self) -> Game {
        self.named().unwrap_or(Game::FIBONACCI).misere(self.misere)
    }

    fn named(&self) -> Option<Game> {
        self.game.clone().or_else(|| Some(self.file.clone()?.0))
    }

    /// The same flags, with this file in place of `--rules`.
    pub fn or_file(self, file: Option<RulesFile>) -> Self {
        Self { file: file.or(self.file), ..self }
    }

    /// Flags that name the same game, given the name of a file that has its rules.
    pub fn flags(&self, rules: &Path) -> Vec<OsString> {
        let game = self.game();
        let named = match game.c().zip(game.k()) {
            Some((c, k)) => ["--game".into(), format!("{c},{k}").into()],
            None if game.is_ordered() => ["--game".into(), "ordered".into()],
            None => ["--rules".into(), rules.into()],
        };
        let rest =
            [Some(format!("--variant={}", self.variant())), self.misere.then(|| "--misere".into())];
        named.into_iter().chain(rest.into_iter().flatten().map(OsString::from)).collect()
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
    pub fn adopt_game(&mut self, path: Option<&Path>) -> Result<Option<Labels>> {
        let Some(path) = path else { return Ok(None) };
        let labels = Labels::open(path)?;
        let game = labels.problem().game();
        let variant = labels.problem().variant();
        self.game = self.named().or(Some(game.clone()));
        self.misere |= game.is_misere();
        if self.game() != game || *self.variant.get_or_insert(variant) != variant {
            bail!(Input, "{} is a table of the {variant} {game} game", path.display());
        }
        Ok(Some(labels))
    }

    /// The same, and refuses a table that does not hold the problem which `subject` then names.
    pub fn adopt(
        &mut self,
        path: Option<&Path>,
        subject: impl FnOnce(&Self) -> Result<Problem>,
    ) -> Result<Option<Labels>> {
        let Some((labels, path)) = self.adopt_game(path)?.zip(path) else { return Ok(None) };
        match (labels.problem().n(), subject(self)?.n()) {
            (held, n) if held != n => {
                bail!(Input, "{} holds the positions with total {held}, not {n}", path.display())
            }
            _ => Ok(Some(labels)),
        }
    }

    pub fn title(&self) -> String {
        format!("{} game, {}", self.game(), self.variant())
    }

    /// Says on standard error what was understood.
    pub fn echo(&self, session: &Session, starts: &str) {
        let game = self.game();
        let first = game.terms().take(6).join(", ");
        let terms = match game.terms().nth(6) {
            _ if game.is_two_sided() => "..., a(-1), a(0), a(1), ...".into(),
            None if game.rules().is_some() => first,
            _ => format!("{first}, ..."),
        };
        session.console.say(&format!("{}; terms {terms}; {starts}", self.title()));
    }
}

/// The games to be worked on: a list of n, one start, or a start that depends on n.
#[derive(Args, Clone)]
pub struct Subject {
    /// A number, a range (3..200, 10..500:10) or a list of those (16,30..32)
    #[arg(required_unless_present = "from", allow_negative_numbers = true)]
    pub n: Option<Numbers>,
    #[command(flatten)]
    pub rules: GameArgs,
    /// Start here instead, such as 1^3+2^2+5; with N, at one that depends on it, such as 1^n+2^3
    #[arg(long, value_name = "POSITION", help_heading = "Game")]
    pub from: Option<String>,
}

impl Subject {
    pub fn problems(&self) -> Result<Problems> {
        let game = self.rules.game();
        let variant = self.rules.variant();
        match (self.n.clone(), &self.from) {
            (Some(numbers), None) => Problems::new(game, variant, numbers),
            (Some(numbers), Some(start)) => Problems::family(game, variant, numbers, start),
            (None, start) => {
                let start = Position::parse(game, start.as_deref().unwrap_or_default())?;
                Ok(Problems::starting_at(&start, variant))
            }
        }
    }

    fn is_family(&self) -> bool {
        self.n.is_some() && self.from.is_some()
    }

    /// The column that a family of starts adds, since its `n` is the parameter.
    pub fn total_column(&self) -> Option<Column> {
        self.is_family().then(|| Column::whole("total"))
    }

    pub fn with_total(&self, problem: &Problem, mut rows: Vec<Row>) -> Vec<Row> {
        for row in &mut rows {
            row.extend(self.is_family().then(|| problem.n().into()));
        }
        rows
    }

    pub fn largest(&self) -> Result<Problem> {
        Ok(self.problems()?.largest().clone())
    }

    /// See [`GameArgs::adopt`].
    pub fn adopt(&mut self, table: Option<&Path>) -> Result<Option<Labels>> {
        let given = self.clone();
        self.rules.adopt(table, |rules| Self { rules: rules.clone(), ..given }.largest())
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

    fn starts(&self) -> Result<String> {
        Ok(match (&self.n, &self.from) {
            (Some(numbers), Some(start)) => {
                format!("from {}, n = {numbers}", start.split_whitespace().join(" "))
            }
            (Some(numbers), None) => format!("n = {numbers}"),
            (None, _) => describe_start(&self.largest()?),
        })
    }

    pub fn title(&self) -> Result<String> {
        Ok(format!("{}, {}", self.rules.title(), self.starts()?))
    }

    pub fn echo(&self, session: &Session) -> Result<()> {
        self.rules.echo(session, &self.starts()?);
        if let Some(numbers) = &self.n {
            note_other_reading(session, numbers);
        }
        Ok(())
    }
}

pub fn describe_start(problem: &Problem) -> String {
    match problem.game().is_two_sided() {
        true => format!("from {}", problem.start()),
        false => format!("from {} (total {})", problem.start(), problem.n()),
    }
}

pub fn note_other_reading(session: &Session, numbers: &Numbers) {
    if let Some(n) = numbers.as_thousands() {
        session
            .console
            .say(&format!("note: {numbers} is read as a list; for the one number, write {n}"));
    }
}

//! One timed solve, in a process of its own so that its peak memory is its own.

use crate::{
    Device, Engine, Error, Options, Problem, Result, Solver,
    cli::{args::GameArgs, session::print},
    error::{At, bail},
    hardware::{self, Traffic},
};
use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};
use std::{
    env,
    ffi::OsString,
    fs,
    process::{Command, Output, Stdio},
    sync::OnceLock,
    time::Instant,
};

/// The command that starts this program, where that is not its executable.
pub static LAUNCHER: OnceLock<Vec<OsString>> = OnceLock::new();

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Racer {
    Reference,
    Ranked,
    Frontier,
    Dense,
    Ordered,
}

impl Racer {
    pub fn engine(self) -> Engine {
        match self {
            Self::Reference => Engine::Reference,
            Self::Frontier => Engine::Frontier,
            Self::Ranked | Self::Dense => Engine::Dense,
            Self::Ordered => Engine::Ordered,
        }
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// A solver on a device.
#[derive(Args)]
pub struct Setup {
    pub method: Racer,
    #[arg(long)]
    pub adapter: Option<usize>,
    #[arg(long)]
    pub threads: Option<usize>,
}

#[derive(Args)]
pub struct Heat {
    #[command(flatten)]
    setup: Setup,
    n: u64,
    #[command(flatten)]
    rules: GameArgs,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Time {
    pub seconds: f64,
    /// An external solver has one only if it prints 16 hexadecimal digits.
    pub fingerprint: Option<String>,
    pub peak_bytes: Option<u64>,
    pub traffic: Option<Traffic>,
}

impl Heat {
    /// The child's side. Opening the device and compiling the shaders are left out of the time.
    pub fn run(self) -> Result<()> {
        let Setup { method, adapter, threads } = self.setup;
        let engine = method.engine();
        let device = if adapter.is_some() { Device::Gpu } else { Device::Cpu };
        let adapter = adapter.map(|index| index.to_string());
        let solver =
            Solver::new(Options { engine, device, adapter, threads, ..Options::default() })?;

        let time = if method == Racer::Ranked { hardware::time_ranked } else { hardware::time };
        let timed = time(&solver, &self.rules.words().read()?.usual(self.n)?)?;
        let timing = Time {
            seconds: timed.elapsed.as_secs_f64(),
            fingerprint: Some(timed.solution.fingerprint.to_string()),
            peak_bytes: peak_memory(),
            traffic: timed.traffic,
        };
        print(&serde_json::to_vec(&timing).expect("a timing is plain data"))
    }
}

impl Setup {
    /// The parent's side, for this n of a problem's game.
    pub fn spawn(&self, problem: &Problem, n: u64) -> Result<Time> {
        let game = problem.game();
        let rules = tempfile::NamedTempFile::new().at("a temporary file")?;
        fs::write(&rules, game.rules().unwrap_or_default()).at(rules.path())?;
        let own = || env::current_exe().at("this program").map(|path| vec![path.into()]);
        let words =
            LAUNCHER.get().filter(|words| !words.is_empty()).cloned().map_or_else(own, Ok)?;
        let mut command = Command::new(&words[0]);

        command.args(&words[1..]);
        command.args(["bench-trial", &self.method.name(), &n.to_string()]);
        match game.c().zip(game.k()) {
            Some((c, k)) => command.arg(format!("--game={c},{k}")),
            None if game.is_ordered() => command.arg("--game=ordered"),
            None => command.arg("--rules").arg(rules.path()),
        };
        command.arg(format!("--variant={}", problem.variant()));
        command.args(game.is_misere().then_some("--misere"));
        command.args(self.adapter.map(|index| format!("--adapter={index}")));
        command.args(self.threads.map(|threads| format!("--threads={threads}")));
        let output = finish(command, &format!("the {} solver", self.method.name()))?;
        serde_json::from_slice(&output)
            .map_err(|error| Error::Check(format!("a trial gave no result: {error}")))
    }
}

/// Times a shell command, from its start to its end.
pub fn external(template: &str, n: u64) -> Result<Time> {
    let line = template.replace("{n}", &n.to_string());
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let mut command = Command::new(shell);
    command.args([flag, &line]);

    let began = Instant::now();
    let output = String::from_utf8_lossy(&finish(command, &format!("`{line}`"))?).into_owned();
    let seconds = began.elapsed().as_secs_f64();

    // A count of 16 digits would not have a letter.
    let is_fingerprint = |word: &&str| {
        word.len() == 16 && u64::from_str_radix(word, 16).is_ok() && word.parse::<u64>().is_err()
    };
    let fingerprint = output
        .rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '.')
        .find(is_fingerprint)
        .map(str::to_lowercase);
    Ok(Time { seconds, fingerprint, peak_bytes: None, traffic: None })
}

/// The exit code 2 is a refusal, as it is for this program.
fn finish(mut command: Command, what: &str) -> Result<Vec<u8>> {
    let Output { status, stdout, stderr } = command.stdin(Stdio::null()).output().at(what)?;
    let complaint = String::from_utf8_lossy(&stderr);
    let complaint =
        complaint.lines().last().unwrap_or("it gave no reason").trim_start_matches("error: ");
    match status.code() {
        Some(0) => Ok(stdout),
        Some(2) => bail!(TooLarge, "{what} refused: {complaint}"),
        _ => bail!(Check, "{what} failed ({status}): {complaint}"),
    }
}

/// Known only on Linux.
fn peak_memory() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(1024 * line.split_whitespace().next()?.parse::<u64>().ok()?)
}

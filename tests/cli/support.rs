//! Runs the program, and reads what it prints.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_zeckgame");

pub const DEVICES: [&str; 2] = ["--device cpu", "--device gpu"];

pub type Record = HashMap<String, String>;

pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.err);
        self
    }

    #[track_caller]
    pub fn fails(self, code: i32, words: &str) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.err);
        assert!(self.err.contains(words) && !self.err.contains("panicked"), "{}", self.err);
        self
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), out, err }
    }
}

/// An empty working folder.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn tool(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.0);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.tool(PROGRAM, arguments)
    }

    pub fn run_with_input(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        fs::write(self.path("input"), input).unwrap();
        Ran::of(self.command(arguments).stdin(fs::File::open(self.path("input")).unwrap()))
    }

    /// Under a limit such as `-v 500000`.
    #[cfg(unix)]
    pub fn run_limited(&self, limit: &str, arguments: &str) -> Ran {
        Ran::of(self.tool("sh", "-c").arg(format!("ulimit {limit}; exec {PROGRAM} {arguments}")))
    }

    pub fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }
}

/// One that has these rules in the file `g`.
pub fn desk_with(rules: impl AsRef<[u8]>) -> Desk {
    let desk = Desk::new();
    fs::write(desk.path("g"), rules).unwrap();
    desk
}

pub fn run(arguments: &str) -> Ran {
    Desk::new().run(arguments)
}

pub fn parse(text: &str) -> Vec<Record> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[track_caller]
pub fn rows(arguments: &str) -> Vec<Record> {
    parse(&run(&format!("{arguments} --format csv")).ok().out)
}

pub fn column<'a>(rows: &'a [Record], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

#[track_caller]
pub fn assert_columns(found: &[Record], wanted: &[Record], names: &str, context: &str) {
    for name in names.split(' ') {
        assert_eq!(column(found, name), column(wanted, name), "{name} of {context}");
    }
}

pub fn numbers(rows: &[Record], name: &str) -> Vec<u64> {
    rows.iter().map(|row| row[name].parse().unwrap()).collect()
}

/// A file of the repository.
pub fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

pub fn expected(name: &str) -> Vec<Record> {
    parse(&fs::read_to_string(source(&format!("tests/data/{name}.csv"))).unwrap())
}

/// The patience is only against a hang.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(300));
        thread::sleep(Duration::from_micros(200));
    }
}

//! Each write, sync and rename fails in turn, for every command whose help names a file to write.

use crate::support::{Desk, Ran, column, parse, run, source};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::{collections::BTreeMap, fs, path::Path, thread};

/// These name nothing that is kept.
const NO_OUTPUTS: [&str; 3] = ["--rules", "--table", "--scratch"];

fn small_job(command: &str) -> &str {
    match command {
        "solve" | "layers" => "16 --checkpoint-every 0",
        "simulate" => "9 --seed 1 --games 50",
        "bench" => "9 --time-limit 0.001 --runs 1 --device cpu --threads 1",
        "prove" => "",
        _ => "9",
    }
}

/// Each command that has outputs, with all of them.
fn commands() -> Vec<String> {
    let help = run("--help").ok().out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));

    let with_outputs = |name: &str| {
        let help = run(&format!("help {name}")).out;
        let flags = help.split_whitespace().tuple_windows().filter_map(|(flag, value)| {
            let is_path = flag.starts_with("--") && ["<FILE>", "<DIR>"].contains(&value);
            (is_path && !NO_OUTPUTS.contains(&flag)).then_some(flag)
        });
        let outputs = flags.unique().map(|flag| format!("{flag} {}.svg", &flag[2..])).join(" ");
        (!outputs.is_empty()).then(|| format!("{name} {} {outputs}", small_job(name)))
    };
    names.filter_map(|line| with_outputs(line.split_whitespace().next()?)).collect()
}

type Files = BTreeMap<String, Vec<u8>>;

/// A checkpoint's folder is left out, since it would spare the next run its work.
fn files(desk: &Desk) -> Files {
    let entries = fs::read_dir(desk.path("")).unwrap().map(Result::unwrap);
    let read = |entry: fs::DirEntry| {
        Some((entry.file_name().into_string().unwrap(), fs::read(entry.path()).ok()?))
    };
    entries.filter_map(read).collect()
}

fn desk_holding(files: &Files) -> Desk {
    let desk = Desk::new();
    files.iter().for_each(|(name, bytes)| fs::write(desk.path(name), bytes).unwrap());
    desk
}

/// A command, and what two runs of it leave where nothing fails.
struct Subject<'a> {
    command: &'a str,
    out: String,
    once: Files,
    twice: Files,
}

impl<'a> Subject<'a> {
    fn new(command: &'a str) -> Self {
        let desk = Desk::new();
        let out = desk.run(command).ok().out;
        let mut once = files(&desk);
        // The same line from the same second would not be added again.
        if let Some(records) = once.get_mut("record.svg") {
            *records = desk.text("record.svg").replace(r#""began":"#, r#""began":1"#).into();
        }
        let desk = desk_holding(&once);
        desk.run(command).ok();
        Self { command, out, twice: files(&desk), once }
    }

    /// Whether a file holds all that one run gives. Times differ from run to run, and records pile up.
    fn is_whole(&self, desk: &Desk, name: &str) -> bool {
        let Ok(found) = fs::read(desk.path(name)) else { return false };
        if name.starts_with("record") {
            let checked = parse(&desk.run(&format!("verify {name} --format csv")).out);
            return column(&checked, "status").contains(&"agrees");
        }
        let is_repeatable = self.once[name] == self.twice[name];
        if is_repeatable { found == self.once[name] } else { found.ends_with(b"</svg>\n") }
    }

    /// Returns whether the command got as far as the fault.
    fn survives(&self, library: &Path, fault: &str, earlier: &Files) -> bool {
        let desk = desk_holding(earlier);
        let mut command = desk.command(self.command);
        let spoilt = Ran::of(command.env("LD_PRELOAD", library).env("FAULT", fault));
        let context = format!("{} at {fault}: {}", self.command, spoilt.err);
        assert!(matches!(spoilt.code, None | Some(0 | 1)), "{context}");
        assert!(!spoilt.err.contains("panicked"), "{context}");

        for name in self.once.keys() {
            let is_owed = earlier.contains_key(name) || spoilt.code == Some(0);
            assert!(!is_owed || self.is_whole(&desk, name), "{name} after {context}");
        }
        if let Some(records) = earlier.get("record.svg") {
            assert!(files(&desk)["record.svg"].starts_with(records), "{context}");
        }

        let is_saved = |name| desk.path(&format!("checkpoint.svg/{name}.ckpt")).exists();
        let has_save = is_saved("latest") || is_saved("previous");
        let again = desk.run(self.command);
        assert_eq!(again.code, Some(0), "{} after {context}", again.err);
        assert!(!has_save || again.err.contains("resuming") || again.err.contains("checkpoint"));
        assert!(again.out == self.out || self.command.starts_with("bench"), "{context}");
        assert!(self.once.keys().all(|name| self.is_whole(&desk, name)), "{context}");
        spoilt.err.contains("struck")
    }
}

#[test]
fn no_fault_of_the_disk_loses_a_result_or_keeps_a_command_from_finishing() {
    let tools = Desk::new();
    let mut compile = tools.tool("cc", "-shared -fPIC -o failing.so");
    Ran::of(compile.arg(source("tests/cli/failing_disk.c")).arg("-ldl")).ok();
    let library = &tools.path("failing.so");

    let mut commands = commands();
    assert!(commands.len() >= 8 && commands[0].contains("--record"), "{commands:?}");
    commands.push("solve 16 --save save.svg".into());
    commands.push("solve 15,16 --record record.svg".into());

    let try_all = |seed, command| {
        let subject = Subject::new(command);
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        for kind in ['f', 's', 'k'] {
            let survives = |nth: &u32| {
                let fault = format!("{kind} {nth} {}", random.random_range(0..100));
                let [on_new, on_old] = [&Files::new(), &subject.once];
                subject.survives(library, &fault, on_new)
                    | subject.survives(library, &fault, on_old)
            };
            // A write, a sync and a rename at the least.
            assert!((0..).take_while(survives).count() >= 3, "{command}");
        }
    };
    thread::scope(|scope| {
        for (seed, command) in (0..).zip(&commands) {
            scope.spawn(move || try_all(seed, command));
        }
    });
}

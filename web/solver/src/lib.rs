//! Answers the page's calls with the library. Both go as JSON, whose types `tsify` writes for the page.

mod board;
mod game;
mod machine;
mod news;
mod proofs;
mod rows;
mod sides;
mod tree;

use board::{Board, Standpoint, User};
use game::GameRules;
use js_sys::Function;
use proofs::ShownProof;
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tree::ShownTree;
use tsify::Tsify;
use wasm_bindgen::prelude::*;
use zeckgame::{
    Error, Result, Solver,
    hardware::{self, Profile},
    request::{MachineWords, Words},
};

#[derive(Deserialize, Tsify)]
struct Letter {
    machine: MachineWords,
    call: Call,
}

#[derive(Deserialize, Tsify)]
#[serde(tag = "to", rename_all = "lowercase")]
enum Call {
    Rules {
        words: Words,
    },
    Board {
        at: Standpoint,
        path: Vec<usize>,
        user: Option<User>,
    },
    Tree {
        at: Standpoint,
    },
    Rows {
        words: Words,
        ask: rows::PageAsk,
    },
    /// With no `ask`, for a walk.
    Largest {
        words: Words,
        ask: Option<rows::PageAsk>,
    },
    Prove {
        words: Words,
    },
    Certificate {
        text: String,
        seats: String,
    },
    Selftest,
    Profile {
        seconds: String,
    },
}

#[derive(Serialize, Tsify)]
#[serde(tag = "to", content = "answer", rename_all = "lowercase")]
enum Reply {
    Rules(GameRules),
    Board(Board),
    Tree(ShownTree),
    /// The rows come as news, and a map as this SVG.
    Rows(Option<String>),
    Largest(Option<u64>),
    /// None if the question stays open.
    Prove(Option<Box<ShownProof>>),
    Certificate(Option<Box<ShownProof>>),
    /// Whether every test was passed. Each comes as a row.
    Selftest(bool),
    /// With the program's JSON of it.
    Profile(Box<Profile>, String),
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
enum Ending {
    Reply(Reply),
    Fault(Fault),
}

#[derive(Serialize, Tsify)]
struct Fault {
    kind: FaultKind,
    message: String,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
enum FaultKind {
    Input,
    TooLarge,
    Failed,
}

impl Call {
    fn answer(self, solver: &Solver) -> Result<Reply> {
        Ok(match self {
            Self::Rules { words } => Reply::Rules(GameRules::of(&words.read()?)?),
            Self::Board { at, path, user } => Reply::Board(at.board(solver, &path, user)?),
            Self::Tree { at } => Reply::Tree(ShownTree::below(&at, solver)?),
            Self::Rows { words, ask } => Reply::Rows(ask.answer(solver, &words)?),
            Self::Largest { words, ask } => Reply::Largest(rows::largest(solver, &words, ask)?),
            Self::Prove { words } => {
                Reply::Prove(proofs::prove(solver, &words.read()?)?.map(Box::new))
            }
            Self::Certificate { text, seats } => {
                Reply::Certificate(proofs::check(solver, &text, &seats)?.map(Box::new))
            }
            Self::Selftest => Reply::Selftest(test_gpu(solver)?),
            Self::Profile { seconds } => {
                let profile = hardware::profile(solver, None, duration(&seconds)?)?;
                let json = serde_json::to_string_pretty(&profile).expect("a profile is plain data");
                Reply::Profile(profile.into(), json)
            }
        })
    }
}

fn duration(seconds: &str) -> Result<Duration> {
    let time = seconds.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| Error::Input(format!("expected a number of seconds, and not {seconds:?}")))
}

fn test_gpu(solver: &Solver) -> Result<bool> {
    let mut are_passed = true;
    for test in hardware::SelfTest::all() {
        let passed = test.run(solver)?.passed;
        news::tell(&news::News::Tested { name: test.name(), passed });
        are_passed &= passed;
    }
    Ok(are_passed)
}

fn ending(letter: &str) -> Ending {
    let letter = serde_json::from_str(letter).map_err(|fault| {
        Error::Input(format!("the address or a field has a wrong value: {fault}"))
    });
    let reply = |Letter { machine, call }| machine::run(machine, |solver| call.answer(solver));
    match letter.and_then(reply) {
        Ok(reply) => Ending::Reply(reply),
        Err(error) => {
            let kind = match error {
                Error::Input(_) => FaultKind::Input,
                Error::TooLarge(_) => FaultKind::TooLarge,
                _ => FaultKind::Failed,
            };
            Ending::Fault(Fault { kind, message: error.to_string() })
        }
    }
}

// wasm-bindgen calls `jspi` deprecated to say that it is experimental.
#[allow(deprecated)]
mod export {
    use super::*;

    /// Takes a `Letter`, calls `listener` with `News` of the work, and returns its `Ending`.
    #[wasm_bindgen(jspi)]
    pub fn ask(letter: &str, listener: Function) -> String {
        news::begin(listener);
        serde_json::to_string(&ending(letter)).expect("an answer is plain data")
    }
}

//! Answers the page's requests with the public library. Both go as JSON, whose types are in
//! web/src/solver/protocol.ts.

mod board;
mod inquiry;
mod machine;
mod news;
mod proofs;
mod subject;

use board::Place;
use inquiry::Inquiry;
use js_sys::Function;
use machine::Machine;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::time::Duration;
use subject::Subject;
use wasm_bindgen::prelude::*;
use zeckgame::{Error, Numbers, Result, Solver, hardware};

#[derive(Deserialize)]
struct Request {
    machine: Machine,
    #[serde(flatten)]
    ask: Ask,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum Ask {
    Rules {
        subject: Subject,
    },
    Board {
        #[serde(flatten)]
        place: Place,
        path: Vec<usize>,
        user: Option<usize>,
    },
    Tree(Place),
    Solve(Inquiry),
    Map(Inquiry),
    Estimate(Inquiry),
    Largest {
        #[serde(flatten)]
        inquiry: Inquiry,
        is_of_labels: bool,
    },
    Prove {
        subject: Subject,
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

impl Ask {
    fn answer(&self, solver: &Solver) -> Result<Value> {
        match self {
            Self::Rules { subject } => subject.describe(),
            Self::Board { place, path, user } => place.board(solver, path, *user),
            Self::Tree(place) => place.tree(solver),
            Self::Solve(inquiry) => inquiry.solve(solver).map(to_json),
            Self::Map(inquiry) => inquiry.map(solver),
            Self::Estimate(inquiry) => inquiry.estimate(solver),
            Self::Largest { inquiry, is_of_labels } => {
                inquiry.largest(solver, *is_of_labels).map(to_json)
            }
            Self::Prove { subject } => proofs::prove(solver, subject).map(to_json),
            Self::Certificate { text, seats } => proofs::check(solver, text, seats).map(to_json),
            Self::Selftest => test_gpu(solver).map(to_json),
            Self::Profile { seconds } => {
                let time = Duration::from_secs(Numbers::parse_one(seconds)?);
                let profile = hardware::profile(solver, None, time)?;
                Ok(serde_json::to_string_pretty(&profile).expect("a profile is plain data").into())
            }
        }
    }

    fn is_about_the_gpu(&self) -> bool {
        matches!(self, Self::Selftest | Self::Profile { .. })
    }
}

fn to_json(answer: impl Serialize) -> Value {
    serde_json::to_value(answer).expect("an answer is plain data")
}

fn test_gpu(solver: &Solver) -> Result<()> {
    for test in hardware::SelfTest::all() {
        news::rows(vec![json!({ "name": test.name(), "passed": test.run(solver)?.passed })]);
    }
    Ok(())
}

fn outcome(request: &str) -> Result<Value> {
    let Request { machine, ask } = serde_json::from_str(request).map_err(|fault| {
        Error::Input(format!("the address or a field has a wrong value: {fault}"))
    })?;
    let answer = |solver: &Solver| ask.answer(solver);
    if ask.is_about_the_gpu() { machine.run(answer) } else { machine.run_or_fall_back(answer) }
}

// wasm-bindgen calls `jspi` deprecated to say that it is experimental.
#[allow(deprecated)]
mod export {
    use super::*;

    /// Calls `listener` with news of the work, and returns the answer or the fault.
    #[wasm_bindgen(jspi)]
    pub fn ask(request: &str, listener: Function) -> String {
        news::begin(listener);
        let fault =
            |kind, error: Error| json!({ "fault": { "kind": kind, "message": error.to_string() } });
        let reply = match outcome(request) {
            Ok(answer) => json!({ "answer": answer }),
            Err(error @ Error::Input(_)) => fault("input", error),
            Err(error @ Error::TooLarge(_)) => fault("tooLarge", error),
            Err(error) => fault("failed", error),
        };
        reply.to_string()
    }
}

//! One key of a certificate or a record is changed, added or repeated. What `verify` then passes must be true.

use crate::support::{Desk, Ran, column, rows, run};
use itertools::Itertools;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

/// The pointer to every object, with its keys.
fn objects(value: &Value, pointer: String) -> Vec<(String, Vec<String>)> {
    let within = |(key, inner): (String, _)| objects(inner, format!("{pointer}/{key}"));
    match value {
        Value::Object(fields) => {
            let inner = fields.iter().map(|(key, inner)| (key.clone(), inner)).flat_map(within);
            inner.chain([(pointer.clone(), fields.keys().cloned().collect())]).collect()
        }
        // Later items are like the first, and would crowd out the rest.
        Value::Array(items) => (0..2)
            .zip(items)
            .map(|(nth, inner)| (nth.to_string(), inner))
            .flat_map(within)
            .collect(),
        _ => Vec::new(),
    }
}

fn another(value: &Value, random: &mut ChaCha8Rng) -> Value {
    let near = match value {
        Value::Bool(was) => json!(!was),
        Value::Number(was) => json!(was.as_i64().unwrap_or(0) + [-1, 1].choose(random).unwrap()),
        Value::String(_) => json!(["reversed", "A", "B", "open", "AAB", "pieces"].choose(random)),
        Value::Array(items) => json!(items.get(1..)),
        _ => json!(3),
    };
    if random.random_bool(0.8) { near } else { Value::Null }
}

fn verify(text: &str) -> Ran {
    Desk::new().run_with_input("verify - --format csv", text)
}

/// Hands on each forgery that passes.
fn forge(sound: &Value, seed: u64, assert_true: impl Fn(&Value)) {
    verify(&sound.to_string()).ok();
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let places = objects(sound, String::new());

    for _ in 0..150 {
        let (pointer, keys) = places.choose(&mut random).unwrap();
        let key = keys.choose(&mut random).unwrap();
        let mut forged = sound.clone();
        let object = forged.pointer_mut(pointer).unwrap();
        let value = another(&object[key], &mut random);

        let kind = random.random_range(0..5);
        let added = ["players", "variant", "note", "winner", "c"].choose(&mut random).unwrap();
        let name = match kind {
            0 if !keys.iter().any(|key| key == added) => *added,
            0 | 1 => "repeated",
            _ => key,
        };
        object[name] = value;

        let ran = verify(&forged.to_string().replace("repeated", key));
        assert!(!ran.err.contains("panicked"), "{forged}");
        if ran.code == Some(0) {
            assert!(kind > 1, "{name} in {pointer} of {forged}");
            assert_true(&forged);
        }
    }
}

fn game_flags(game: &Value) -> String {
    let play = if game["misere"] == true { "--misere" } else { "" };
    format!("--game {},{} {play}", game["c"], game["k"])
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

#[test]
fn a_certificate_that_passes_states_a_true_theorem() {
    for (seed, job) in (0..).zip(["--misere", "--seats AAAAB"]) {
        let desk = Desk::new();
        desk.run(&format!("prove {job} --certificate c")).ok();
        forge(&serde_json::from_str(&desk.text("c")).unwrap(), seed, |forged| {
            let proof = &forged["proofs"][0];
            let seats = proof["seats"].as_str().map(|seats| format!("--seats {seats}"));
            let flags = format!("{} {}", game_flags(&forged["game"]), seats.unwrap_or_default());
            let others =
                rows(&format!("solve 1..40 {flags} --where winner!={}", text(&proof["winner"])));
            let exceptions = proof["exceptions"].as_array().unwrap().iter().map(text).collect_vec();
            assert_eq!(column(&others, "n"), exceptions, "{forged}");
            let last = exceptions.last().map_or(0, |n| n.parse().unwrap());
            assert_eq!(proof["threshold"], last + 1, "{forged}");
        });
    }
}

#[test]
fn a_record_that_passes_has_true_rows() {
    for (seed, job) in (0..).zip(["solve 12 --misere --cross-check", "layers 5"]) {
        let desk = Desk::new();
        desk.run(&format!("{job} --record r")).ok();
        forge(&serde_json::from_str(&desk.text("r")).unwrap(), seed, |forged| {
            let job = &forged["job"];
            let command =
                job["layers"].as_str().map_or("solve".into(), |by| format!("layers --by {by}"));
            let flags = format!("{} --variant {} --format json", game_flags(job), job["variant"]);
            let truth = run(&format!("{command} {} {flags}", job["n"])).ok().out;
            assert_eq!(forged["rows"], serde_json::from_str::<Value>(&truth).unwrap());
            assert!(job["start"].is_null() && job["seats"].is_null(), "{forged}");
            assert!(forged["runs"].as_array().is_some_and(|runs| !runs.is_empty()));
        });
    }
}

#[test]
fn a_file_that_says_more_than_is_checked_is_refused() {
    let desk = Desk::new();
    desk.run("prove --game quilt --certificate c").ok();
    desk.run("solve 9 --record r").ok();
    for (name, sound, forged, words) in [
        ("c", r#""c": 0,"#, r#""c": 0, "variant": "reversed","#, "game.variant"),
        ("c", r#""c": 0,"#, r#""c": 2,"#, "game.c"),
        ("c", r#""status""#, r#""up_to": 99, "status""#, "up_to as 99"),
        ("r", r#""start""#, r#""players":3,"start""#, "job.players"),
        ("r", r#""winner""#, r#""winner":1,"winner""#, "given twice"),
    ] {
        verify(&desk.text(name).replacen(sound, forged, 1)).fails(1, words);
    }

    let mut record: Value = serde_json::from_str(&desk.text("r")).unwrap();
    record["runs"] = json!([]);
    verify(&record.to_string()).fails(1, "names no run");
}

//! What the page hears while a call is at work.

use js_sys::Function;
use serde::Serialize;
use serde_json::value::RawValue;
use std::{cell::RefCell, ops::ControlFlow, time::Duration};
use tsify::Tsify;
use wasm_bindgen::JsValue;
use web_time::Instant;
use zeckgame::Event;

const BETWEEN_PROGRESS: Duration = Duration::from_millis(100);

#[derive(Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum News<'a> {
    Progress {
        share: Option<f64>,
        text: String,
    },
    /// What the rows are of.
    Title(&'a str),
    Note(&'a str),
    Warning(&'a str),
    /// As the program prints them in JSON.
    Rows(#[tsify(type = "Record<string, string | number | null>[]")] Vec<Box<RawValue>>),
    Tested {
        name: &'a str,
        passed: bool,
    },
}

struct Hearer {
    hear: Function,
    last_progress: Instant,
}

thread_local!(static HEARER: RefCell<Option<Hearer>> = const { RefCell::new(None) });

pub fn begin(hear: Function) {
    HEARER.set(Some(Hearer { hear, last_progress: Instant::now() }));
}

pub fn tell(news: &News<'_>) {
    let json = serde_json::to_string(news).expect("news is plain data");
    HEARER.with_borrow(|hearer| {
        hearer.as_ref().map(|hearer| hearer.hear.call1(&JsValue::NULL, &json.into()))
    });
}

fn is_progress_due() -> bool {
    HEARER.with_borrow_mut(|hearer| {
        let due = hearer.as_mut().filter(|own| own.last_progress.elapsed() >= BETWEEN_PROGRESS);
        due.map(|hearer| hearer.last_progress = Instant::now()).is_some()
    })
}

/// The page stops a run by ending its worker.
pub fn pass_on(event: Event<'_>) -> ControlFlow<()> {
    match event {
        Event::Progress(progress) if is_progress_due() => {
            let share = progress.list.or(progress.problem).map(|share| share.done);
            tell(&News::Progress { share, text: progress.to_string() });
        }
        Event::Note(note) => tell(&News::Note(note)),
        Event::Warning(warning) => tell(&News::Warning(warning)),
        _ => {}
    }
    ControlFlow::Continue(())
}

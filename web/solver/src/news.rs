//! What the page hears while a request is at work.

use js_sys::Function;
use serde_json::{Value, json};
use std::{cell::RefCell, ops::ControlFlow, time::Duration};
use wasm_bindgen::JsValue;
use web_time::Instant;
use zeckgame::Event;

const BETWEEN_PROGRESS: Duration = Duration::from_millis(100);

struct Listener {
    hear: Function,
    last_progress: Instant,
    /// How many rows the page has, and how many the present attempt has come to.
    rows_told: usize,
    rows_found: usize,
}

thread_local!(static LISTENER: RefCell<Option<Listener>> = const { RefCell::new(None) });

impl Listener {
    fn tell(&self, news: &Value) {
        drop(self.hear.call1(&JsValue::NULL, &news.to_string().into()));
    }
}

fn with_listener(action: impl FnOnce(&mut Listener)) {
    LISTENER.with_borrow_mut(|listener| listener.as_mut().map(action));
}

pub fn begin(hear: Function) {
    LISTENER.set(Some(Listener {
        hear,
        last_progress: Instant::now(),
        rows_told: 0,
        rows_found: 0,
    }));
}

/// The work starts over, and its first rows will be those that the page has already.
pub fn begin_again() {
    with_listener(|listener| listener.rows_found = 0);
}

pub fn rows(rows: Vec<Value>) {
    with_listener(|listener| {
        listener.rows_found += rows.len();
        if listener.rows_found > listener.rows_told {
            listener.rows_told = listener.rows_found;
            listener.tell(&json!({ "rows": rows }));
        }
    });
}

pub fn warn(warning: &str) {
    with_listener(|listener| listener.tell(&json!({ "warning": warning })));
}

/// The page stops a run by ending its worker.
pub fn pass_on(event: Event<'_>) -> ControlFlow<()> {
    match event {
        Event::Progress(progress) => with_listener(|listener| {
            if listener.last_progress.elapsed() >= BETWEEN_PROGRESS {
                listener.last_progress = Instant::now();
                let share = progress.list.or(progress.problem).map(|share| share.done);
                listener
                    .tell(&json!({ "progress": { "share": share, "text": progress.to_string() } }));
            }
        }),
        Event::Note(note) => with_listener(|listener| listener.tell(&json!({ "note": note }))),
        Event::Warning(warning) => warn(warning),
        _ => {}
    }
    ControlFlow::Continue(())
}

//! Waits for a future in a browser, which lets no thread sleep, and hears from a GPU only between tasks.
//!
//! So the whole stack is suspended, by JavaScript Promise Integration. A future that is ready at once needs
//! none of that.

use js_sys::{Function, Promise};
use std::{
    cell::Cell,
    pin::pin,
    sync::Arc,
    task::{Context, Poll, Wake, Waker},
};

thread_local!(static RESUME: Cell<Option<Function>> = const { Cell::new(None) });

struct Resume;

impl Wake for Resume {
    fn wake(self: Arc<Self>) {
        if let Some(resume) = RESUME.take() {
            drop(resume.call0(&resume));
        }
    }
}

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    let waker = Waker::from(Arc::new(Resume));
    loop {
        let woken = Promise::new(&mut |resolve, _| RESUME.set(Some(resolve)));
        if let Poll::Ready(value) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
            return value;
        }
        #[expect(deprecated, reason = "js-sys marks it as experimental in this way")]
        drop(js_sys::futures::jspi_block_on_promise(&woken));
    }
}

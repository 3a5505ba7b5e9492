//! wgpu panics in several of its calls once a device is lost. Those panics are caught.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    thread,
};

thread_local!(static EXPECTED: Cell<bool> = const { Cell::new(false) });

/// Whether a panic on this thread would be caught, and returned as
/// [`Error::Gpu`](crate::Error::Gpu). wgpu panics when a device is lost, so a program's panic hook may
/// ask this in order to stay quiet.
pub fn panic_is_expected() -> bool {
    EXPECTED.get()
}

/// Runs calls whose panic is expected.
pub fn quietly<T>(calls: impl FnOnce() -> T) -> thread::Result<T> {
    let outer = EXPECTED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(calls));
    EXPECTED.set(outer);
    outcome
}

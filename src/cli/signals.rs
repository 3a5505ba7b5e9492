//! The signals that would end the process before it could save.

use signal_hook::consts::{SIGINT, SIGTERM};
use std::sync::{Arc, atomic::AtomicUsize};

/// The exit code after Ctrl-C.
pub const INTERRUPTED: u8 = 128 + SIGINT as u8;

/// From now on, each sets this number to its exit code. One that cannot be caught keeps its usual effect.
pub fn catch() -> Arc<AtomicUsize> {
    let caught = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM].into_iter().chain(others()) {
        drop(signal_hook::flag::register_usize(signal, caught.clone(), 128 + signal as usize));
    }
    // A write past a limit on the size of files then fails like any other, with a message.
    #[cfg(unix)]
    drop(signal_hook::flag::register(libc::SIGXFSZ, Arc::default()));
    caught
}

/// A closed terminal, a limit on CPU time, and the notices of batch systems. One that is ignored, as
/// under `nohup`, stays so.
#[cfg(unix)]
fn others() -> impl Iterator<Item = i32> {
    #[allow(unsafe_code)]
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills in the old.
    let has_its_usual_effect = |&signal: &i32| unsafe {
        let mut old: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut old) == 0
            && old.sa_sigaction == libc::SIG_DFL
    };
    [libc::SIGHUP, libc::SIGXCPU, libc::SIGUSR1, libc::SIGUSR2]
        .into_iter()
        .filter(has_its_usual_effect)
}

#[cfg(not(unix))]
fn others() -> impl Iterator<Item = i32> {
    std::iter::empty()
}

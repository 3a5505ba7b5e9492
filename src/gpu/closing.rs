//! Dropping a device waits for its queue with no time limit, and a hung device never answers.

use super::panics::quietly;
use std::{ops::Deref, sync::mpsc, thread, time::Duration};

/// A value that is dropped on a thread of its own, for which its owner waits only so long.
pub struct Closing<T: Send + 'static> {
    value: Option<T>,
    patience: Duration,
}

impl<T: Send + 'static> Closing<T> {
    pub fn new(value: T, patience: Duration) -> Self {
        Self { value: Some(value), patience }
    }
}

impl<T: Send + 'static> Deref for Closing<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.as_ref().expect("only the drop takes it")
    }
}

impl<T: Send + 'static> Drop for Closing<T> {
    fn drop(&mut self) {
        let value = self.value.take();
        let (finished, waiting) = mpsc::channel::<()>();
        let close = move || {
            // wgpu may panic over a lost device, which is gone either way.
            drop(quietly(|| drop(value)));
            drop(finished);
        };
        if thread::Builder::new().spawn(close).is_ok() {
            _ = waiting.recv_timeout(self.patience);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hangs in its drop until it is released, and then says so.
    struct Hung {
        release: mpsc::Receiver<()>,
        closed: mpsc::Sender<()>,
    }

    impl Drop for Hung {
        fn drop(&mut self) {
            self.release.recv().unwrap();
            self.closed.send(()).unwrap();
        }
    }

    #[test]
    fn a_drop_is_waited_for_unless_it_hangs() {
        let (releasing, release) = mpsc::channel();
        let (closed, closings) = mpsc::channel();
        drop(Closing::new(Hung { release, closed: closed.clone() }, Duration::ZERO));
        assert!(closings.try_recv().is_err());
        releasing.send(()).unwrap();
        closings.recv().unwrap();

        let (releasing, release) = mpsc::channel();
        releasing.send(()).unwrap();
        drop(Closing::new(Hung { release, closed }, Duration::MAX));
        assert!(closings.try_recv().is_ok());
    }
}

//! This process's GPU. It is opened when first wanted, and tested before its first long job.

use super::selftest;
use crate::{
    engine::dense::plan::Purpose,
    error::Result,
    gpu::{self, Gpu},
    runtime::Monitor,
};
use std::{
    collections::HashSet,
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

type Opener = dyn Fn(&Monitor) -> Result<Gpu> + Send + Sync;

pub struct Card {
    opener: Box<Opener>,
    has_hardware: LazyLock<bool>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    open: Option<Arc<Gpu>>,
    /// The cases of the self-test.
    passed: HashSet<&'static str>,
}

impl Card {
    /// `process` is this one's number among those on its machine.
    pub fn new(wish: Option<String>, process: usize) -> Self {
        Self::opened_by(gpu::has_hardware, move |monitor| {
            let adapter = gpu::choose(wish.as_deref(), process)?;
            adapter.warning().iter().for_each(|warning| monitor.warn(warning));
            Gpu::open(adapter)
        })
    }

    pub fn opened_by(
        has_hardware: fn() -> bool,
        opener: impl Fn(&Monitor) -> Result<Gpu> + Send + Sync + 'static,
    ) -> Self {
        let has_hardware = LazyLock::new(has_hardware);
        Self { opener: Box::new(opener), has_hardware, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn open(&self, monitor: &Monitor) -> Result<Arc<Gpu>> {
        let mut state = self.state();
        let gpu = match state.open.take() {
            Some(gpu) => gpu,
            None => Arc::new((self.opener)(monitor)?),
        };
        Ok(state.open.insert(gpu).clone())
    }

    /// `None` if there is only a software adapter.
    pub fn open_if_real(&self, monitor: &Monitor) -> Result<Option<Arc<Gpu>>> {
        let gpu = self.has_hardware.then(|| self.open(monitor)).transpose()?;
        Ok(gpu.filter(|gpu| !gpu.adapter.is_software()))
    }

    /// Runs what has not yet been run of the short self-test.
    pub fn test(&self, purpose: Purpose, monitor: &Monitor) -> Result<()> {
        let due: Vec<_> = selftest::short(purpose)
            .filter(|case| !self.state().passed.contains(case.name))
            .collect();
        for case in &due {
            case.require(&*self.open(monitor)?)?;
            self.state().passed.insert(case.name);
        }
        if !due.is_empty() {
            monitor.note("the GPU passed a short self-test");
        }
        Ok(())
    }

    /// After a fault, the device must be opened and tested anew.
    pub fn close(&self) {
        *self.state() = State::default();
    }
}

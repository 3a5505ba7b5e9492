//! A solver's GPUs. They are opened when first wanted, and opened anew after a fault.

use super::trial::Verdicts;
use crate::{
    error::Result,
    gpu::{self, Gpu, Identity},
    runtime::Monitor,
};
use itertools::Itertools;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once, OnceLock, PoisonError};

/// Opens at least one GPU. It is told which were open before, if any were.
type Opener = dyn Fn(&[Identity], &Monitor) -> Result<Vec<Gpu>> + Send + Sync;

pub struct Gpus {
    opener: Box<Opener>,
    has_hardware: LazyLock<bool>,
    has_real: OnceLock<bool>,
    told_of_hidden_card: Once,
    pub verdicts: Arc<Verdicts>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    open: Vec<Arc<Gpu>>,
    identities: Vec<Identity>,
    /// How many jobs they have failed in.
    faults: u32,
}

impl Gpus {
    /// `process` is this one's number among those on its machine.
    pub fn new(wish: Option<String>, process: usize) -> Self {
        let opener = move |earlier: &[Identity], monitor: &Monitor| {
            if !earlier.is_empty() {
                return gpu::reopen(earlier, monitor);
            }
            let chosen = gpu::choose(wish.as_deref(), process)?;
            for warning in chosen.iter().filter_map(gpu::Adapter::warning) {
                monitor.warn(&warning);
            }
            chosen.into_iter().map(Gpu::open).collect()
        };
        Self::opened_by(gpu::has_hardware, Verdicts::of_this_process(), opener)
    }

    pub fn opened_by(
        has_hardware: fn() -> bool,
        verdicts: Arc<Verdicts>,
        opener: impl Fn(&[Identity], &Monitor) -> Result<Vec<Gpu>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            opener: Box::new(opener),
            has_hardware: LazyLock::new(has_hardware),
            has_real: OnceLock::new(),
            told_of_hidden_card: Once::new(),
            verdicts,
            state: Mutex::default(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn open(&self, monitor: &Monitor) -> Result<Vec<Arc<Gpu>>> {
        let mut state = self.state();
        if state.open.is_empty() {
            let mut gpus = (self.opener)(&state.identities, monitor)?;
            for gpu in &mut gpus {
                gpu.earlier_faults = state.faults;
            }
            state.identities = gpus.iter().map(|gpu| gpu.adapter.identity()).collect();
            state.open = gpus.into_iter().map(Arc::new).collect();
        }
        Ok(state.open.clone())
    }

    /// None if there are only software adapters.
    pub fn open_if_real(&self, monitor: &Monitor) -> Result<Vec<Arc<Gpu>>> {
        let gpus = self.has_hardware.then(|| self.open(monitor)).transpose()?;
        Ok(gpus.into_iter().flatten().filter(|gpu| !gpu.adapter.is_software()).collect_vec())
    }

    /// Whether a real one can be opened. Finding that it cannot takes seconds, so it is tried once.
    pub fn has_real(&self, monitor: &Monitor) -> bool {
        *self.has_real.get_or_init(|| self.open_if_real(monitor).is_ok_and(|all| !all.is_empty()))
    }

    /// Warns, once, if the machine has a card that no adapter stands for.
    pub fn tell_of_hidden_card(&self, monitor: &Monitor) {
        self.told_of_hidden_card.call_once(|| {
            if let Some(advice) = gpu::advice_here() {
                monitor.warn(&advice);
            }
        });
    }

    /// After a fault, a device must be opened and tested anew.
    pub fn close(&self) {
        let mut state = self.state();
        state.open.clear();
        self.verdicts.forget_passes(&state.identities);
    }

    /// The same after a fault in a job, which the next try meets with smaller submissions.
    pub fn close_after_job(&self) {
        self.close();
        self.state().faults += 1;
    }
}

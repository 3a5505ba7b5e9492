//! Opens a device again after a fault. A driver that resets a card takes some seconds over it, and
//! may then list its adapters in another order.

use super::{Adapter, Gpu, Identity, adapters};
use crate::{
    error::{Error, Result},
    runtime::Monitor,
};
use std::{thread, time::Duration};

/// The wait before each try. The first matters most: a card that is being reset may open, and then
/// fail again.
const PAUSE: Duration = Duration::from_secs(3);
const TRIES: usize = 20;

/// The very adapters that were open before, in the same order.
pub fn reopen(earlier: &[Identity], monitor: &Monitor) -> Result<Vec<Gpu>> {
    // A page cannot sleep, and its browser looks after the driver.
    if cfg!(target_family = "wasm") {
        return open_all(earlier);
    }
    monitor.note("waiting for the GPU's driver to recover");
    patiently(PAUSE, monitor, || open_all(earlier))
}

fn open_all(earlier: &[Identity]) -> Result<Vec<Gpu>> {
    let all = adapters();
    earlier.iter().map(|identity| Gpu::open(find(&all, identity)?)).collect()
}

pub(super) fn find(all: &[Adapter], identity: &Identity) -> Result<Adapter> {
    let found = all.iter().find(|adapter| adapter.identity() == *identity);
    found.cloned().ok_or_else(|| Error::NoAdapter(format!("{} is gone", identity.name)))
}

fn patiently<T>(
    pause: Duration,
    monitor: &Monitor,
    mut attempt: impl FnMut() -> Result<T>,
) -> Result<T> {
    let mut tries_left = TRIES;
    loop {
        thread::sleep(pause);
        monitor.tick(0)?;
        tries_left -= 1;
        match attempt() {
            Err(_) if tries_left > 0 => {}
            outcome => return outcome,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{runtime::SILENT, testing::GPU};
    use std::ops::ControlFlow;

    #[test]
    fn an_adapter_is_found_wherever_the_list_has_it() {
        let on_bus = |bus: &str| {
            let mut adapter = GPU.adapter.clone();
            adapter.info.device_pci_bus_id = bus.into();
            adapter
        };
        let own = on_bus("0000:02:00.0").identity();
        let after_reset = ["0000:01:00.0", "0000:02:00.0"].map(on_bus);
        assert_eq!(find(&after_reset, &own).unwrap().identity(), own);
        assert!(find(&after_reset[..1], &own).is_err());
    }

    #[test]
    fn a_driver_is_waited_for_until_it_is_back_or_the_user_stops() {
        let back_after = |failures: usize, monitor| {
            let mut tries = 0;
            patiently(Duration::ZERO, monitor, || {
                tries += 1;
                if tries > failures { Ok(tries) } else { Err(Error::NoAdapter("gone".into())) }
            })
        };
        assert_eq!(back_after(5, &SILENT).unwrap(), 6);
        assert!(matches!(back_after(TRIES, &SILENT), Err(Error::NoAdapter(_))));

        let stopping = Monitor::new(|_| ControlFlow::Break(()));
        assert!(matches!(back_after(5, &stopping), Err(Error::Interrupted)));
    }
}

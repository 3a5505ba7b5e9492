//! The process that left a file unfinished. A lock tells whether it still runs only on its own machine, since
//! a shared file system may keep each machine's locks to itself.

use serde::{Deserialize, Serialize};
use std::sync::LazyLock;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Owner {
    /// A digest of its name.
    machine: u64,
    process: u32,
    /// Tells it from a later process with the same number.
    started: u64,
}

fn start_of(process: u32) -> Option<u64> {
    let pid = Pid::from_u32(process);
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[pid]),
        true,
        ProcessRefreshKind::nothing(),
    );
    let running = system.process(pid).filter(|found| found.status() != ProcessStatus::Zombie);
    running.map(|found| found.start_time())
}

impl Owner {
    pub fn this_process() -> Self {
        static OWN: LazyLock<Owner> = LazyLock::new(|| {
            let digest = blake3::hash(System::host_name().unwrap_or_default().as_bytes());
            let machine =
                u64::from_le_bytes(*digest.as_bytes().first_chunk().expect("it is longer"));
            let process = std::process::id();
            Owner { machine, process, started: start_of(process).unwrap_or(0) }
        });
        *OWN
    }

    /// False if that cannot be told from here.
    pub fn has_ended(self) -> bool {
        let own = Self::this_process();
        self.machine == own.machine
            && own.started > 0
            && start_of(self.process) != Some(self.started)
    }
}

//! What the machine has.

use super::{cgroups, limits};
use crate::error::{Error, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Arc, LazyLock};
use sysinfo::{
    CpuRefreshKind, MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System,
};

fn cpus() -> Option<System> {
    System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing())).ok()
}

/// The cores for each of `processes` on this machine, whether or not a launcher has bound them.
pub fn cores(processes: usize) -> usize {
    let allowed = std::thread::available_parallelism().map_or(1, usize::from);
    let all = (processes > 1).then(cpus).flatten().map_or(allowed, |system| system.cpus().len());
    allowed.min(limits::slurm_cores(processes).unwrap_or(all / processes)).max(1)
}

/// The bytes free for each of `processes` with so many threads: on the machine, and within any limits.
pub fn free_memory(processes: usize, threads: usize) -> Option<u64> {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let mut system = System::new_with_specifics(memory).ok()?;
    let pid = sysinfo::get_current_pid().ok();
    let refresh = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(pid.as_slice()), false, refresh);
    let mapped = pid.and_then(|pid| system.process(pid)).map_or(0, |own| own.virtual_memory());

    // macOS counts as available what other programs are using.
    let unused = system.total_memory().saturating_sub(system.used_memory());
    let shared = cgroups::room().into_iter().fold(system.available_memory().min(unused), u64::min);

    let own_limits = [limits::slurm_memory(processes), limits::below_ulimit(threads, mapped)];
    Some(own_limits.into_iter().flatten().fold(shared / processes as u64, u64::min))
}

pub fn description() -> String {
    let brand = cpus().and_then(|system| Some(system.cpus().first()?.brand().trim().to_owned()));
    let os = std::env::consts::OS;
    let arch = std::env::consts::ARCH;
    format!("{}, {} cores, {os} {arch}", brand.as_deref().unwrap_or("unknown CPU"), cores(1))
}

pub fn pool(threads: usize) -> Result<Arc<ThreadPool>> {
    // A web page can start no thread, and its own can belong to only one pool.
    static OF_A_PAGE: LazyLock<Arc<ThreadPool>> = LazyLock::new(|| {
        let builder = ThreadPoolBuilder::new().num_threads(1).use_current_thread();
        builder.build().expect("it starts no thread").into()
    });
    if cfg!(target_family = "wasm") {
        return Ok(OF_A_PAGE.clone());
    }

    let pool = ThreadPoolBuilder::new().num_threads(threads).build().map(Arc::new);
    pool.map_err(|error| Error::Input(format!("cannot start {threads} threads: {error}")))
}

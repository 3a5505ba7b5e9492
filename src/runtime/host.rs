//! What the machine has.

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
    allowed.min(all / processes).max(1)
}

/// The bytes free on the machine, or within the container or the batch job.
pub fn free_memory() -> Option<u64> {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let mut system = System::new_with_specifics(memory).ok()?;
    let own = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[pid]),
            false,
            ProcessRefreshKind::nothing(),
        );
        system.process(pid)?.cgroup_limits()
    });
    let limits = own.into_iter().chain(system.cgroup_limits());
    limits
        .map(|limits| limits.total_memory.saturating_sub(limits.rss))
        .chain([system.available_memory()])
        .min()
}

pub fn description() -> String {
    let brand = cpus().and_then(|system| Some(system.cpus().first()?.brand().trim().to_owned()));
    let (os, arch) = (std::env::consts::OS, std::env::consts::ARCH);
    format!("{}, {} cores, {os} {arch}", brand.as_deref().unwrap_or("unknown CPU"), cores(1))
}

//! What the machine has.

use super::limits;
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
    let (mut system, pid) =
        (System::new_with_specifics(memory).ok()?, sysinfo::get_current_pid().ok());
    let refresh = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(pid.as_slice()), false, refresh);
    let own = pid.and_then(|pid| system.process(pid));
    // macOS counts as available what other programs are using.
    let machine =
        [system.available_memory(), system.total_memory().saturating_sub(system.used_memory())];
    let shared = limits::within_control_groups().into_iter();
    let each = [
        limits::slurm_memory(processes),
        limits::below_ulimit(threads, own.map_or(0, |own| own.virtual_memory())),
    ];
    shared
        .chain(machine)
        .map(|bytes| bytes / processes as u64)
        .chain(each.into_iter().flatten())
        .min()
}

pub fn description() -> String {
    let brand = cpus().and_then(|system| Some(system.cpus().first()?.brand().trim().to_owned()));
    let (os, arch) = (std::env::consts::OS, std::env::consts::ARCH);
    format!("{}, {} cores, {os} {arch}", brand.as_deref().unwrap_or("unknown CPU"), cores(1))
}

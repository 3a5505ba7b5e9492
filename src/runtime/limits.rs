//! What a batch system or `ulimit` allows, where that is less than the machine has.

use std::env;

/// The address space that a thread takes for its stack and its allocator, without using it.
#[cfg(unix)]
const RESERVED_PER_THREAD: u64 = 72 << 20;

pub fn variable(name: &str) -> Option<u64> {
    env::var(name).ok()?.trim().parse().ok().filter(|&number| number > 0)
}

/// For each of so many processes on this machine.
pub fn slurm_cores(processes: usize) -> Option<usize> {
    let shared = || variable("SLURM_CPUS_ON_NODE").map(|cores| cores / processes as u64);
    variable("SLURM_CPUS_PER_TASK").or_else(shared).map(|cores| cores as usize)
}

/// For each of so many processes on this machine.
pub fn slurm_memory(processes: usize) -> Option<u64> {
    let by_core = || {
        Some(
            variable("SLURM_MEM_PER_CPU")?
                .saturating_mul(slurm_cores(processes).unwrap_or(1) as u64),
        )
    };
    let mebibytes =
        variable("SLURM_MEM_PER_NODE").map(|all| all / processes as u64).or_else(by_core);
    mebibytes.map(|mebibytes| mebibytes.saturating_mul(1 << 20))
}

/// What `ulimit -v` and `ulimit -d` leave to a process with so many threads, which has `mapped` bytes.
#[cfg(unix)]
pub fn below_ulimit(threads: usize, mapped: u64) -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    let room =
        |all: u64| all.saturating_sub(mapped + RESERVED_PER_THREAD * threads as u64).max(all / 8);
    let addresses = getrlimit(Resource::As).current.map(room);
    let data = getrlimit(Resource::Data).current;
    addresses.into_iter().chain(data).min()
}

#[cfg(not(unix))]
pub fn below_ulimit(_threads: usize, _mapped: u64) -> Option<u64> {
    None
}

//! What a batch system, a control group or `ulimit` allows, where that is less than the machine has.

use std::{env, fs, path::Path};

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

/// What is left until Linux throttles this process's control group.
pub fn below_memory_high() -> Option<u64> {
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    room_in_group(
        Path::new("/sys/fs/cgroup"),
        groups.lines().find_map(|line| line.strip_prefix("0::/"))?,
    )
}

fn room_in_group(root: &Path, group: &str) -> Option<u64> {
    let room = |group: &Path| {
        let read = |name| fs::read_to_string(root.join(group).join(name)).unwrap_or_default();
        // The rest of a group's memory is cache, which gives way.
        let used =
            read("memory.stat").lines().find_map(|line| line.strip_prefix("anon ")?.parse().ok());
        Some(read("memory.high").trim().parse::<u64>().ok()?.saturating_sub(used.unwrap_or(0)))
    };
    Path::new(group).ancestors().filter_map(room).min()
}

/// What `ulimit -v` and `ulimit -d` leave to a process with so many threads, which has `mapped` bytes.
#[cfg(unix)]
pub fn below_ulimit(threads: usize, mapped: u64) -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    let room =
        |all: u64| all.saturating_sub(mapped + RESERVED_PER_THREAD * threads as u64).max(all / 8);
    getrlimit(Resource::As)
        .current
        .map(room)
        .into_iter()
        .chain(getrlimit(Resource::Data).current)
        .min()
}

#[cfg(not(unix))]
pub fn below_ulimit(_threads: usize, _mapped: u64) -> Option<u64> {
    None
}

#[cfg(test)]
#[test]
fn the_tightest_enclosing_group_decides() {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir_all(root.path().join("job/step/task")).unwrap();
    assert_eq!(room_in_group(root.path(), "job/step/task"), None);
    for (file, text) in [
        ("job/memory.high", "9000\n"),
        ("job/memory.stat", "anon 2500\nfile 6000\n"),
        ("job/step/memory.high", "8000\n"),
        ("job/step/task/memory.high", "max\n"),
    ] {
        fs::write(root.path().join(file), text).unwrap();
    }
    assert_eq!(room_in_group(root.path(), "job/step/task"), Some(6500));
}

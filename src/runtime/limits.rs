//! What a batch system, a control group or `ulimit` allows, where that is less than the machine has.

use itertools::Itertools;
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

/// The files in which one version of control groups keeps a group's memory.
struct Hierarchy {
    /// As `/proc/self/cgroup` names it, and its folder.
    controller: &'static str,
    limits: &'static [&'static str],
    /// The lines of `memory.stat` that are no cache, which would give way.
    used: [&'static str; 2],
}

const HIERARCHIES: [Hierarchy; 2] = [
    Hierarchy { controller: "", limits: &["memory.max", "memory.high"], used: ["anon", "shmem"] },
    Hierarchy {
        controller: "memory",
        limits: &["memory.limit_in_bytes"],
        used: ["total_rss", "total_shmem"],
    },
];

impl Hierarchy {
    /// A group's own limit, less what that same group uses.
    fn room_in(&self, group: &Path) -> Option<u64> {
        let read = |name: &str| fs::read_to_string(group.join(name)).unwrap_or_default();
        let limit =
            self.limits.iter().filter_map(|name| read(name).trim().parse::<u64>().ok()).min()?;

        let statistics = read("memory.stat");
        let lines = statistics.lines().filter_map(|line| line.split_once(' '));
        let used = lines.filter(|(name, _)| self.used.contains(name));
        Some(limit.saturating_sub(used.filter_map(|(_, bytes)| bytes.parse::<u64>().ok()).sum()))
    }
}

/// What is left until Linux throttles or ends this process for its control groups' sake.
pub fn within_control_groups() -> Option<u64> {
    room_in_groups(Path::new("/sys/fs/cgroup"), &fs::read_to_string("/proc/self/cgroup").ok()?)
}

fn room_in_groups(root: &Path, memberships: &str) -> Option<u64> {
    let room = |line: &str| {
        let [_, controllers, group] = line.splitn(3, ':').collect_array()?;
        let is_named = |kind: &&Hierarchy| controllers.split(',').contains(&kind.controller);
        let hierarchy = HIERARCHIES.iter().find(is_named)?;

        let enclosing = Path::new(group.trim_start_matches('/')).ancestors();
        enclosing.filter_map(|group| hierarchy.room_in(&root.join(controllers).join(group))).min()
    };
    memberships.lines().filter_map(room).min()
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
fn each_limit_is_set_against_the_use_of_its_own_group() {
    let root = tempfile::tempdir().unwrap();
    let put = |file: &str, text: &str| {
        let file = root.path().join(file);
        fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(file, text)).unwrap();
    };
    let room = |memberships| room_in_groups(root.path(), memberships);
    assert_eq!(room("0::/job/step/task\n"), None);

    put("job/memory.max", "9000\n");
    put("job/memory.stat", "anon 2000\nanon_thp 700\nfile 6000\nshmem 500\n");
    put("job/step/memory.max", "8000\n");
    put("job/step/memory.stat", "anon 100\n");
    put("job/step/task/memory.max", "max\n");
    assert_eq!(room("0::/job/step/task\n"), Some(6500));
    put("job/step/memory.high", "5000\n");
    assert_eq!(room("0::/job/step/task\n"), Some(4900));

    put("memory/job/memory.limit_in_bytes", "4000\n");
    put("memory/job/memory.stat", "rss 1\ntotal_rss 3000\ntotal_cache 900\n");
    put("memory/job/step/memory.limit_in_bytes", "2000\n");
    assert_eq!(room("5:cpu,cpuacct:/job\n4:memory:/job/step\n"), Some(1000));
}

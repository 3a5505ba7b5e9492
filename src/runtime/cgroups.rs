//! The memory that Linux's control groups leave to this process.
//!
//! `sysinfo` reads them too, but it counts cached files as used and overlooks `memory.high`. A run that
//! had just written a checkpoint would seem to have no room.

use procfs_core::{FromBufRead, ProcessCGroup, ProcessCGroups};
use std::{fs, path::Path};

/// The files in which one version of control groups keeps a group's memory.
struct Hierarchy {
    limits: &'static [&'static str],
    /// The lines of `memory.stat` that are no cache, which would give way.
    used: [&'static str; 2],
}

const VERSION_1: Hierarchy =
    Hierarchy { limits: &["memory.limit_in_bytes"], used: ["total_rss", "total_shmem"] };
const VERSION_2: Hierarchy =
    Hierarchy { limits: &["memory.max", "memory.high"], used: ["anon", "shmem"] };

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
pub fn room() -> Option<u64> {
    room_in_groups(Path::new("/sys/fs/cgroup"), &fs::read_to_string("/proc/self/cgroup").ok()?)
}

fn room_in_groups(root: &Path, memberships: &str) -> Option<u64> {
    let room = |group: &ProcessCGroup| {
        let hierarchy = match &group.controllers[..] {
            [] => VERSION_2,
            named if named.iter().any(|name| name == "memory") => VERSION_1,
            _ => return None,
        };
        let top = root.join(group.controllers.join(","));
        let enclosing = Path::new(group.pathname.trim_start_matches('/')).ancestors();
        enclosing.filter_map(|folder| hierarchy.room_in(&top.join(folder))).min()
    };
    let ProcessCGroups(groups) = ProcessCGroups::from_buf_read(memberships.as_bytes()).ok()?;
    groups.iter().filter_map(room).min()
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

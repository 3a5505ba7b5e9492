//! Finds out before a run whether its files will fit their disks.

use super::space;
use crate::{
    bytes::Bytes,
    error::{At, Result, bail},
};
use itertools::Itertools;
use std::{fs, io, path::Path};

/// Room that a run will take in a folder which exists.
pub struct Need<'a> {
    pub what: &'static str,
    pub folder: &'a Path,
    pub bytes: u64,
}

#[cfg(unix)]
fn disk_of(folder: &Path) -> io::Result<u64> {
    fs::metadata(folder).map(|folder| std::os::unix::fs::MetadataExt::dev(&folder))
}

#[cfg(not(unix))]
fn disk_of(folder: &Path) -> io::Result<Option<std::path::PathBuf>> {
    Ok(fs::canonicalize(folder)?.ancestors().last().map(Path::to_path_buf))
}

/// Refuses needs that one disk cannot meet together.
pub fn check(needs: &[Need<'_>]) -> Result<()> {
    let needs = needs.iter().filter(|need| need.bytes > 0);
    let placed: Vec<_> = needs
        .map(|need| disk_of(need.folder).at(need.folder).map(|disk| (disk, need)))
        .try_collect()?;

    for together in placed.into_iter().into_group_map().values() {
        let folder = together[0].folder;
        // Some network file systems do not say how large they are.
        let Some(disk) = space::around(folder).ok().filter(|disk| disk.total > 0) else {
            continue;
        };

        let needed = together.iter().map(|need| need.bytes).fold(0, u64::saturating_add);
        if needed > disk.free {
            let parts =
                together.iter().map(|need| format!("{} for {}", Bytes(need.bytes), need.what));
            bail!(
                TooLarge,
                "the disk of {} has {} free, and the run needs {}",
                folder.display(),
                Bytes(disk.free),
                parts.format(" and ")
            );
        }
    }
    Ok(())
}

#[cfg(test)]
#[test]
fn needs_on_one_disk_add_up() {
    let folders = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let bytes = space::around(folders[0].path()).unwrap().free / 5 * 2;
    let needs = itertools::izip!(["a", "b", "c"], &folders)
        .map(|(what, folder)| Need { what, folder: folder.path(), bytes })
        .collect_vec();

    check(&needs[..2]).unwrap();
    let refusal = check(&needs).unwrap_err().to_string();
    assert!(refusal.ends_with(&format!("{0} for a and {0} for b and {0} for c", Bytes(bytes))));
}

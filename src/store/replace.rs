//! Keeps an output from destroying what is there. It is written as a draft, and gets its name only
//! once it is whole and on the disk.

use super::{folder_of, sync_folder_of};
use crate::error::{At, Result, bail};
use std::{
    fs::{self, File},
    io::{self, Write},
    path::{self, Path, PathBuf},
};

/// A file that is written in one go, after some work.
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    force: bool,
}

impl OutputFile {
    /// Fails if it could not be written, and changes nothing.
    pub fn new(name: &Path, force: bool) -> Result<Self> {
        let path = destination(name)?;
        if path.is_file() {
            File::options().append(true).open(&path).at(name)?;
        }
        tempfile::tempfile_in(folder_of(&path)).at(name)?;
        Ok(Self { path, force })
    }

    /// As [`check`], unless it is forced.
    pub fn check_replaceable(
        &self,
        objection: impl FnOnce(File) -> io::Result<Option<String>>,
    ) -> Result<()> {
        if self.force { Ok(()) } else { check(&self.path, objection) }
    }

    /// If this fails, the file is as it was.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let draft = self.path.with_added_extension(format!("{}.partial", std::process::id()));
        write_draft(&draft, |file| file.write_all(bytes).at(&self.path))?;
        publish(&draft, &self.path).inspect_err(|_| drop(fs::remove_file(&draft)))
    }
}

/// The file that an output of this name goes to. A link stays a link, so it is followed, even to a
/// file that is yet to be made.
pub fn destination(name: &Path) -> Result<PathBuf> {
    let mut path = name.to_owned();
    // The system has then found an end to the links.
    match fs::metadata(name) {
        Ok(found) if is_device(&found) => {
            bail!(Input, "{} is a device, not a file", name.display())
        }
        Err(fault) if fault.kind() != io::ErrorKind::NotFound => return Err(fault).at(name),
        _ => {}
    }

    while let Ok(target) = fs::read_link(&path) {
        path = path.parent().unwrap_or(&path).join(target);
    }

    // `Path` takes "new/" and "new/." for "new".
    let text = path.to_string_lossy();
    let last = text.rsplit(path::is_separator).next().unwrap_or_default();
    if path.is_dir() || matches!(last, "" | "." | "..") {
        bail!(Input, "{text:?} names a folder; give a file's name");
    }
    Ok(path)
}

#[cfg(unix)]
fn is_device(found: &fs::Metadata) -> bool {
    use std::os::unix::fs::FileTypeExt;
    found.file_type().is_char_device() || found.file_type().is_block_device()
}

#[cfg(not(unix))]
fn is_device(_: &fs::Metadata) -> bool {
    false
}

/// Passes if nothing is there, or an empty file, or one to which `objection` has none. An objection
/// is a phrase to follow the file's name.
pub fn check(
    path: &Path,
    objection: impl FnOnce(File) -> io::Result<Option<String>>,
) -> Result<()> {
    let objection = match fs::symlink_metadata(path) {
        Err(_) => None,
        Ok(found) if !found.is_file() => Some("is not a plain file".into()),
        Ok(found) if found.len() == 0 => None,
        Ok(_) => File::open(path).and_then(objection).at(path)?,
    };
    if let Some(objection) = objection {
        let name = path.display();
        bail!(Input, "{name} exists, and {objection}; use another name, or `force` to replace it");
    }
    Ok(())
}

/// Leaves a draft that is whole and on the disk, or else none.
pub fn write_draft<T>(draft: &Path, write: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
    // A new file, in case another run is still writing to an old one.
    drop(fs::remove_file(draft));
    let mut file = File::create(draft).at(draft)?;

    let written = write(&mut file).and_then(|value| file.sync_all().at(draft).map(|()| value));
    written.inspect_err(|_| drop(fs::remove_file(draft)))
}

pub fn publish(draft: &Path, name: &Path) -> Result<()> {
    fs::rename(draft, name).at(name)?;
    sync_folder_of(name);
    Ok(())
}

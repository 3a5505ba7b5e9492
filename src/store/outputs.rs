//! Keeps two outputs of one command from being one file.

use super::{checkpoint, log, replace, table};
use crate::error::{Result, bail};
use std::path::{self, Component, Path, PathBuf};

/// The files that some work is to write.
#[derive(Clone, Debug, Default)]
pub struct Outputs(Vec<(String, PathBuf)>);

impl Outputs {
    /// Refuses a file that another output has, under whatever name. It need not exist yet. `what` names the
    /// output in that message.
    pub fn claim(&mut self, what: &str, name: &Path) -> Result<()> {
        let file = true_name(name);
        if let Some((other, _)) =
            self.0.iter().find(|(other, known)| *known == file && other != what)
        {
            bail!(
                Input,
                "{} is named for two outputs, {other} and {what}; use another name",
                name.display()
            );
        }
        self.0.push((what.into(), file));
        Ok(())
    }

    /// Every file that a job with these settings may write.
    pub(crate) fn claim_for_job(
        &mut self,
        checkpoint: Option<&Path>,
        save: Option<&Path>,
        record: Option<&Path>,
    ) -> Result<()> {
        if let Some(folder) = checkpoint {
            self.claim("`checkpoint`", folder)?;
            for name in checkpoint::FILES {
                self.claim("`checkpoint`", &folder.join(name))?;
            }
        }
        if let Some(name) = save {
            self.claim("`save`", name)?;
            self.claim("`save`", &table::partial_path(name))?;
        }
        if let Some(name) = record {
            self.claim("`record`", name)?;
            self.claim("`record`", &log::turn_path(name))?;
        }
        Ok(())
    }
}

/// With every link followed, and no `.` or `..`.
fn true_name(name: &Path) -> PathBuf {
    let mut known = PathBuf::new();
    for part in path::absolute(name).as_deref().unwrap_or(name).components() {
        if part == Component::ParentDir {
            known.pop();
            continue;
        }
        known.push(part);
        // A link may lead to what is yet to be made.
        let dangling = || {
            replace::destination(&known).ok().filter(|end| *end != known).map(|end| true_name(&end))
        };
        known = known.canonicalize().ok().or_else(dangling).unwrap_or(known);
    }

    // Their usual file systems take no notice of case.
    if cfg!(any(windows, target_os = "macos")) {
        known.to_string_lossy().to_lowercase().into()
    } else {
        known
    }
}

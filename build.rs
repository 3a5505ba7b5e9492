//! Tells the crate which commit it is built from, for its records.

use std::{path::Path, process::Command};

/// All that decides a result.
const SOURCES: [&str; 4] = ["src", "shaders", "games", "Cargo.lock"];

const MODIFIED: &str = "-modified";

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").arg("--no-optional-locks").args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}

fn commit() -> Option<String> {
    // A copy of the source may lie in the repository of some other project.
    if !Path::new(".git").exists() {
        return None;
    }
    let head = git(&["rev-parse", "HEAD"])?;
    let changes = git(&[&["status", "--porcelain", "--"][..], &SOURCES].concat())?;
    Some(if changes.is_empty() { head } else { head + MODIFIED })
}

fn main() {
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
    }
    let commit = commit().unwrap_or_default();
    println!("cargo::rustc-env=ZECKGAME_COMMIT={commit}");

    // Committing the changes touches no source, and gives them a name.
    if commit.ends_with(MODIFIED)
        && let Some(log) = git(&["rev-parse", "--git-path", "logs/HEAD"])
    {
        println!("cargo::rerun-if-changed={log}");
    }
}

//! Catches a run in the midst of its work.

use crate::support::{Desk, Ran, wait_until};
use std::{
    fs,
    process::{Child, Command},
};

pub const SAVING: &str = "--checkpoint saves --checkpoint-every 0";

pub fn latest(desk: &Desk) -> Vec<u8> {
    fs::read(desk.path("saves/latest.ckpt")).unwrap_or_default()
}

/// Starts a run, and lets it save a few times in the midst of its last n.
pub fn start(desk: &Desk, arguments: &str) -> Child {
    start_command(desk, &mut desk.command(&format!("{arguments} {SAVING}")))
}

pub fn start_command(desk: &Desk, command: &mut Command) -> Child {
    let mut seen = latest(desk);
    let mut saves = 0;
    let mut child = command.spawn().unwrap();
    wait_until(|| {
        let now = latest(desk);
        saves += usize::from(now != seen && now.len() > 3000);
        seen = now;
        saves >= 3 || child.try_wait().unwrap().is_some()
    });
    child
}

pub fn signal(child: Child, name: &str) -> Ran {
    Ran::of(&mut Desk::new().tool("sh", &format!("-c 'kill -{name} {}'", child.id())));
    child.wait_with_output().unwrap().into()
}

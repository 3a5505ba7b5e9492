//! The `zeckgame` program.

use std::{env, process::ExitCode};

fn main() -> ExitCode {
    // Mesa's layer for choosing a device prints a false alarm where there is no desktop session,
    // and this program chooses for itself.
    if cfg!(target_os = "linux") && env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet, so nothing reads the environment meanwhile.
        unsafe { env::set_var("NODEVICE_SELECT", "1") };
    }
    zeckgame::main()
}

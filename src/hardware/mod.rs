//! Finding, testing and timing the machine's devices.

mod adapters;
mod lap;
mod profile;
mod rehearsal;
mod selftest;
mod timing;

pub use crate::gpu::{Traffic, panic_is_expected};
pub use adapters::{AdapterInfo, adapter, adapters, advice, chosen, cpu, description};
pub use profile::{Profile, profile};
pub use rehearsal::{Rehearsal, rehearse, shaders};
pub use selftest::{SelfTest, Verdict};
pub use timing::{Timing, cpu_bandwidth, gpu_bandwidth, threads, time, time_ranked};

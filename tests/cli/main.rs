//! The program, run as a user would run it.

mod answers;
mod bad_input;
#[cfg(unix)]
mod checkpoints;
mod commands;
mod documents;
mod gpu;
#[cfg(feature = "mpi")]
mod mpi;
mod pictures;
mod rules;
mod support;
mod tables;

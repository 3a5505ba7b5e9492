//! The program, run as a user would run it.

mod answers;
mod bad_input;
#[cfg(unix)]
mod checkpoints;
mod commands;
mod documents;
mod files;
mod gpu;
#[cfg(unix)]
mod machines;
#[cfg(feature = "mpi")]
mod mpi;
mod pictures;
mod positions;
mod records;
mod rules;
mod strategies;
mod support;
mod tables;

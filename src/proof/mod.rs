//! Theorems for every n, by strategy stealing. docs/proofs.md explains the method.
//!
//! ```text
//! opening  →  constraints  →  search, with sat  →  cases  →  argument  →  check  →  theorem
//! ```
//!
//! Here only `argument`, `check` and `theorem` have to be trusted. A fault before them can lose a proof, but
//! cannot make a false one.

pub mod argument;
mod cases;
mod certificate;
mod check;
pub mod constraints;
mod file;
pub mod opening;
pub mod prover;
mod sat;
mod search;
#[cfg(test)]
mod tests;
mod theorem;

pub use certificate::Certificate;
pub use file::CertificateFile;
pub use theorem::{Proof, ProofSearch, range};

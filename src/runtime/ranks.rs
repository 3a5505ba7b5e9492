//! Whether this process is one of several that an MPI launcher started.

use super::{
    limits::variable,
    peers::{Alone, Peers},
};
use crate::error::Result;
use std::{env, sync::Arc};

/// The processes that share a run; see [`Solver::on_ranks`](crate::Solver::on_ranks).
///
/// MPI ends once this and every solver on it are dropped, which waits for the other ranks.
#[derive(Clone)]
pub struct Ranks(pub(crate) Arc<dyn Peers>);

/// How many ranks there are at least, if a launcher started this process. Open MPI and MPICH tell
/// their processes, and Slurm's `srun --mpi=pmix` gives only a rank and its own count of tasks.
fn launched() -> Option<u64> {
    let by_pmix = || {
        let tasks = variable("SLURM_STEP_NUM_TASKS").unwrap_or(1);
        env::var_os("PMIX_RANK").map(|_| tasks.max(1 + variable("PMIX_RANK").unwrap_or(0)))
    };
    variable("OMPI_COMM_WORLD_SIZE").or_else(|| variable("PMI_SIZE")).or_else(by_pmix)
}

impl Ranks {
    /// This process and no other.
    pub fn alone() -> Self {
        Self(Arc::new(Alone))
    }

    /// Joins the other ranks if a launcher started this process, which can be done only once.
    /// Without the feature `mpi`, being one of several is an error.
    pub fn detect() -> Result<Self> {
        #[cfg(feature = "mpi")]
        if launched().is_some() {
            return Ok(Self(Arc::new(super::mpi::World::join()?)));
        }
        if launched() > Some(1) {
            let advice = "each rank would do the whole job; build zeckgame with the feature mpi";
            return Err(crate::error::Error::Input(advice.into()));
        }
        Ok(Self::alone())
    }

    /// This process's number, from 0.
    pub fn rank(&self) -> usize {
        self.0.rank()
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.0.ranks()
    }

    /// Under MPI, ends every rank with this exit code; otherwise does nothing. A rank that has
    /// failed must call this, or the others may wait for it for ever.
    pub fn abort(&self, code: u8) {
        self.0.abort(code);
    }
}

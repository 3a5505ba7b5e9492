//! Whether this process is one of several that an MPI launcher started.

use super::peers::{Alone, Peers};
use crate::error::Result;
use std::{env, sync::Arc};

/// The processes that share a run; see [`Solver::on_ranks`](crate::Solver::on_ranks).
///
/// MPI ends once this and every solver on it are dropped, which waits for the other ranks.
#[derive(Clone)]
pub struct Ranks(pub(crate) Arc<dyn Peers>);

/// The number of ranks, as the launchers of Open MPI and MPICH tell their processes.
fn launched() -> Option<u32> {
    ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE"].iter().find_map(|name| env::var(name).ok()?.parse().ok())
}

impl Ranks {
    /// This process and no other.
    pub fn alone() -> Self {
        Self(Arc::new(Alone))
    }

    /// Joins the other ranks if a launcher started this process, which can be done only once.
    /// Without the feature `mpi`, being one of several is an error.
    pub fn detect() -> Result<Self> {
        // Slurm's `srun --mpi=pmix` sets only the second.
        #[cfg(feature = "mpi")]
        if launched().is_some() || env::var_os("PMIX_RANK").is_some() {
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

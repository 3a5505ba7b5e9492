//! Whether this process is one of several that an MPI launcher started.

use super::console::say;
use crate::{
    engine::peers::{Alone, Peers},
    error::{Error, Result},
};
use std::{env, process::ExitCode, sync::Arc};

#[cfg(feature = "mpi")]
use crate::engine::mpi::World;

/// The number of ranks, as the launchers of Open MPI and MPICH tell their processes.
fn launched_ranks() -> Option<u32> {
    ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE"].iter().find_map(|name| env::var(name).ok()?.parse().ok())
}

pub enum Launch {
    Alone,
    #[cfg(feature = "mpi")]
    Mpi(World),
}

impl Launch {
    #[cfg(feature = "mpi")]
    pub fn detect() -> Result<Self> {
        // Slurm's `srun --mpi=pmix` sets only the second.
        if launched_ranks().is_some() || env::var_os("PMIX_RANK").is_some() {
            return World::join().map(Self::Mpi);
        }
        Ok(Self::Alone)
    }

    #[cfg(not(feature = "mpi"))]
    pub fn detect() -> Result<Self> {
        if launched_ranks() > Some(1) {
            let advice = "each rank would do the whole job; build zeckgame with `--features mpi`";
            return Err(Error::Input(advice.into()));
        }
        Ok(Self::Alone)
    }

    pub fn peers(&self) -> Arc<dyn Peers> {
        match self {
            Self::Alone => Arc::new(Alone),
            #[cfg(feature = "mpi")]
            Self::Mpi(world) => Arc::new(world.ranks),
        }
    }

    /// Ends the job, on every rank.
    pub fn fail(self, code: u8, error: Option<Error>) -> ExitCode {
        let rank = self.peers().rank();
        if rank > 0 {
            // If all ranks have this error, the first will report it and end the job meanwhile.
            std::thread::sleep(std::time::Duration::from_secs(2));
        }
        match error {
            Some(error) if rank > 0 => say(&format!("error on rank {rank}: {error}")),
            Some(error) => say(&format!("error: {error}")),
            None => {}
        }
        match self {
            Self::Alone => code.into(),
            #[cfg(feature = "mpi")]
            Self::Mpi(world) => world.abort(code),
        }
    }
}

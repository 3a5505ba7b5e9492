//! [`Peers`] over MPI. No other module touches MPI.

use super::peers::{Message, Peers};
use crate::error::{Result, bail};
use mpi::{
    Threading, collective::SystemOperation, environment::Universe, topology::SimpleCommunicator,
    traits::*,
};

/// MPI, from its start until this is dropped, which waits for the other ranks.
pub struct World {
    _universe: Universe,
    rank: usize,
    ranks: usize,
    on_node: (usize, usize),
    node: usize,
}

impl World {
    pub fn join() -> Result<Self> {
        // The sweep runs on a thread of the pool, and only ever on one at a time.
        let Some((universe, Threading::Serialized | Threading::Multiple)) =
            mpi::initialize_with_threading(Threading::Serialized)
        else {
            bail!(Input, "this MPI library cannot be used from threads (MPI_THREAD_SERIALIZED)");
        };

        let world = universe.world();
        let place = |group: &SimpleCommunicator| (group.rank() as usize, group.size() as usize);
        let machine = world.split_shared(world.rank());
        let (rank, ranks) = place(&world);
        let on_node = place(&machine);
        let mut node = rank;
        machine.process_at_rank(0).broadcast_into(&mut node);
        Ok(Self { _universe: universe, rank, ranks, on_node, node })
    }
}

impl Peers for World {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.ranks
    }

    fn on_node(&self) -> (usize, usize) {
        self.on_node
    }

    fn node(&self) -> usize {
        self.node
    }

    fn exchange(&self, outgoing: Vec<Message<'_>>, mut incoming: Vec<Message<'_>>) {
        // MPI counts in 32 bits.
        const PIECE: usize = 1 << 28;
        let world = SimpleCommunicator::world();
        mpi::request::scope(|scope| {
            let mut requests = Vec::new();
            for (rank, words) in &outgoing {
                let to = world.process_at_rank(*rank as i32);
                requests.extend(words.chunks(PIECE).map(|piece| to.immediate_send(scope, piece)));
            }

            for (rank, words) in &mut incoming {
                let from = world.process_at_rank(*rank as i32);
                let pieces = words.chunks_mut(PIECE);
                requests.extend(pieces.map(|piece| from.immediate_receive_into(scope, piece)));
            }
            for request in requests {
                request.wait_without_status();
            }
        });
    }

    fn sum(&self, numbers: &mut [u64]) {
        // Adding halves cannot overflow, which MPI leaves undefined.
        let own: Vec<u64> =
            numbers.iter().flat_map(|&number| [number & 0xffff_ffff, number >> 32]).collect();
        let mut sums = vec![0u64; own.len()];
        SimpleCommunicator::world().all_reduce_into(
            &own[..],
            &mut sums[..],
            SystemOperation::sum(),
        );
        for (number, [low, high]) in numbers.iter_mut().zip(sums.as_chunks().0) {
            *number = low.wrapping_add(high << 32);
        }
    }

    fn broadcast(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let world = SimpleCommunicator::world();
        let first = world.process_at_rank(0);
        let mut length = bytes.len() as u64;
        first.broadcast_into(&mut length);
        bytes.resize(length as usize, 0);
        first.broadcast_into(&mut bytes[..]);
        bytes
    }

    fn abort(&self, code: u8) {
        SimpleCommunicator::world().abort(code.into())
    }
}

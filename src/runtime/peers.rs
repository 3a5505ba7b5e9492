//! The processes that share a run. All of them make each sum and broadcast, in one order.

/// The rank at the other end, and the words.
pub type Message<'a> = (usize, &'a mut [u32]);

pub trait Peers: Send + Sync {
    fn rank(&self) -> usize;

    fn ranks(&self) -> usize;

    /// This process's rank among those on its machine, and their number.
    fn on_node(&self) -> (usize, usize);

    /// The lowest rank on this machine, which tells it from the others.
    fn node(&self) -> usize;

    /// Sends some messages and receives others, at most one of each for a rank. Those ranks must
    /// make the matching calls; the others need not.
    fn exchange(&self, outgoing: Vec<Message<'_>>, incoming: Vec<Message<'_>>);

    /// Replaces each number by its wrapping sum over all ranks.
    fn sum(&self, numbers: &mut [u64]);

    /// The bytes that the first rank passes.
    fn broadcast(&self, bytes: Vec<u8>) -> Vec<u8>;

    /// Ends every rank, if there is a way to.
    fn abort(&self, _code: u8) {}
}

/// A run of one process.
pub struct Alone;

impl Peers for Alone {
    fn rank(&self) -> usize {
        0
    }

    fn ranks(&self) -> usize {
        1
    }

    fn on_node(&self) -> (usize, usize) {
        (0, 1)
    }

    fn node(&self) -> usize {
        0
    }

    fn exchange(&self, outgoing: Vec<Message<'_>>, incoming: Vec<Message<'_>>) {
        for ((_, from), (_, to)) in outgoing.iter().zip(incoming) {
            to.copy_from_slice(from);
        }
    }

    fn sum(&self, _: &mut [u64]) {}

    fn broadcast(&self, bytes: Vec<u8>) -> Vec<u8> {
        bytes
    }
}

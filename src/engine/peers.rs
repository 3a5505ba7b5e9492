//! The processes that share a run. Each method is collective: all ranks call it, in one order.

pub trait Peers: Send + Sync {
    fn rank(&self) -> usize;

    fn ranks(&self) -> usize;

    /// This process's rank among those on its machine, and their number.
    fn on_node(&self) -> (usize, usize);

    /// Sends each message to its rank, and returns those expected: from these ranks, of these
    /// lengths. Messages between two ranks keep their order.
    fn exchange(
        &self,
        outgoing: Vec<(usize, Vec<u32>)>,
        expected: &[(usize, usize)],
    ) -> Vec<Vec<u32>>;

    /// Replaces each number by its wrapping sum over all ranks.
    fn sum(&self, numbers: &mut [u64]);

    /// The bytes that the first rank passes.
    fn broadcast(&self, bytes: Vec<u8>) -> Vec<u8>;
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

    fn exchange(&self, outgoing: Vec<(usize, Vec<u32>)>, _: &[(usize, usize)]) -> Vec<Vec<u32>> {
        outgoing.into_iter().map(|(_, words)| words).collect()
    }

    fn sum(&self, _: &mut [u64]) {}

    fn broadcast(&self, bytes: Vec<u8>) -> Vec<u8> {
        bytes
    }
}

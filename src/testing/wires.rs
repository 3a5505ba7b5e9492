//! Ranks as threads, which can try far more games and cuts than `mpirun` could.

use crate::runtime::peers::{Message, Peers};
use itertools::Itertools;
use std::{
    sync::{
        Mutex,
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::Duration,
};

/// One rank's ends of a channel to and from each rank. They close if that rank fails.
pub struct Wires {
    rank: usize,
    to: Vec<Sender<Vec<u8>>>,
    from: Vec<Mutex<Receiver<Vec<u8>>>>,
}

/// Runs a rank on each of so many threads.
pub fn on_ranks<T: Send>(ranks: usize, rank: impl Fn(Wires) -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let spawn = |peers| scope.spawn(|| rank(peers));
        let threads = Wires::connect(ranks).into_iter().map(spawn).collect_vec();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

impl Wires {
    fn connect(ranks: usize) -> Vec<Self> {
        let mut all = (0..ranks).map(|rank| Self { rank, to: vec![], from: vec![] }).collect_vec();
        for (from, to) in (0..ranks).cartesian_product(0..ranks) {
            let (sender, receiver) = mpsc::channel();
            all[from].to.push(sender);
            all[to].from.push(Mutex::new(receiver));
        }
        all
    }

    fn receive(&self, rank: usize) -> Vec<u8> {
        // The patience is only against a hang.
        self.from[rank].lock().unwrap().recv_timeout(Duration::from_secs(300)).unwrap()
    }

    /// What each rank passes.
    fn gather(&self, own: &[u8]) -> Vec<Vec<u8>> {
        for to in &self.to {
            to.send(own.to_vec()).unwrap();
        }
        (0..self.ranks()).map(|rank| self.receive(rank)).collect()
    }
}

impl Peers for Wires {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.to.len()
    }

    fn on_node(&self) -> (usize, usize) {
        (self.rank, self.ranks())
    }

    fn node(&self) -> usize {
        0
    }

    fn exchange(&self, outgoing: Vec<Message<'_>>, incoming: Vec<Message<'_>>) {
        for (rank, words) in outgoing {
            self.to[rank].send(bytemuck::cast_slice(words).to_vec()).unwrap();
        }
        for (rank, words) in incoming {
            bytemuck::cast_slice_mut(words).copy_from_slice(&self.receive(rank));
        }
    }

    fn sum(&self, numbers: &mut [u64]) {
        let all = self.gather(bytemuck::cast_slice(numbers));
        for (index, number) in numbers.iter_mut().enumerate() {
            let terms = all.iter().map(|bytes| u64::from_ne_bytes(bytes.as_chunks().0[index]));
            *number = terms.fold(0, u64::wrapping_add);
        }
    }

    fn broadcast(&self, bytes: Vec<u8>) -> Vec<u8> {
        self.gather(&bytes).swap_remove(0)
    }
}

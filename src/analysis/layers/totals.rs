//! Sums over positions.

use crate::game::Layer;

/// The four totals of a [`Layer`]. They wrap, so that they can hold differences.
#[derive(Clone, Copy, Default)]
pub struct Totals(pub [u64; 4]);

impl Totals {
    pub fn of(degree: u64, losing: bool) -> Self {
        Self([1, degree, losing.into(), (degree == 0).into()])
    }

    pub fn add(&mut self, other: Self) {
        self.0 = std::array::from_fn(|i| self.0[i].wrapping_add(other.0[i]));
    }

    pub fn subtract(&mut self, other: Self) {
        self.0 = std::array::from_fn(|i| self.0[i].wrapping_sub(other.0[i]));
    }

    pub fn layer(self, index: u64) -> Layer {
        let [states, edges, losing, terminal] = self.0;
        Layer { index, states, edges, losing, terminal }
    }
}

/// Totals by depth, each less the one before, so that a run of depths costs two additions.
#[derive(Clone, Default)]
pub struct ByDepth(Vec<Totals>);

impl ByDepth {
    #[inline]
    pub fn add(&mut self, first: usize, last: usize, totals: Totals) {
        if self.0.len() < last + 2 {
            self.0.resize(last + 2, Totals::default());
        }
        self.0[first].add(totals);
        self.0[last + 1].subtract(totals);
    }

    pub fn layers(parts: &[Self]) -> Vec<Layer> {
        let mut running = Totals::default();
        let layer = |depth: usize| {
            for &change in parts.iter().filter_map(|part| part.0.get(depth)) {
                running.add(change);
            }
            running.layer(depth as u64)
        };
        (0..).map(layer).take_while(|layer| layer.states > 0).collect()
    }
}

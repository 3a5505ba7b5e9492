//! Layers of any size, and what is said of all those of one n.

use crate::{
    analysis::moments::Distribution,
    game::{Layer, LayersBy},
};
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A [`Layer`] whose positions need not have been labelled, and may be far too many for that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayerCount {
    /// The depth, the number of pieces, or the Grundy value.
    pub index: u64,
    /// How many positions there are.
    pub states: u128,
    /// The legal turns out of them.
    pub edges: u128,
    /// How many of them the player to move loses, if they were labelled.
    pub losing: Option<u128>,
    /// How many of them have no move.
    pub terminal: u128,
}

impl From<&Layer> for LayerCount {
    fn from(layer: &Layer) -> Self {
        let [states, edges, losing, terminal] =
            [layer.states, layer.edges, layer.losing, layer.terminal].map(u128::from);
        Self { index: layer.index, states, edges, losing: Some(losing), terminal }
    }
}

/// Sums over layers, which count a position once in each that has it.
/// [`Solver::count_positions`](crate::Solver::count_positions) counts it once.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerSummary {
    /// Of the positions.
    pub states: BigUint,
    /// Of the legal turns.
    pub edges: BigUint,
    /// Of the losing positions, if they were labelled.
    pub losing: Option<BigUint>,
    /// Of the positions with no move.
    pub terminal: BigUint,
    /// The first with the most positions.
    pub widest: LayerCount,
    /// The shortest and the longest game, for layers by depth.
    pub lengths: Option<(u64, u64)>,
    /// That of the layers' index, with each weighed by its positions.
    pub distribution: Distribution,
}

impl LayerSummary {
    /// For the layers of one problem.
    pub fn new(layers: &[LayerCount], by: LayersBy) -> Self {
        let ends = layers.iter().filter(|layer| layer.terminal > 0 && by == LayersBy::Depth);
        let weights = layers.iter().map(|layer| (layer.index, layer.states as f64));
        Self {
            states: layers.iter().map(|layer| layer.states).sum(),
            edges: layers.iter().map(|layer| layer.edges).sum(),
            losing: layers.iter().map(|layer| layer.losing).sum(),
            terminal: layers.iter().map(|layer| layer.terminal).sum(),
            widest: layers
                .iter()
                .rev()
                .max_by_key(|layer| layer.states)
                .copied()
                .unwrap_or_default(),
            lengths: ends.map(|layer| layer.index).minmax().into_option(),
            distribution: Distribution::from_weights(weights),
        }
    }

    /// `losing` over `states`.
    pub fn losing_share(&self) -> Option<f64> {
        Some(self.losing.as_ref()?.to_f64()? / self.states.to_f64()?)
    }
}

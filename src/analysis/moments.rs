//! Summaries of a distribution of game lengths, or of layers.

use super::lengths::Length;
use num_traits::ToPrimitive;

/// Lengths with their probabilities, which add up to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution(pub(crate) Vec<(u64, f64)>);

impl Distribution {
    /// Lengths, each with a weight in proportion to its probability.
    pub fn from_weights(weights: impl IntoIterator<Item = (u64, f64)>) -> Self {
        let weights: Vec<_> = weights.into_iter().collect();
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        Self(weights.into_iter().map(|(length, weight)| (length, weight / total)).collect())
    }

    /// When each turn is drawn uniformly.
    pub fn of_random_moves(lengths: &[Length]) -> Self {
        Self::from_weights(lengths.iter().map(|row| (row.length, row.probability.to_f64())))
    }

    /// When a whole game is drawn uniformly.
    pub fn of_random_games(lengths: &[Length]) -> Self {
        let excess =
            lengths.iter().map(|row| row.games.bits().saturating_sub(512)).max().unwrap_or(0);
        Self::from_weights(
            lengths.iter().map(|row| (row.length, (&row.games >> excess).to_f64().unwrap_or(0.0))),
        )
    }

    /// The expected length.
    pub fn mean(&self) -> f64 {
        self.0.iter().map(|&(length, chance)| length as f64 * chance).sum()
    }

    fn central(&self, order: i32) -> f64 {
        let mean = self.mean();
        self.0.iter().map(|&(length, chance)| (length as f64 - mean).powi(order) * chance).sum()
    }

    /// The second central moment.
    pub fn variance(&self) -> f64 {
        self.central(2)
    }

    /// Undefined if there is only one length.
    fn standardised(&self, order: i32) -> Option<f64> {
        (self.0.len() > 1).then(|| self.central(order) / self.variance().sqrt().powi(order))
    }

    /// `None` if there is only one length.
    pub fn skewness(&self) -> Option<f64> {
        self.standardised(3)
    }

    /// A Gaussian has 3.
    pub fn kurtosis(&self) -> Option<f64> {
        self.standardised(4)
    }

    /// The mean, the variance, the skewness and the kurtosis.
    pub fn moments(&self) -> [Option<f64>; 4] {
        [Some(self.mean()), Some(self.variance()), self.skewness(), self.kurtosis()]
    }

    /// The chance that this seat, counted from 1, moves last. A game with no move is the last seat's.
    pub fn last_move(&self, seat: u64, seats: u64) -> f64 {
        self.0
            .iter()
            .filter(|(length, _)| length.checked_rem(seats) == seat.checked_rem(seats))
            .fold(0.0, |sum, (_, chance)| sum + chance)
    }

    /// The density of the Gaussian with this mean and variance.
    pub fn gaussian(&self) -> impl Fn(f64) -> f64 + use<> {
        let mean = self.mean();
        let variance = self.variance();
        move |x| {
            (-(x - mean).powi(2) / (2.0 * variance)).exp()
                / (std::f64::consts::TAU * variance).sqrt()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_biased_coin_has_its_known_moments() {
        let coin = Distribution::from_weights([(0, 4.0), (1, 1.0)]);
        let found =
            [coin.mean(), coin.variance(), coin.skewness().unwrap(), coin.kurtosis().unwrap()];
        assert!(found.iter().zip([0.2, 0.16, 1.5, 3.25]).all(|(a, b)| (a - b).abs() < 1e-12));
        assert_eq!([1, 2, 3].map(|seat| coin.last_move(seat, 3)), [0.2, 0.0, 0.8]);
    }
}

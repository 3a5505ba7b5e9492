//! Counts by a gauge's number.

/// Those of the numbers from `first` on.
#[derive(Clone, Default)]
pub struct Line {
    pub first: i32,
    pub counts: Vec<u128>,
}

/// The lines of one worth, by kind.
pub type Row = Vec<Line>;

impl Line {
    /// Of some lines, each moved along by so much.
    pub fn sum<'a>(parts: impl Iterator<Item = (&'a Self, i32)> + Clone) -> Self {
        let parts = parts.filter(|(line, _)| !line.counts.is_empty());
        let spans = parts.clone().map(|(line, shift)| {
            (line.first + shift, line.first + shift + line.counts.len() as i32)
        });
        let Some((first, end)) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
            return Self::default();
        };

        let mut counts = vec![0; (end - first) as usize];
        for (line, shift) in parts {
            add(&mut counts[(line.first + shift - first) as usize..], &line.counts, 1);
        }
        Self { first, counts }
    }
}

/// As far as the shorter goes. Counts wrap, so that they can hold differences.
pub fn add(sums: &mut [u128], counts: &[u128], times: i64) {
    let pairs = sums.iter_mut().zip(counts);
    match times {
        1 => pairs.for_each(|(sum, &count)| *sum = sum.wrapping_add(count)),
        -1 => pairs.for_each(|(sum, &count)| *sum = sum.wrapping_sub(count)),
        _ => pairs
            .for_each(|(sum, &count)| *sum = sum.wrapping_add(count.wrapping_mul(times as u128))),
    }
}

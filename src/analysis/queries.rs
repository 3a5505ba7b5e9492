//! Answers for a list of positions with any totals.

use super::labels::{self, Detail, Labels};
use crate::{
    error::Result,
    game::{Position, Problem, Variant},
    router::Router,
};
use itertools::Itertools;

/// Shows `visit` each position's index, with labels that hold it.
pub fn query(
    router: &Router,
    positions: &[Position],
    variant: Variant,
    detail: Detail,
    mut visit: impl FnMut(usize, &Labels) -> Result<()>,
) -> Result<()> {
    let by_total = (0..positions.len()).into_group_map_by(|&index| positions[index].total());

    // The largest goes first, since it is the one that may be refused.
    for (total, mut open) in by_total.into_iter().sorted().rev() {
        let usual = Problem::new(positions[open[0]].game(), variant, total).ok();
        // In a two-sided game, positions with as many pieces have little else in common.
        let usual = usual.filter(|usual| open.len() > 1 && !usual.game().is_two_sided());
        let mut shared = usual.and_then(|usual| router.route(&usual, &detail.question()).ok());

        // In some games the usual start does not reach every position.
        while let Some(&first) = open.first() {
            let labels = match shared.take() {
                Some(route) => labels::labels(route, detail)?,
                None => {
                    let own = Problem::starting_at(&positions[first], variant);
                    labels::covering(router, &own, detail)?
                }
            };
            for index in open.extract_if(.., |index| labels.contains(&positions[*index])) {
                visit(index, &labels)?;
            }
        }
    }
    Ok(())
}

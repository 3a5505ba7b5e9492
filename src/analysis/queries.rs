//! Answers for a list of positions with any totals.

use super::labels::{self, Labels};
use crate::{
    error::Result,
    game::{Position, Problem, Variant},
    router::{Question, Router},
};
use itertools::Itertools;

/// Shows `visit` each position's index, with labels that hold it.
pub fn query(
    router: &Router,
    positions: &[Position],
    variant: Variant,
    with_values: bool,
    mut visit: impl FnMut(usize, &Labels) -> Result<()>,
) -> Result<()> {
    let (question, solve): (_, fn(&Router, &Problem) -> Result<Labels>) = match with_values {
        true => (&Question::Values, labels::with_values),
        false => (&Question::Labels, labels::labels),
    };
    let by_total = (0..positions.len()).into_group_map_by(|&index| positions[index].total());
    // The largest goes first, since it is the one that may be refused.
    for (total, mut open) in by_total.into_iter().sorted().rev() {
        let usual = Problem::new(positions[open[0]].game(), variant, total).ok();
        let mut shared =
            usual.filter(|usual| open.len() > 1 && router.assign(usual, question).is_ok());
        // In some games the usual start does not reach every position.
        while let Some(&first) = open.first() {
            let own = || router.widen(&Problem::starting_at(&positions[first], variant), question);
            let labels = solve(router, &shared.take().map_or_else(own, Ok)?)?;
            open.extract_if(.., |index| labels.contains(&positions[*index]))
                .try_for_each(|index| visit(index, &labels))?;
        }
    }
    Ok(())
}

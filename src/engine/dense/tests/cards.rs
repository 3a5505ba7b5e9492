//! Runs that the cards of one machine share. One adapter plays all of them.

use super::{
    AMPLE, ON_CPU,
    purposes::{seatings, with_run},
    random_cuts,
    ranks::hand_over,
    usual_cuts,
};
use crate::{
    Problem, Variant,
    engine::dense::{
        gpu::{CARD, Cuts, GpuLabeller},
        memory::fit::{Budget, GpuBudget},
        plan::{Plan, Purpose, census::Counting},
        sweep::Sweep,
    },
    game::contest::Tournament,
    testing::{dense_problems, open_gpu, problem, seeded},
};
use itertools::Itertools;
use pollster::FutureExt;
use proptest::prelude::*;

fn on_cards(cards: &[(u64, Cuts)]) -> Budget {
    let gpus = cards.iter().map(|&(bytes, cuts)| GpuBudget { bytes, cuts, shared: false });
    Budget { gpus: gpus.collect(), ..ON_CPU }
}

/// So many cards, that differ in their memory and in how their work is cut.
pub fn machines(cards: std::ops::Range<usize>) -> impl Strategy<Value = Budget> {
    let card = ((1..4u64).prop_map(|share| share << 26), random_cuts());
    prop::collection::vec(card, cards).prop_map(|cards| on_cards(&cards))
}

impl std::fmt::Debug for Budget {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.gpus.iter().map(|gpu| (gpu.bytes, gpu.cuts))).finish()
    }
}

/// The start's label, the census, and every label of every position.
fn everything(problem: &Problem, purpose: Purpose, budget: Budget) -> (u64, Vec<u64>, Vec<u32>) {
    with_run(problem, purpose, budget, |run| {
        let swept = run.sweep_after(&[], None).unwrap();
        let labels = run.keep().unwrap();
        let labels = run.plan.all_groups().map(|id| labels.group(id).to_vec()).concat();
        (swept.start, swept.counts, labels)
    })
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn cards_change_no_label_of_two_players_or_of_teams(problem in dense_problems(2e4), cards in machines(2..4), seatings in seatings()) {
        let teams = Purpose { contest: Tournament::new(&seatings, 20).contests[0], counting: None };
        let layers = Purpose { counting: Some(Counting::Pieces), ..Purpose::WINNER };
        for purpose in [teams, layers] {
            prop_assert!(everything(&problem, purpose, cards.clone()) == everything(&problem, purpose, ON_CPU));
        }
    }

    #[test]
    fn a_checkpoint_resumes_on_any_number_of_cards(problem in dense_problems(1e5), first in machines(0..4), second in machines(0..4), part in 0.0..1.0) {
        hand_over(&problem, &[first], part, &[second]);
    }
}

#[test]
fn two_cards_hold_what_one_cannot_and_a_larger_card_takes_more() {
    let plan = &Plan::plain(&problem(1, 1, Variant::Standard, 800).rules).unwrap();
    let card = |bytes| (bytes, Cuts::for_card(CARD, bytes));
    let alone = on_cards(&[card(AMPLE)]).unspilled(plan).layouts[0].bytes();

    for tenths in [[7, 7], [9, 5]] {
        let budget = on_cards(&tenths.map(|tenths| card(alone / 10 * tenths)));
        assert!(budget.fit(plan).is_some_and(|fit| fit.spill.is_none()), "{tenths:?}");
    }
}

#[test]
fn cards_do_not_stand_idle_for_their_halos() {
    let plan = &Plan::plain(&problem(1, 1, Variant::Standard, 300).rules).unwrap();
    let gpus = [(); 2].map(|()| open_gpu(|limits| limits));
    let budget = on_cards(&[(AMPLE, usual_cuts()); 2]);
    let layouts = budget.unspilled(plan).layouts;
    let labeller =
        GpuLabeller::new(plan, &gpus.each_ref(), &layouts, budget.stripes_of_cards(plan))
            .block_on();

    let mut sweep = Sweep::new(plan, Box::new(labeller.unwrap()), AMPLE);
    while !sweep.is_done() {
        sweep.advance().block_on().unwrap();
    }

    assert_eq!(sweep.totals().block_on().unwrap().states, plan.states());
    for (gpu, layout) in gpus.iter().zip(layouts) {
        let traffic = *gpu.traffic();
        // In the first and the last steps, a card may have nothing but edges.
        assert!(traffic.drains < plan.steps() as u64 / 4, "{traffic:?}");
        assert!(
            traffic.bytes_allocated + traffic.most_staged <= layout.bytes() + layout.host_bytes()
        );
    }
}

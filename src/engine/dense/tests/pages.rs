//! When the CPU lets go of labels, and what becomes of their memory.

use crate::{
    Variant::{Accelerated, Reversed, Standard},
    engine::dense::{
        cpu::{self, CpuLabeller, Pool},
        labeller::{Labeller, Passes},
        plan::{Plan, Purpose},
    },
    game::Weights,
    testing::problem,
};
use itertools::Itertools;
use pollster::FutureExt;

/// One that has labelled all steps before this one.
fn before(plan: &Plan, step: usize) -> CpuLabeller<'_> {
    let mut cpu = CpuLabeller::new(plan, 0);
    for earlier in 0..step {
        cpu.label(&plan.groups(earlier).collect_vec()).block_on().unwrap();
        cpu.retire(earlier).unwrap();
    }
    cpu
}

/// Another that has been given its window, as from a checkpoint.
fn resumed<'a>(plan: &'a Plan, step: usize, from: &mut dyn Labeller) -> CpuLabeller<'a> {
    let parts = plan.window(step).collect_vec();
    let labels = from.export(plan, &parts).block_on().unwrap();
    let window = parts.into_iter().zip(labels).collect_vec();

    let mut cpu = CpuLabeller::new(plan, 0);
    let labeller: &mut dyn Labeller = &mut cpu;
    labeller.retire(step - 1).unwrap();
    labeller.import_for_good(plan, &window).block_on().unwrap();
    cpu
}

#[test]
fn pages_go_with_their_last_read_and_do_not_wait_for_the_end_of_a_pass() {
    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for variant in [Standard, Reversed, Accelerated] {
        let rules = problem(1, 1, variant, 260).rules;
        let plan = &Plan::new(&rules, Weights::narrow(&rules, 8), Purpose::WINNER).unwrap();
        let first = plan.steps() / 2;
        let steps = first..first + cpu::greatest_height(plan);

        alone.install(|| {
            let mut unbroken = before(plan, first);
            for mut cpu in [resumed(plan, first, &mut unbroken), unbroken] {
                let at_first = cpu.bytes_held();
                cpu.label_pass(steps.clone()).unwrap();
                let after_the_pass = cpu.bytes_held();
                cpu.retire(steps.end - 1).unwrap();

                // The pass has replaced about half of the window, and little of that is left to be retired.
                let left = after_the_pass - cpu.bytes_held();
                assert!(left < at_first / 8, "{variant}: {left} of {at_first} bytes");
            }
        });
    }
}

#[test]
fn gaps_that_touch_become_one_and_any_thread_fills_them() {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let pool = threads.install(|| Pool::new(0));
    let [first, second, third, _kept] = [160, 320, 480, 16].map(|words| pool.take(words));
    let start = first.bytes.as_ptr().addr();
    assert_eq!(start % 64, 0);

    for memory in [first, third, second] {
        pool.give_back(memory);
    }
    let whole = pool.take(960);
    assert_eq!(whole.bytes.as_ptr().addr(), start);
    pool.give_back(whole);

    let taken = threads.broadcast(|_| pool.take(320));
    let starts = taken.iter().map(|memory| memory.bytes.as_ptr().addr() - start);
    assert_eq!(starts.sorted().collect_vec(), [0, 1280, 2560]);
}

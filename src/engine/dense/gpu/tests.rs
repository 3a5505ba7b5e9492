//! What the GPU's layout promises, at sizes that no test can run and on small real runs.

use super::{
    Blocks, CARD, Cuts, GpuLabeller, Layout,
    blocks::{UNIT, units},
    kernels::{ANY_ROWS, AUDIT, CENSUS, PLANES, SHORT_ROWS},
    ladders::Ladders,
    pool::Pool,
    records::*,
    submission::Submission,
};
use crate::{
    Variant::{Reversed, Standard},
    engine::dense::{
        labeller::Labeller,
        memory::sizes::{Place, Timeline},
        plan::{Plan, Purpose, prefixes::FIRST},
    },
    game::Weights,
    gpu::{Form, Limits, MAX_BINDING, MAX_WORKGROUPS},
    testing::{open_gpu, problem, shaders},
};
use itertools::{Itertools, iproduct};
use pollster::FutureExt;

const GIB: f64 = (1 << 30) as f64;

fn layout(plan: &Plan, cuts: Cuts) -> Layout {
    let blocks = Blocks::new(plan, &cuts);
    Layout::new(plan, cuts, blocks, Timeline::whole(plan, Place::Gpu(blocks)).peak())
}

#[test]
fn the_kernels_agree_with_the_host_and_suit_every_backend() {
    let common = [
        ("LANES", LANES as usize),
        ("UNIT", UNIT),
        ("FIRST_TERM", FIRST),
        ("PREFIX_TERMS", PREFIX_TERMS),
        ("MAX_LINKS", MAX_LINKS),
        ("MAX_TAPS", MAX_TAPS),
        ("MAX_DEMANDS", MAX_DEMANDS),
        ("MAX_PLANES", MAX_PLANES),
        ("GAP", GAP as usize),
    ];

    let with_programs = [&common[..], &[("PROGRAM_TAPS", PROGRAM_TAPS)]].concat();
    let kernels = [
        (&SHORT_ROWS, &with_programs[..]),
        (&ANY_ROWS, &common),
        (&PLANES, &common),
        (&CENSUS, &common),
        (&AUDIT, &common),
    ];

    let forms = [Form::Bindings(1), Form::Bindings(2), Form::Array(100)];
    for ((shader, constants), form) in iproduct!(kernels, forms) {
        shaders::check(shader, Some(form), &[MIRRORS], constants);
    }
}

#[test]
#[ignore = "needs spirv-val; .ci/run installs it and runs this"]
fn the_kernels_are_valid_spirv() {
    let forms = [Form::Bindings(1), Form::Bindings(26), Form::Array(2), Form::Array(100)];
    for (shader, form) in iproduct!([&SHORT_ROWS, &ANY_ROWS, &PLANES, &CENSUS, &AUDIT], forms) {
        shaders::check_with_spirv_val(shader, Some(form));
    }
}

/// Goes through a run without a device, and returns the number of dispatches.
fn dry_run(plan: &Plan, layout: Layout) -> usize {
    layout.check(plan).unwrap();
    assert!(layout.can_be_bound());
    assert!(layout.pages.arenas().all(|bytes| bytes <= layout.cuts.limits.binding));

    let mut pool = Pool::new(plan, &layout);
    let mut queued = Submission::new(plan, layout, Ladders::new(&plan.prefixes));
    let mut dispatches = 0;
    let mut work = 0;
    let mut send = |queued: &mut Submission<'_>| {
        let lists = layout.lists;
        assert!(queued.jobs.len() <= lists.jobs && queued.groups.len() <= lists.groups);
        assert!(queued.extents.len() <= lists.extents);
        for launch in queued.launches() {
            assert!(launch.grid.iter().all(|side| (1..=MAX_WORKGROUPS).contains(side)));
            dispatches += 1;
            work += launch.work;
        }
        queued.clear();
    };

    for step in 0..plan.steps() {
        let groups = plan.groups(step).sorted().rev().collect_vec();
        for &id in &groups {
            pool.place(id.into(), usize::MAX).unwrap();
        }
        let mut rest = queued.add(&pool, &groups);
        while !rest.is_empty() {
            send(&mut queued);
            rest = queued.add(&pool, rest);
        }
        pool.retire(step);
    }

    send(&mut queued);
    let stored = |id| u64::from(plan.group(id).slabs) * u64::from(units(plan, id));
    assert_eq!(work, plan.all_groups().map(stored).sum::<u64>());
    dispatches
}

#[test]
fn record_runs_keep_within_the_limits_of_every_backend() {
    let metal = Limits { binding: MAX_BINDING, storage_buffers: 29, array_elements: 0 };
    let dx12 = Limits { storage_buffers: 16, ..metal };
    for (n, limits, gibibytes) in [(1000, dx12, 4.6), (1200, metal, 19.0), (1500, CARD, 125.0)] {
        let plan = &Plan::plain(&problem(1, 1, Standard, n).rules).unwrap();
        let layout = layout(plan, Cuts::for_card(limits, u64::MAX));
        assert!(layout.bytes() as f64 <= gibibytes * GIB, "n = {n}");
        let dispatches = dry_run(plan, layout);
        assert!(n > 1000 || dispatches <= 2500);
    }

    let rules = &problem(1, 1, Standard, 1000).rules;
    let narrow = &Plan::new(rules, Weights::narrow(rules, 16), Purpose::WINNER).unwrap();
    assert!(dry_run(narrow, layout(narrow, Cuts::for_card(dx12, u64::MAX))) <= 2 * narrow.steps());

    for (c, k, n) in [(1, 1, 900), (1, 2, 1500), (2, 1, 6000), (3, 2, 30_000)] {
        let plan = &Plan::plain(&problem(c, k, Reversed, n).rules).unwrap();
        assert!(dry_run(plan, layout(plan, Cuts::for_card(metal, 24 << 30))) > 0);
    }
}

#[test]
fn a_run_takes_no_more_memory_than_its_estimate() {
    let gpu = open_gpu(|limits| limits);
    for (c, n, budget) in [(1, 3, 1 << 30), (1, 260, 1 << 30), (1, 260, 1 << 22), (2, 900, 1 << 24)]
    {
        *gpu.traffic() = Default::default();
        let plan = &Plan::plain(&problem(c, 1, Standard, n).rules).unwrap();
        let layout = layout(plan, Cuts::new(&gpu, budget));
        let labeller: &mut dyn Labeller =
            &mut GpuLabeller::alone(plan, &gpu, layout).block_on().unwrap();
        for step in 0..plan.steps() {
            labeller.label(&plan.groups(step).collect_vec()).block_on().unwrap();
            labeller.retire(step).unwrap();
            if step == plan.steps() / 2 {
                // What a checkpoint does, and a run that resumes from it.
                let window = plan.window(step + 1).collect_vec();
                let labels = labeller.export(plan, &window).block_on().unwrap();
                labeller.clear().unwrap();
                labeller
                    .import_for_good(plan, &window.into_iter().zip(labels).collect_vec())
                    .block_on()
                    .unwrap();
            }
        }

        labeller.audit().block_on().unwrap();
        assert_eq!(labeller.take_tally().block_on().unwrap().states, plan.states());
        let traffic = *gpu.traffic();
        assert!(traffic.most_staged <= 2 * layout.cuts.piece, "{traffic:?}");
        assert!(traffic.bytes_allocated - traffic.bytes_mapped <= layout.bytes(), "{traffic:?}");
        assert!(traffic.bytes_mapped + traffic.most_staged <= layout.host_bytes(), "{traffic:?}");
    }
}

//! The step loop, turned by hand.

use super::{AMPLE, on_gpu, usual_cuts};
use crate::{
    Result,
    Variant::{Reversed, Standard},
    engine::dense::{
        cpu::CpuLabeller,
        gpu::GpuLabeller,
        labeller::{Export, Import, Labeller},
        plan::{GroupId, Part, Plan, positions::address},
        sweep::Sweep,
    },
    game::fingerprint::Tally,
    gpu::{Gpu, Sabotage},
    runtime::pace::Pace,
    testing::{GPU, by_reference, card, problem},
};
use async_trait::async_trait;
use itertools::Itertools;
use pollster::FutureExt;
use std::{
    task::{Context, Poll, Waker},
    thread,
    time::Duration,
};
use wgpu::DeviceType::DiscreteGpu;

fn sweep_on<'a>(gpu: &'a Gpu, plan: &'a Plan) -> Sweep<'a> {
    let layout = on_gpu(usual_cuts()).unspilled(plan).layouts[0];
    let labeller = GpuLabeller::alone(plan, gpu, layout).block_on().unwrap();
    Sweep::new(plan, Box::new(labeller), AMPLE)
}

#[test]
fn one_thread_turns_two_sweeps_while_each_waits_for_the_gpu() {
    let problems = [Standard, Reversed].map(|variant| problem(1, 1, variant, 90));
    let plans = problems.each_ref().map(|problem| Plan::plain(&problem.rules).unwrap());
    let mut runs = plans.each_ref().map(|plan| {
        Box::pin(async move {
            let mut sweep = sweep_on(&GPU, plan);
            while !sweep.is_done() {
                sweep.advance().await.unwrap();
            }
            sweep.totals().await.unwrap()
        })
    });

    let mut found = [None; 2];
    let mut waits = 0;
    while found.contains(&None) {
        for (run, found) in runs.iter_mut().zip(&mut found).filter(|(_, found)| found.is_none()) {
            match run.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(tally) => *found = Some(tally.fingerprint),
                Poll::Pending => waits += 1,
            }
        }
        thread::sleep(Duration::from_micros(50));
    }

    assert_eq!(found, problems.each_ref().map(|one| Some(by_reference(one).fingerprint.0)));
    assert!(waits > 0);
}

/// A device that gets one label of every group wrong.
struct Liar<'a>(&'a Plan, Box<dyn Labeller + 'a>);

#[async_trait(?Send)]
impl Labeller for Liar<'_> {
    async fn label(&mut self, groups: &[GroupId]) -> Result<()> {
        let Self(plan, honest) = self;
        honest.label(groups).await?;
        let parts = groups.iter().map(|&id| Part::from(id)).collect_vec();
        let mut labels = honest.export(plan, &parts).await?;
        for labels in &mut labels {
            labels[0] ^= 1 << 31;
        }
        honest.import_for_good(plan, &parts.into_iter().zip(labels).collect_vec()).await
    }

    async fn take_tally(&mut self) -> Result<Tally> {
        self.1.take_tally().await
    }

    async fn census(&mut self) -> Result<Vec<u64>> {
        self.1.census().await
    }

    async fn export_into(&mut self, exports: Vec<Export<'_>>) -> Result<()> {
        self.1.export_into(exports).await
    }

    async fn import(&mut self, imports: &[Import<'_>]) -> Result<()> {
        self.1.import(imports).await
    }

    async fn audit(&mut self) -> Result<()> {
        self.1.audit().await
    }

    async fn flip(&mut self, place: u64) {
        self.1.flip(place).await;
    }

    fn clear(&mut self) -> Result<()> {
        self.1.clear()
    }

    fn retire(&mut self, step: usize) -> Result<()> {
        self.1.retire(step)
    }
}

#[test]
fn a_spot_check_catches_a_wrong_label() {
    let problem = problem(1, 1, Standard, 50);
    let plan = &Plan::plain(&problem.rules).unwrap();
    assert_eq!(address(plan, &problem.start).0, plan.start());

    let liar = Box::new(Liar(plan, Box::new(CpuLabeller::new(plan, 0))));
    let mut sweep = Sweep::new(plan, liar, AMPLE);
    sweep.spot_checks = Some(Pace::every(Duration::ZERO));
    assert!(sweep.advance().block_on().unwrap_err().to_string().contains("spot check failed"));
}

#[test]
fn a_spot_check_of_a_gpu_is_finished_by_a_later_step() {
    let plan = &Plan::plain(&problem(1, 1, Standard, 50).rules).unwrap();
    let misreading = Sabotage::Plant(|text| text.replace("| combine | split |", "|"));
    let gpu = card(DiscreteGpu, Some(misreading)).unwrap();
    let mut sweep = sweep_on(&gpu, plan);
    sweep.spot_checks = Some(Pace::every(Duration::ZERO));

    // Only the failure waits for all work, to look for a flipped bit.
    let fault = (1..plan.steps()).find_map(|_| {
        assert_eq!(gpu.traffic().drains, 0);
        sweep.advance().block_on().err()
    });
    assert!(sweep.step > 0 && fault.unwrap().to_string().contains("spot check failed"));
}

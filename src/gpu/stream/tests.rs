//! Transfers, with no kernel between them.

use super::Stream;
use crate::{
    error::Error,
    gpu::Sabotage,
    testing::{card, open_gpu},
};
use itertools::Itertools;
use pollster::FutureExt;
use wgpu::DeviceType::DiscreteGpu;

const PIECE: u64 = 256;

#[test]
fn a_download_has_what_was_there_when_it_was_asked_for() {
    let gpu = open_gpu(|limits| limits);
    let mut stream = Stream::new(&gpu, PIECE).unwrap();
    let first = (0..1000u32).collect_vec();
    let second = (1000..2000u32).collect_vec();

    let buffer = stream.upload(&first).block_on().unwrap();
    let before = stream.download(&[(&buffer, 3600..4000), (&buffer, 0..1204)]).block_on().unwrap();
    stream.write(&buffer, 0, &second).block_on().unwrap();
    let after = stream.download(&[(&buffer, 0..4000)]).block_on().unwrap();

    assert_eq!(stream.receive(before).block_on().unwrap(), [&first[900..], &first[..301]].concat());
    assert_eq!(gpu.traffic().drains, 0);
    assert_eq!(stream.receive(after).block_on().unwrap(), second);
    assert_eq!(gpu.traffic().drains, 1);
    assert_eq!(gpu.traffic().most_staged, 2 * PIECE);
}

#[test]
fn a_dropped_submission_is_noticed_even_if_it_only_copies() {
    // Two of these carry only writes, and the later ones reuse a landing.
    for dropped in 1..=8 {
        let gpu = card(DiscreteGpu, Some(Sabotage::DropSubmission(dropped))).unwrap();
        let mut stream = Stream::new(&gpu, PIECE).unwrap();
        let outcome = stream.upload(&[7u32; 192]).block_on().and_then(|buffer| {
            stream.read::<u32>(&[(&buffer, 0..768)]).block_on()?;
            stream.read::<u32>(&[(&buffer, 0..768)]).block_on()
        });
        assert!(matches!(outcome, Err(Error::Gpu(_))), "{dropped}: {outcome:?}");
    }
}

//! Slurm names a job's cards in `CUDA_VISIBLE_DEVICES`, which hides nothing from Vulkan.

use super::nvidia::{self, Card};
use itertools::Itertools;
use std::env;
use wgpu::{AdapterInfo, DeviceType};

/// Whether this process may use an adapter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Allotment {
    Open,
    Barred,
    /// With the reason why it cannot be told.
    Unknown(String),
}

/// One for each adapter.
pub fn allot(adapters: &[AdapterInfo]) -> Vec<Allotment> {
    match env::var("CUDA_VISIBLE_DEVICES") {
        Ok(visible) if env::var_os("SLURM_JOB_ID").is_some() => {
            let is_nvidia = |adapter: &AdapterInfo| adapter.vendor == nvidia::VENDOR;
            let cards = if adapters.iter().any(is_nvidia) { nvidia::cards() } else { Vec::new() };
            adapters.iter().map(|adapter| allotment(adapter, adapters, &visible, &cards)).collect()
        }
        _ => vec![Allotment::Open; adapters.len()],
    }
}

fn allotment(
    adapter: &AdapterInfo,
    all: &[AdapterInfo],
    visible: &str,
    cards: &[Card],
) -> Allotment {
    // As for CUDA, the list ends at a word that names no card, such as -1 or NoDevFiles.
    let is_name = |word: &&str| {
        word.parse::<u32>().is_ok() || word.starts_with("GPU-") || word.starts_with("MIG-")
    };
    let names = visible.split(',').map(str::trim).take_while(is_name).collect_vec();
    let alike =
        |other: &&AdapterInfo| (other.vendor, other.backend) == (adapter.vendor, adapter.backend);
    let unknown = |reason: &str| Allotment::Unknown(reason.into());
    if adapter.device_type == DeviceType::Cpu {
        return Allotment::Open;
    }
    if adapter.vendor != nvidia::VENDOR {
        // Slurm sets the variable for every make of card.
        return match names.is_empty() || names.len() >= all.iter().filter(alike).count() {
            true => Allotment::Open,
            false => unknown("only NVIDIA's cards can be matched with it"),
        };
    }
    let card = |name: &&str| {
        cards.iter().find(|card| name.parse() == Ok(card.index) || card.uuid.starts_with(name))
    };
    let Some(own) = names.iter().map(card).collect::<Option<Vec<_>>>() else {
        return unknown(&format!("nvidia-smi does not list every card of {visible:?}"));
    };
    match pci_address(&adapter.device_pci_bus_id) {
        _ if own.is_empty() => Allotment::Barred,
        None => unknown("the driver does not say where on the bus its cards are"),
        address if own.iter().any(|card| pci_address(&card.pci_bus_id) == address) => {
            Allotment::Open
        }
        Some(_) => Allotment::Barred,
    }
}

/// Domain, bus, device and function. Vulkan and `nvidia-smi` differ in case and in leading zeros.
fn pci_address(text: &str) -> Option<[u32; 4]> {
    text.split([':', '.']).flat_map(|number| u32::from_str_radix(number, 16)).collect_array()
}

#[cfg(test)]
mod tests {
    use super::{Allotment::*, *};
    use crate::testing::GPU;

    const LISTING: &[u8] = b"0, GPU-5f1c9d2e-0000, 00000000:1B:00.0, NVIDIA A100-SXM4-40GB
1, GPU-a7b3e410-1111, 00000000:AF:00.0, NVIDIA A100-SXM4-40GB
";

    fn allot(vendor: u32, buses: [&str; 2], visible: &str, listing: &[u8]) -> [Allotment; 2] {
        let adapters = buses.map(|bus| AdapterInfo {
            vendor,
            device_type: DeviceType::DiscreteGpu,
            device_pci_bus_id: bus.into(),
            ..GPU.adapter.info.clone()
        });
        adapters.each_ref().map(|one| allotment(one, &adapters, visible, &nvidia::parse(listing)))
    }

    #[test]
    fn a_job_gets_the_cards_that_slurm_names_whatever_their_order_in_vulkan() {
        for (visible, expected) in [
            ("0", [Barred, Open]),
            ("1", [Open, Barred]),
            ("1, 0", [Open, Open]),
            ("GPU-a7b3", [Open, Barred]),
            ("0,-1,1", [Barred, Open]),
            ("", [Barred, Barred]),
            ("NoDevFiles", [Barred, Barred]),
        ] {
            let found = allot(nvidia::VENDOR, ["0000:af:00.0", "0000:1b:00.0"], visible, LISTING);
            assert_eq!(found, expected, "{visible}");
        }
    }

    #[test]
    fn a_list_that_cannot_be_matched_is_not_guessed_at() {
        let buses = ["0000:af:00.0", "0000:1b:00.0"];
        for found in [
            allot(nvidia::VENDOR, buses, "0", b"NVIDIA-SMI has failed"),
            allot(nvidia::VENDOR, buses, "2", LISTING),
            allot(nvidia::VENDOR, buses, "MIG-5f1c9d2e", LISTING),
            allot(nvidia::VENDOR, ["", ""], "0", LISTING),
            allot(0x1002, buses, "1", b""),
        ] {
            assert!(matches!(found, [Unknown(_), Unknown(_)]), "{found:?}");
        }
        assert_eq!(allot(0x1002, buses, "0,1", b""), [Open, Open]);
    }
}

//! Slurm, or the user, names a job's cards in variables that hide nothing from Vulkan. So a job may see cards
//! that are not its own, and it keeps off every card that it cannot show to be.

use super::nvidia::{self, Card};
use itertools::Itertools;
use std::env;
use wgpu::{AdapterInfo, DeviceType};

const AMD: u32 = 0x1002;
const INTEL: u32 = 0x8086;

/// Where the cards of each make are named.
const VARIABLES: [(u32, &str); 4] = [
    (nvidia::VENDOR, "CUDA_VISIBLE_DEVICES"),
    (AMD, "ROCR_VISIBLE_DEVICES"),
    (AMD, "HIP_VISIBLE_DEVICES"),
    (INTEL, "ZE_AFFINITY_MASK"),
];

const SLURM: &str = "SLURM_JOB_ID";

/// What a job can know of its node.
struct Site<'a> {
    adapters: &'a [AdapterInfo],
    nvidia_cards: Vec<Card>,
    variable: &'a dyn Fn(&str) -> Option<String>,
}

/// For each adapter, why this process should keep off it, if it should.
pub fn bars(adapters: &[AdapterInfo]) -> Vec<Option<String>> {
    let mut names = VARIABLES.iter().map(|&(_, name)| name).chain([SLURM]);
    if names.all(|name| env::var_os(name).is_none()) {
        return vec![None; adapters.len()];
    }
    let has_nvidia = adapters.iter().any(|adapter| adapter.vendor == nvidia::VENDOR);
    let nvidia_cards = if has_nvidia { nvidia::cards() } else { Vec::new() };
    let node = Site { adapters, nvidia_cards, variable: &|name| env::var(name).ok() };
    adapters.iter().map(|adapter| node.bar(adapter)).collect()
}

impl Site<'_> {
    fn bar(&self, adapter: &AdapterInfo) -> Option<String> {
        if adapter.device_type == DeviceType::Cpu {
            return None;
        }
        let mut own =
            VARIABLES.iter().filter(|(make, _)| *make == adapter.vendor).map(|&(_, name)| name);
        let lists =
            own.clone().filter_map(|name| Some((name, (self.variable)(name)?))).collect_vec();
        if lists.is_empty() && self.is_under_slurm() {
            return Some(match own.next() {
                Some(variable) => format!("Slurm gave this job no card in {variable}"),
                None => "Slurm does not say whose a card of this make is".into(),
            });
        }
        lists.iter().find_map(|(variable, list)| self.bar_by(adapter, variable, list))
    }

    fn is_under_slurm(&self) -> bool {
        (self.variable)(SLURM).is_some()
    }

    fn bar_by(&self, adapter: &AdapterInfo, variable: &str, list: &str) -> Option<String> {
        // As for CUDA, the list ends at a word that names no whole card, such as -1 or NoDevFiles.
        let is_card = |word: &&str| word.parse::<u32>().is_ok() || word.starts_with("GPU-");
        let names = list.split(',').map(str::trim).take_while(is_card).unique().collect_vec();
        if list.starts_with("MIG-") {
            return Some(format!("{variable} names a MIG instance, which Vulkan cannot use"));
        }
        if names.is_empty() {
            return Some(format!("this job's {variable} names no card"));
        }

        match self.is_listed(adapter, &names) {
            Some(true) => None,
            Some(false) => Some(format!("it is not in this job's {variable}")),
            None if names.len() >= self.cards_like(adapter) => None,
            None => Some(format!("this job's {variable} cannot be matched with the node's cards")),
        }
    }

    /// Whether these names include the adapter, if that can be told. Only NVIDIA's can be looked up.
    fn is_listed(&self, adapter: &AdapterInfo, names: &[&str]) -> Option<bool> {
        if adapter.vendor != nvidia::VENDOR {
            return None;
        }
        let address = pci_address(&adapter.device_pci_bus_id)?;
        // Left to itself, CUDA numbers unlike cards by their speed, and `nvidia-smi` by their bus.
        let are_numbered_alike = self.is_under_slurm()
            || (self.variable)("CUDA_DEVICE_ORDER").is_some_and(|order| order == "PCI_BUS_ID")
            || self.nvidia_cards.iter().map(|card| &card.name).all_equal();
        let look_up = |name: &&str| {
            let is_named = |card: &&Card| {
                are_numbered_alike && name.parse() == Ok(card.index) || card.uuid.starts_with(name)
            };
            self.nvidia_cards.iter().find(is_named)
        };
        let own = names.iter().map(look_up).collect::<Option<Vec<_>>>()?;
        Some(own.iter().any(|card| pci_address(&card.pci_bus_id) == Some(address)))
    }

    /// The cards of the adapter's make that are in sight. A job that was given as many has them all.
    fn cards_like(&self, adapter: &AdapterInfo) -> usize {
        let is_alike = |other: &&AdapterInfo| {
            other.vendor == adapter.vendor && other.backend == adapter.backend
        };
        let listed = if adapter.vendor == nvidia::VENDOR { self.nvidia_cards.len() } else { 0 };
        self.adapters.iter().filter(is_alike).count().max(listed)
    }
}

/// Domain, bus, device and function. Vulkan and `nvidia-smi` differ in case and in leading zeros.
fn pci_address(text: &str) -> Option<[u32; 4]> {
    text.split([':', '.']).flat_map(|number| u32::from_str_radix(number, 16)).collect_array()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::GPU;

    const NVIDIA: u32 = nvidia::VENDOR;
    const BUSES: &[&str] = &["0000:af:00.0", "0000:1b:00.0"];
    const LISTING: &str = "0, GPU-5f1c9d2e-0000, 00000000:1B:00.0, NVIDIA A100-SXM4-40GB, Disabled
1, GPU-a7b3e410-1111, 00000000:AF:00.0, NVIDIA A100-SXM4-40GB, Disabled
";

    /// For a job of Slurm with one variable, given as `NAME=value`.
    fn bars(vendor: u32, buses: &[&str], setting: &str, listing: &str) -> Vec<Option<String>> {
        bars_under(vendor, buses, &["SLURM_JOB_ID=7", setting], listing)
    }

    fn bars_under(
        vendor: u32,
        buses: &[&str],
        settings: &[&str],
        listing: &str,
    ) -> Vec<Option<String>> {
        let adapter = |&bus: &&str| AdapterInfo {
            vendor,
            device_type: DeviceType::DiscreteGpu,
            device_pci_bus_id: bus.into(),
            ..GPU.adapter.info.clone()
        };
        let adapters = &buses.iter().map(adapter).collect_vec();
        let variable = &|name: &str| {
            settings
                .iter()
                .find_map(|setting| setting.strip_prefix(&format!("{name}=")).map(String::from))
        };
        let node = Site { adapters, nvidia_cards: nvidia::parse(listing.as_bytes()), variable };
        adapters.iter().map(|adapter| node.bar(adapter)).collect()
    }

    fn open(vendor: u32, buses: &[&str], setting: &str, listing: &str) -> Vec<usize> {
        bars(vendor, buses, setting, listing).iter().positions(Option::is_none).collect()
    }

    #[test]
    fn a_job_gets_the_cards_that_slurm_names_whatever_their_order_in_vulkan() {
        for (list, expected) in [
            ("0", &[1][..]),
            ("1", &[0]),
            ("1, 0", &[0, 1]),
            ("GPU-a7b3", &[0]),
            ("0,-1,1", &[1]),
            ("", &[]),
            ("NoDevFiles", &[]),
        ] {
            let setting = format!("CUDA_VISIBLE_DEVICES={list}");
            assert_eq!(open(NVIDIA, BUSES, &setting, LISTING), expected, "{list}");
        }
    }

    #[test]
    fn a_job_that_was_given_no_card_takes_none() {
        for vendor in [NVIDIA, AMD, INTEL, 0x13b5] {
            assert_eq!(open(vendor, &BUSES[..1], "", LISTING), [0; 0]);
        }
        assert_eq!(open(AMD, &BUSES[..1], "CUDA_VISIBLE_DEVICES=0", ""), [0; 0]);
    }

    #[test]
    fn a_list_that_cannot_be_matched_is_not_guessed_at() {
        for found in [
            open(NVIDIA, BUSES, "CUDA_VISIBLE_DEVICES=0", "NVIDIA-SMI has failed"),
            open(NVIDIA, BUSES, "CUDA_VISIBLE_DEVICES=2", LISTING),
            open(NVIDIA, &["", ""], "CUDA_VISIBLE_DEVICES=0", LISTING),
            open(NVIDIA, &[""], "CUDA_VISIBLE_DEVICES=0", LISTING),
            open(AMD, BUSES, "ROCR_VISIBLE_DEVICES=1", ""),
            open(AMD, BUSES, "ROCR_VISIBLE_DEVICES=1,1", ""),
            open(INTEL, &BUSES[..1], "ZE_AFFINITY_MASK=0.1", ""),
        ] {
            assert_eq!(found, [0; 0]);
        }
    }

    #[test]
    fn a_job_that_was_given_every_card_in_sight_takes_them() {
        assert_eq!(open(AMD, BUSES, "ROCR_VISIBLE_DEVICES=0,1", ""), [0, 1]);
        assert_eq!(open(INTEL, &BUSES[..1], "ZE_AFFINITY_MASK=3", ""), [0]);
        assert_eq!(open(NVIDIA, &[""], "CUDA_VISIBLE_DEVICES=0", ""), [0]);
    }

    #[test]
    fn outside_slurm_a_job_keeps_off_the_cards_that_its_user_has_ruled_out() {
        let unlike = &LISTING.replacen("A100-SXM4-40GB", "T4", 1);
        for (vendor, settings, listing, expected) in [
            (NVIDIA, &[][..], LISTING, &[0, 1][..]),
            (NVIDIA, &["CUDA_VISIBLE_DEVICES=1"], LISTING, &[0]),
            (NVIDIA, &["CUDA_VISIBLE_DEVICES="], LISTING, &[]),
            (NVIDIA, &["CUDA_VISIBLE_DEVICES=-1"], LISTING, &[]),
            (NVIDIA, &["CUDA_VISIBLE_DEVICES=1"], unlike, &[]),
            (NVIDIA, &["CUDA_VISIBLE_DEVICES=1", "CUDA_DEVICE_ORDER=PCI_BUS_ID"], unlike, &[0]),
            (AMD, &["CUDA_VISIBLE_DEVICES="], "", &[0, 1]),
            (AMD, &["HIP_VISIBLE_DEVICES=-1"], "", &[]),
        ] {
            let bars = bars_under(vendor, BUSES, settings, listing);
            assert_eq!(
                bars.iter().positions(Option::is_none).collect_vec(),
                expected,
                "{settings:?}"
            );
        }
    }

    #[test]
    fn a_mig_instance_is_no_card_for_vulkan() {
        let found = bars(NVIDIA, &BUSES[..1], "CUDA_VISIBLE_DEVICES=MIG-5f1c9d2e", LISTING);
        assert!(found[0].as_ref().unwrap().contains("Vulkan cannot use"));
    }
}

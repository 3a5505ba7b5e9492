//! Which adapters a job takes.

use super::{Adapter, adapters, advice};
use crate::error::{Result, bail};
use itertools::Itertools;

/// The adapters that a wish names: `all`, or a list of indices and parts of names. With no wish,
/// the processes of one machine take the best adapters in turn. There is at least one.
pub fn choose(wish: Option<&str>, process: usize) -> Result<Vec<Adapter>> {
    let all = adapters();
    if all.is_empty() {
        if cfg!(target_family = "wasm") {
            bail!(NoAdapter, "this browser offers no GPU");
        }
        let advice = advice([].iter());
        let advice = advice.as_deref().unwrap_or("install a Vulkan driver, or use `device = cpu`");
        bail!(NoAdapter, "no GPU adapter was found; {advice}");
    }
    Ok(pick(&all, wish, process)?.into_iter().map(|index| all[index].clone()).collect())
}

fn pick(all: &[Adapter], wish: Option<&str>, process: usize) -> Result<Vec<usize>> {
    match wish.map(str::trim) {
        None => best(all).map(|alike| vec![alike[process % alike.len()]]),
        Some(wish) if wish.eq_ignore_ascii_case("all") => best(all),
        Some(wish) => named(all, wish),
    }
}

/// Those of the best kind that this process may use. A lesser kind would hold the others back, and
/// a card that two backends offer counts once.
fn best(all: &[Adapter]) -> Result<Vec<usize>> {
    let is_open = |a: &Adapter| !a.is_barred() && a.is_software() == all[0].is_software();
    let Some(first) = all.iter().find(|adapter| is_open(adapter)) else {
        bail!(
            NoAdapter,
            "{}. Give this job a whole GPU, or name one with `adapter` if it is yours",
            all[0].warning().unwrap_or_default()
        );
    };
    let is_alike = |a: &Adapter| a.kind() == first.kind() && a.info.backend == first.info.backend;
    Ok(all.iter().positions(|adapter| is_open(adapter) && is_alike(adapter)).collect())
}

fn named(all: &[Adapter], wish: &str) -> Result<Vec<usize>> {
    // A longer number is a part of a name, as 4090 is.
    let as_index = |word: &str| word.parse::<usize>().ok().filter(|_| word.len() <= 2);
    let by_name = |part: &str| {
        all.iter().position(|a| a.info.name.to_lowercase().contains(&part.to_lowercase()))
    };

    // A name may itself have a comma.
    let words = wish.split(',').map(str::trim).filter(|word| !word.is_empty()).collect_vec();
    if words.is_empty() {
        bail!(
            Input,
            "`adapter` is empty; give an index, a part of a name, a list of those, or all"
        );
    }

    let are_indices = words.iter().all(|word| as_index(word).is_some());
    let is_one_name = !are_indices && by_name(wish).is_some();
    let words = if is_one_name { vec![wish] } else { words };

    let mut chosen = Vec::<usize>::new();
    for word in words {
        let found = as_index(word).or_else(|| by_name(word)).filter(|&index| index < all.len());
        let Some(index) = found else {
            let known = all.iter().enumerate().map(|(index, a)| format!("{index}: {a}")).join("; ");
            bail!(NoAdapter, "no adapter matches {word:?}; this machine has {known}");
        };
        if chosen.iter().any(|&earlier| is_same_card(&all[earlier], &all[index])) {
            bail!(Input, "`adapter` names {} twice", all[index].info.name);
        }
        chosen.push(index);
    }
    Ok(chosen)
}

/// Two backends may offer one card.
fn is_same_card(a: &Adapter, b: &Adapter) -> bool {
    let bus = &a.info.device_pci_bus_id;
    a.identity() == b.identity()
        || !a.is_software() && !bus.is_empty() && *bus == b.info.device_pci_bus_id
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::GPU;
    use wgpu::{
        Backend::{Dx12, Vulkan},
        DeviceType::{Cpu, DiscreteGpu, IntegratedGpu},
    };

    fn machine() -> Vec<Adapter> {
        let adapters = [
            ("GeForce RTX 4090", DiscreteGpu, Vulkan, "0000:01:00.0"),
            ("Radeon RX 7900", DiscreteGpu, Vulkan, "0000:02:00.0"),
            ("GeForce RTX 4090", DiscreteGpu, Dx12, "0000:01:00.0"),
            ("UHD Graphics", IntegratedGpu, Vulkan, "0000:00:02.0"),
            ("llvmpipe (LLVM 15.0.1, 256 bits)", Cpu, Vulkan, ""),
        ];

        let mut all = vec![GPU.adapter.clone(); adapters.len()];
        for (Adapter { info, .. }, (name, kind, backend, bus)) in all.iter_mut().zip(adapters) {
            info.name = name.into();
            info.device_type = kind;
            info.backend = backend;
            info.device_pci_bus_id = bus.into();
        }
        all
    }

    #[test]
    fn a_wish_is_an_index_a_name_a_list_or_all() {
        for (wish, expected) in [
            ("1", &[1][..]),
            ("4090", &[0]),
            ("all", &[0, 1]),
            (" ALL ", &[0, 1]),
            ("3,0", &[3, 0]),
            ("1, 2,", &[1, 2]),
            ("radeon, 3", &[1, 3]),
            ("llvmpipe (LLVM 15.0.1, 256 bits)", &[4]),
        ] {
            assert_eq!(pick(&machine(), Some(wish), 0).unwrap(), expected, "{wish}");
        }
    }

    #[test]
    fn a_wish_that_cannot_be_met_is_refused_whole() {
        for (wish, reason) in [
            ("0,5", "no adapter matches \"5\""),
            ("0,arc", "no adapter matches \"arc\""),
            ("", "is empty"),
            ("1,1", "twice"),
            ("0,2", "twice"),
        ] {
            let refusal = pick(&machine(), Some(wish), 0).unwrap_err().to_string();
            assert!(refusal.contains(reason), "{refusal}");
        }
    }

    #[test]
    fn a_barred_card_is_taken_only_by_name() {
        let mut all = machine();
        assert_eq!([0, 1, 2].map(|rank| pick(&all, None, rank).unwrap()), [[0], [1], [0]]);

        all[0].bar = Some("it is another's".into());
        assert_eq!(pick(&all, Some("all"), 0).unwrap(), [1]);

        for adapter in &mut all[..4] {
            adapter.bar = Some("it is another's".into());
        }
        for wish in [None, Some("all")] {
            assert!(pick(&all, wish, 0).unwrap_err().to_string().contains("it is another's"));
        }
        assert_eq!(pick(&all, Some("0"), 0).unwrap(), [0]);
    }
}

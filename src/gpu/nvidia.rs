//! What NVIDIA's own tools know of a machine's cards, which may be more than Vulkan does.

use std::{env, io, path::Path};

pub const VENDOR: u32 = 0x10de;

/// A line of `nvidia-smi`.
#[derive(Debug, serde::Deserialize)]
pub struct Card {
    pub index: u32,
    pub uuid: String,
    pub pci_bus_id: String,
    pub name: String,
    /// `Enabled` if the card is cut into MIG instances.
    #[serde(default)]
    mig: String,
}

/// The cards that `nvidia-smi` lists. It may well be missing, and then there are none.
pub fn cards() -> Vec<Card> {
    parse(&query().unwrap_or_default())
}

#[cfg(not(target_family = "wasm"))]
fn query() -> io::Result<Vec<u8>> {
    use std::time::Duration;
    use subprocess::{Exec, Redirection};

    /// `nvidia-smi` takes seconds to wake an idle card, and hangs on a broken one.
    const PATIENCE: Duration = Duration::from_secs(15);

    let mut tool = Exec::cmd("nvidia-smi")
        .args(["--query-gpu=index,uuid,pci.bus_id,name,mig.mode.current", "--format=csv,noheader"])
        .stdin(Redirection::Null)
        .stdout(Redirection::Pipe)
        .stderr(Redirection::Null)
        .detached()
        .start()?;
    let listing = tool.communicate()?.limit_time(PATIENCE).read();

    // One that hangs in the driver may not even die.
    drop(tool.kill());
    drop(tool.wait_timeout(Duration::from_secs(1)));
    listing.map(|(output, _)| output)
}

#[cfg(target_family = "wasm")]
fn query() -> io::Result<Vec<u8>> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(super) fn parse(listing: &[u8]) -> Vec<Card> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).trim(csv::Trim::All);
    reader.from_reader(listing).deserialize().flatten().collect()
}

/// What to do if the machine has an NVIDIA card, given that Vulkan shows none.
pub fn advice() -> Option<String> {
    let exists = |file| Path::new(file).exists();
    let cards = cards();
    let card = match cards.first() {
        Some(card) => format!("nvidia-smi shows a card ({})", card.name),
        None if exists("/dev/nvidia0") => "there is an NVIDIA card".into(),
        None => return None,
    };

    let capabilities = env::var("NVIDIA_DRIVER_CAPABILITIES").ok();
    let lacks_graphics =
        |list: &String| !list.split(',').any(|one| ["graphics", "all"].contains(&one));
    let in_apptainer = ["APPTAINER_CONTAINER", "SINGULARITY_CONTAINER"]
        .iter()
        .any(|name| env::var_os(name).is_some());
    let in_container =
        capabilities.is_some() || ["/.dockerenv", "/run/.containerenv"].into_iter().any(exists);
    let remedy = if !cards.is_empty() && cards.iter().all(|card| card.mig == "Enabled") {
        "It is in MIG mode, whose instances serve CUDA but not Vulkan. Ask for a whole card with \
         MIG turned off"
    } else if env::var_os("WSL_DISTRO_NAME").is_some() || exists("/dev/dxg") {
        "WSL has no NVIDIA driver for Vulkan, so build and run zeckgame on Windows itself"
    } else if in_apptainer {
        "Apptainer's --nv may bring NVIDIA's libraries without the file that tells Vulkan of them. Bind the \
         folder of the host's nvidia_icd.json too, as with --bind /usr/share/vulkan/icd.d. The image needs \
         libvulkan1, libxext6 and libegl1"
    } else if in_container && capabilities.as_ref().is_none_or(lacks_graphics) {
        "A container gets NVIDIA's Vulkan driver only if it is started with \
         NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics, and it needs libvulkan1, libxext6 and libegl1"
    } else {
        "Install the Vulkan loader (libvulkan1), libxext6, libegl1 and the graphics libraries of NVIDIA's driver, \
         which headless and compute-only packages leave out"
    };
    Some(format!("{card}, but Vulkan cannot see it. {remedy}"))
}

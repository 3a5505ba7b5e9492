//! Compiles the shaders for an AMD card that need not be there, and reports what a software
//! adapter hides: registers, scratch memory, and how many loads are in flight together.
//!
//! It fails if a kernel uses scratch memory, or if one that gathers labels waits before it has asked for eight
//! wide loads.
//!
//! It needs Mesa's AMD driver: `RADV_FORCE_FAMILY=navi21 cargo run --example amd_registers`.

#[path = "../src/gpu/form.rs"]
mod form;
#[path = "../src/gpu/spirv.rs"]
mod spirv;

use ash::{khr::pipeline_executable_properties as properties, vk};
use form::Form;
use std::{collections::HashSet, error::Error, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const DENSE: &[&str] = &["common", "dense_common", "dense_locate", "dense_gather", "dense_label"];
const PLANES: &[&str] =
    &["common", "dense_common", "dense_locate", "dense_gather", "dense_any_rows"];
const CENSUS: &[&str] = &["common", "dense_common", "dense_locate"];
const AUDIT: &[&str] = &["common", "dense_common"];
const FRONTIER: &[&str] = &["common", "frontier_common"];
/// The files that each kernel shares, its own, and its arenas: 20 are what a 24 GB card takes.
const KERNELS: [(&[&str], &str, Option<Form>); 12] = [
    (DENSE, "dense_short_rows", Some(Form::Bindings(1))),
    (DENSE, "dense_short_rows", Some(Form::Array(20))),
    (DENSE, "dense_short_rows", Some(Form::Bindings(10))),
    (DENSE, "dense_any_rows", Some(Form::Bindings(1))),
    (DENSE, "dense_any_rows", Some(Form::Array(20))),
    (PLANES, "dense_planes", Some(Form::Array(20))),
    (CENSUS, "dense_census", Some(Form::Array(20))),
    (AUDIT, "dense_audit", Some(Form::Array(20))),
    (FRONTIER, "frontier_expand", None),
    (FRONTIER, "frontier_label", None),
    (FRONTIER, "frontier_settle", None),
    (&["common"], "ordered_label", None),
];
const FIGURES: [&str; 3] = ["VGPRs", "Scratch size", "Subgroups per SIMD"];
const WIDE_LOADS: usize = 8;

/// As the program translates it for a card that checks buffer bounds itself.
fn code(shared: &[&str], name: &str, form: Option<Form>) -> Result<Vec<u32>> {
    let mut source = form.map(Form::source).unwrap_or_default();
    for file in shared.iter().chain([&name]) {
        source +=
            &fs::read_to_string(format!("{}/shaders/{file}.wgsl", env!("CARGO_MANIFEST_DIR")))?;
    }
    spirv::translate(&source)
}

fn open() -> Result<(ash::Entry, ash::Device, properties::Device)> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let extensions = [properties::NAME.as_ptr()];
    let mut wanted = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
        .pipeline_executable_info(true);
    let mut arrays = vk::PhysicalDeviceVulkan12Features::default()
        .runtime_descriptor_array(true)
        .shader_storage_buffer_array_non_uniform_indexing(true);
    let features = vk::PhysicalDeviceFeatures::default()
        .robust_buffer_access(true)
        .shader_storage_buffer_array_dynamic_indexing(true);
    let device = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions);
    let device = device.enabled_features(&features).push_next(&mut wanted).push_next(&mut arrays);

    // SAFETY: every structure passed outlives its call, and the loader is returned with the
    // handles that need it. None of them is ever destroyed.
    unsafe {
        let entry = ash::Entry::load()?;
        let instance = entry.create_instance(
            &vk::InstanceCreateInfo::default().application_info(&application),
            None,
        )?;
        let is_amd = |card: &vk::PhysicalDevice| {
            instance.get_physical_device_properties(*card).vendor_id == 0x1002
        };
        let card = instance
            .enumerate_physical_devices()?
            .into_iter()
            .find(is_amd)
            .ok_or("set RADV_FORCE_FAMILY")?;

        let device = instance.create_device(card, &device, None)?;
        let properties = properties::Device::new(&instance, &device);
        Ok((entry, device, properties))
    }
}

fn compile(device: &ash::Device, code: &[u32], form: Option<Form>) -> Result<vk::Pipeline> {
    use vk::DescriptorType as Kind;
    let binding = |number, kind, count| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(number)
            .descriptor_type(kind)
            .descriptor_count(count)
            .stage_flags(vk::ShaderStageFlags::COMPUTE)
    };

    let storage = |number| binding(number, Kind::STORAGE_BUFFER, 1);
    let dynamic =
        [binding(0, Kind::UNIFORM_BUFFER_DYNAMIC, 1), binding(1, Kind::STORAGE_BUFFER_DYNAMIC, 1)];
    let own: Vec<_> = dynamic.into_iter().chain((2..9).map(storage)).collect();
    let arenas = match form {
        Some(Form::Array(count)) => vec![binding(0, Kind::STORAGE_BUFFER, count)],
        Some(Form::Bindings(count)) => (0..count).map(storage).collect(),
        None => vec![],
    };

    let capture = vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR
        | vk::PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR;
    // SAFETY: the code is validated SPIR-V whose bindings the layout covers, and every structure
    // passed outlives its call.
    unsafe {
        let set = |bindings| {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
            device.create_descriptor_set_layout(&info, None)
        };
        let sets = [set(&own)?, set(&arenas)?];
        let layout = device.create_pipeline_layout(
            &vk::PipelineLayoutCreateInfo::default().set_layouts(&sets),
            None,
        )?;
        let module =
            device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None)?;
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(module)
            .name(c"main");
        let pipeline =
            vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout).flags(capture);
        Ok(device
            .create_compute_pipelines(vk::PipelineCache::null(), &[pipeline], None)
            .map_err(|failed| failed.1)?[0])
    }
}

/// The chosen figures, and the assembly.
fn inspect(properties: &properties::Device, pipeline: vk::Pipeline) -> Result<([u64; 3], String)> {
    let executable = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline);
    // SAFETY: the pipeline was made with both capture flags, and this driver's figures are all
    // unsigned. Each text buffer has the size that the driver asked for, and outlives the call.
    unsafe {
        let all = properties.get_pipeline_executable_statistics(&executable)?;
        let figure = |name: &str| {
            all.iter().find(|figure| {
                figure.name_as_c_str().is_ok_and(|found| found.to_bytes() == name.as_bytes())
            })
        };

        let [Some(registers), Some(scratch), Some(subgroups)] = FIGURES.map(figure) else {
            return Err("a figure is missing".into());
        };

        let mut forms = properties.get_pipeline_executable_internal_representations(&executable)?;
        let mut texts: Vec<Vec<u8>> = forms.iter().map(|form| vec![0; form.data_size]).collect();
        for (form, text) in forms.iter_mut().zip(&mut texts) {
            form.p_data = text.as_mut_ptr().cast();
        }

        let fill = properties.fp().get_pipeline_executable_internal_representations_khr;
        fill(properties.device(), &executable, &mut (forms.len() as u32), forms.as_mut_ptr())
            .result()?;
        Ok((
            [registers, scratch, subgroups].map(|figure| figure.value.u64),
            String::from_utf8_lossy(texts.last().ok_or("no assembly")?).into(),
        ))
    }
}

/// The most loads of 16 bytes that are in flight together. Those fill different registers. The arms of
/// a branch that lanes take apart fill the same ones, and so count once. Where all lanes choose alike,
/// an arm ends in a jump forwards.
fn most_wide_loads(assembly: &str) -> usize {
    let mut labels = HashSet::new();
    let mut filling = HashSet::new();
    let mut most = 0;
    for line in assembly.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [label] => labels.extend(label.strip_suffix(':')),
            ["s_branch", target, ..] if !labels.contains(target) => filling.clear(),
            ["s_waitcnt", ..] if line.contains("vmcnt(") => filling.clear(),
            ["buffer_load_dwordx4" | "buffer_load_b128", registers, ..] => {
                filling.insert(registers);
                most = most.max(filling.len());
            }
            _ => {}
        }
    }
    most
}

/// The instructions that load a single word for each invocation.
fn narrow_loads(assembly: &str) -> usize {
    let is_narrow = |word: &&str| ["buffer_load_dword", "buffer_load_b32"].contains(word);
    assembly.split_whitespace().filter(is_narrow).count()
}

fn main() -> Result<()> {
    let (_loader, device, properties) = open()?;
    println!(
        "| Kernel | Arenas | {} | Narrow loads | Most wide loads before a wait |",
        FIGURES.join(" | ")
    );
    println!("|---|---|--:|--:|--:|--:|--:|");

    let mut all_good = true;
    for (shared, name, form) in KERNELS {
        let pipeline = compile(&device, &code(shared, name, form)?, form)?;
        let ([registers, scratch, subgroups], assembly) = inspect(&properties, pipeline)?;
        let narrow = narrow_loads(&assembly);
        let loads = most_wide_loads(&assembly);
        let arenas = match form {
            Some(Form::Bindings(count)) => format!("{count}, plain"),
            Some(Form::Array(count)) => format!("{count}, array"),
            None => String::new(),
        };

        println!(
            "| `{name}` | {arenas} | {registers} | {scratch} | {subgroups} | {narrow} | {loads} |"
        );
        all_good &= scratch == 0 && (!shared.contains(&"dense_gather") || loads >= WIDE_LOADS);
    }
    if all_good { Ok(()) } else { Err("a kernel uses scratch memory, or waits too soon".into()) }
}

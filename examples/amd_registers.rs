//! Compiles the shaders for an AMD card that need not be there, and reports what a software
//! adapter hides: registers, scratch memory, and how many loads are in flight together.
//!
//! It needs Mesa's AMD driver: `RADV_FORCE_FAMILY=navi21 cargo run --example amd_registers`.

use ash::{khr::pipeline_executable_properties as properties, vk};
use naga::{back::spv, valid};
use std::{error::Error, ffi::CString, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The files of each kernel after `common`, and its entry point.
const KERNELS: [(&str, &str); 7] = [
    ("dense_common dense_locate", "main"),
    ("dense_common dense_slab dense_gather", "main"),
    ("dense_common dense_slab dense_gather", "across_arenas"),
    ("dense_common dense_slab dense_sweep", "main"),
    ("frontier_common frontier_expand", "main"),
    ("frontier_common frontier_label", "main"),
    ("frontier_common frontier_settle", "main"),
];
const FIGURES: [&str; 3] = ["VGPRs", "Scratch size", "Subgroups per SIMD"];

/// As wgpu translates it for a card that checks buffer bounds itself.
fn spirv(files: &str, entry_point: &str) -> Result<Vec<u32>> {
    let read =
        |file| fs::read_to_string(format!("{}/shaders/{file}.wgsl", env!("CARGO_MANIFEST_DIR")));
    let source: String =
        ["common"].into_iter().chain(files.split(' ')).map(read).collect::<std::io::Result<_>>()?;
    let module = naga::front::wgsl::parse_str(&source)?;
    let info = valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::empty())
        .validate(&module)?;
    let mut options = spv::Options { force_loop_bounding: true, ..Default::default() };
    options.bounds_check_policies.index = naga::proc::BoundsCheckPolicy::Restrict;
    let stage = spv::PipelineOptions {
        shader_stage: naga::ShaderStage::Compute,
        entry_point: entry_point.into(),
    };
    Ok(spv::write_vec(&module, &info, &options, Some(&stage))?)
}

fn open() -> Result<(ash::Entry, ash::Device, properties::Device)> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let extensions = [properties::NAME.as_ptr()];
    let mut wanted = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
        .pipeline_executable_info(true);
    let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
    let device = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions);
    let device = device.enabled_features(&features).push_next(&mut wanted);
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

fn compile(device: &ash::Device, code: &[u32], entry_point: &str) -> Result<vk::Pipeline> {
    let binding = |number| {
        let kind = if number == 0 {
            vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC
        } else {
            vk::DescriptorType::STORAGE_BUFFER
        };
        vk::DescriptorSetLayoutBinding::default()
            .binding(number)
            .descriptor_type(kind)
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::COMPUTE)
    };
    let (bindings, name): (Vec<_>, _) = ((0..9).map(binding).collect(), CString::new(entry_point)?);
    let capture = vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR
        | vk::PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR;
    // SAFETY: the code is validated SPIR-V whose bindings the layout covers, and every structure
    // passed outlives its call.
    unsafe {
        let sets = [device.create_descriptor_set_layout(
            &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings),
            None,
        )?];
        let layout = device.create_pipeline_layout(
            &vk::PipelineLayoutCreateInfo::default().set_layouts(&sets),
            None,
        )?;
        let module =
            device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None)?;
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(module)
            .name(&name);
        let pipeline =
            vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout).flags(capture);
        Ok(device
            .create_compute_pipelines(vk::PipelineCache::null(), &[pipeline], None)
            .map_err(|failed| failed.1)?[0])
    }
}

/// The chosen figures, and the assembly.
fn inspect(properties: &properties::Device, pipeline: vk::Pipeline) -> Result<(Vec<u64>, String)> {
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
        let figures =
            FIGURES.iter().map(|name| Some(figure(name)?.value.u64)).collect::<Option<_>>();
        let mut forms = properties.get_pipeline_executable_internal_representations(&executable)?;
        let mut texts: Vec<Vec<u8>> = forms.iter().map(|form| vec![0; form.data_size]).collect();
        forms
            .iter_mut()
            .zip(&mut texts)
            .for_each(|(form, text)| form.p_data = text.as_mut_ptr().cast());
        let fill = properties.fp().get_pipeline_executable_internal_representations_khr;
        fill(properties.device(), &executable, &mut (forms.len() as u32), forms.as_mut_ptr())
            .result()?;
        Ok((
            figures.ok_or("a figure is missing")?,
            String::from_utf8_lossy(texts.last().ok_or("no assembly")?).into(),
        ))
    }
}

/// The loads are counted along the assembly's text, so those of alternative branches add up.
fn main() -> Result<()> {
    let (_loader, device, properties) = open()?;
    println!("| Kernel | {} | Vector loads | Most loads before a wait |", FIGURES.join(" | "));
    println!("|---|--:|--:|--:|--:|--:|");
    for (files, entry_point) in KERNELS {
        let (figures, assembly) =
            inspect(&properties, compile(&device, &spirv(files, entry_point)?, entry_point)?)?;
        let bursts: Vec<usize> =
            assembly.split("vmcnt(").map(|run| run.matches("\tbuffer_load").count()).collect();
        let (name, most) =
            (files.rsplit(' ').next().unwrap_or(files), bursts.iter().max().unwrap_or(&0));
        let figures: Vec<String> = figures.iter().map(u64::to_string).collect();
        println!(
            "| `{name}`, `{entry_point}` | {} | {} | {most} |",
            figures.join(" | "),
            bursts.iter().sum::<usize>()
        );
    }
    Ok(())
}

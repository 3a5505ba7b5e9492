#!/usr/bin/env bash
# Runs the GPU tests on Debian's two software drivers, a part of them under Vulkan's validation
# layers. It needs mesa-vulkan-drivers, chromium-common (for SwiftShader) and
# vulkan-validationlayers. Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."

lavapipe=/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json
swiftshader=/usr/lib/chromium/vk_swiftshader_icd.json
cargo_test=(cargo test --locked "$@")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

cat > "$folder/vk_layer_settings.txt" << END
khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT,VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT
khronos_validation.report_flags = error,warn,info
khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG
khronos_validation.log_filename = stdout
END

# The layers only print what they find. They also say which checks are on, so that their silence
# cannot be that of layers which never loaded.
validated() {
  local log=$folder/log
  VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LAYER_SETTINGS_PATH=$folder "$@" | tee "$log"
  grep -q 'Current Enables: .*SYNCHRONIZATION_VALIDATION' "$log"
  if grep -qE 'Validation (Error|Warning)' "$log"; then
    echo "The validation layers found a fault." >&2
    exit 1
  fi
}

export VK_ICD_FILENAMES=$lavapipe
validated "${cargo_test[@]}" --lib -- gpu::stream tests::kernels tests::threads cards::a_checkpoint

export VK_ICD_FILENAMES=$swiftshader
"${cargo_test[@]}" --lib -- --include-ignored gpu:: dense::tests frontier::tests router::tests
validated target/debug/zeckgame selftest
target/debug/examples/binding_array_fault

export VK_ICD_FILENAMES=$lavapipe:$swiftshader
"${cargo_test[@]}" --test cli -- --ignored two_adapters

#!/usr/bin/env bash
# Runs a part of the GPU tests under Vulkan's validation layers, on Debian's two software drivers.
# It needs mesa-vulkan-drivers, chromium-common (for SwiftShader) and vulkan-validationlayers.
# Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."

lavapipe=/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json
swiftshader=/usr/lib/chromium/vk_swiftshader_icd.json
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# The checks of synchronization within a submission, and those between submissions too. The latter
# slow down with every submission to a device, so they get only short jobs.
within=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
between=$within,VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT

# The layers only print what they find. They also say which checks are on, so that their silence
# cannot be that of layers which never loaded.
validated() {
  local drivers=$1 checks=$2 log=$folder/log
  printf 'khronos_validation.%s\n' "enables = $checks" 'report_flags = error,warn,info' \
    'debug_action = VK_DBG_LAYER_ACTION_LOG_MSG' 'log_filename = stdout' \
    > "$folder/vk_layer_settings.txt"
  VK_ICD_FILENAMES=$drivers VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation \
    VK_LAYER_SETTINGS_PATH=$folder "${@:3}" | tee "$log"

  grep -q 'Current Enables: .*SYNCHRONIZATION_VALIDATION' "$log"
  if grep -qE 'Validation (Error|Warning)' "$log"; then
    echo "The validation layers found a fault." >&2
    exit 1
  fi
}

cargo test --locked --no-run "$@"
validated "$lavapipe" "$within" cargo test --locked "$@" --lib -- tests::kernels tests::threads
validated "$lavapipe" "$between" cargo test --locked "$@" --lib -- gpu::stream
validated "$swiftshader" "$within" target/debug/zeckgame selftest
validated "$lavapipe:$swiftshader" "$between" \
  target/debug/zeckgame solve 80 --adapter 0,1 --save "$folder/table"

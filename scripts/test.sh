#!/usr/bin/env bash
# Runs all tests. They need a GPU adapter, so Mesa's software Vulkan driver is installed first if
# there is none. Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

# A row for an adapter starts with its index. `grep` reads everything, so that no pipe breaks.
has_adapter() {
  "${CARGO_TARGET_DIR:-target}/debug/zeckgame" devices --format csv | grep '^0,' > /dev/null
}

# This builds the program too.
cargo test --locked --no-run "$@"
if ! has_adapter; then
  echo "No GPU adapter was found. Installing Mesa's software Vulkan driver." >&2
  if command -v apt-get > /dev/null; then
    as_root apt-get update
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y mesa-vulkan-drivers libvulkan1
  elif command -v dnf > /dev/null; then
    as_root dnf install -y mesa-vulkan-drivers vulkan-loader
  elif command -v pacman > /dev/null; then
    as_root pacman -S --needed --noconfirm vulkan-swrast vulkan-icd-loader
  fi
  has_adapter || { echo "There is still no adapter. Install a Vulkan driver." >&2; exit 1; }
fi

cargo test --locked "$@"

# Debian ships Python's `venv` apart.
if ! python3 -c 'import ensurepip' 2> /dev/null && command -v apt-get > /dev/null; then
  as_root apt-get update
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv
fi
scripts/test-python.sh

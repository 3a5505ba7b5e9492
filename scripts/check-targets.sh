#!/usr/bin/env bash
# Checks that the crate compiles for Windows and for macOS on ARM, where rustup can add those.
set -euo pipefail
cd "$(dirname "$0")/.."

for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
  if timeout 120 rustup target add "$target"; then
    # BLAKE3 would otherwise want a C compiler for the target.
    cargo clippy --locked --target "$target" --features blake3/pure -- -D warnings
  else
    echo "$target cannot be installed here, and was not checked." >&2
  fi
done

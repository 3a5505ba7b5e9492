#!/usr/bin/env bash
# Lints the program for Windows, and the library alone for macOS on ARM. Where rustup cannot add such a
# target, this machine's stands in.
set -euo pipefail
cd "$(dirname "$0")/.."

lint() {
  local target=$1
  if ! timeout 60 rustup target add "$target"; then
    echo "$target cannot be installed here, and is not checked." >&2
    target=$(rustc --print host-tuple)
  fi
  # BLAKE3 would otherwise want a C compiler for the target.
  cargo clippy --locked --target "$target" --features blake3/pure "${@:2}" -- -D warnings
}

lint x86_64-pc-windows-msvc
lint aarch64-apple-darwin --no-default-features

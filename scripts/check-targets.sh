#!/usr/bin/env bash
# Lints the page's solver for WebAssembly, the program for Windows, and the library alone for macOS on ARM.
# With the argument `usual`, only the first.
set -euo pipefail
cd "$(dirname "$0")/.."

lint() {
  scripts/add-target.sh "$1"
  cargo clippy --locked --target "$@" -- -D warnings
}

lint wasm32-unknown-unknown --package zeckgame-web
[ "${1:-all}" != usual ] || exit 0

# BLAKE3 would otherwise want a C compiler for the target.
lint x86_64-pc-windows-msvc --features blake3/pure
lint aarch64-apple-darwin --features blake3/pure --no-default-features

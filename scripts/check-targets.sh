#!/usr/bin/env bash
# Lints the program for Windows, and the library alone for macOS on ARM and for WebAssembly.
set -euo pipefail
cd "$(dirname "$0")/.."

# The standard library for a target comes from rustup, or else from conda-forge.
install() {
  local target=$1 libraries version
  libraries=$(rustc --print target-libdir --target "$target")
  if [ -d "$libraries" ] || timeout 60 rustup target add "$target"; then
    return
  fi

  version=$(rustc --version | cut -d ' ' -f 2)
  micromamba create --yes --quiet --no-deps --prefix "$PWD/target/std/$target" \
    --channel conda-forge "rust-std-$target=$version"
  cp -r "target/std/$target/lib/rustlib/$target" "$(rustc --print sysroot)/lib/rustlib/"
}

lint() {
  install "$1"
  # BLAKE3 would otherwise want a C compiler for the target.
  cargo clippy --locked --features blake3/pure --target "$@" -- -D warnings
}

lint wasm32-unknown-unknown --no-default-features
lint x86_64-pc-windows-msvc
lint aarch64-apple-darwin --no-default-features

#!/usr/bin/env bash
# Installs Rust's standard library for a target, from rustup or else from conda-forge.
set -euo pipefail
cd "$(dirname "$0")/.."
target=$1

# macOS has no `timeout`.
patiently() { if command -v timeout > /dev/null; then timeout 60 "$@"; else "$@"; fi; }

if [ -d "$(rustc --print target-libdir --target "$target")" ] || patiently rustup target add "$target"; then
  exit
fi

version=$(rustc --version | cut -d ' ' -f 2)
micromamba create --yes --quiet --no-deps --prefix "$PWD/target/std/$target" \
  --channel conda-forge "rust-std-$target=$version"
cp -r "target/std/$target/lib/rustlib/$target" "$(rustc --print sysroot)/lib/rustlib/"

#!/usr/bin/env bash
# Builds the explorer into web/dist, and then serves it, tests it in Chromium, or does no more.
# The tests hold the page against the program in ZECKGAME, which by default is built for that.
# Needs Rust, Python 3, and Node.js 20.19 or later.
#
#   scripts/web.sh [serve | test | build] [arguments for the server or the tests]
set -euo pipefail
cd "$(dirname "$0")/.."
task=${1:-serve}
case $task in
  serve | test | build) ;;
  *) echo "Expected serve, test or build, not $task." >&2 && exit 2 ;;
esac
target=${CARGO_TARGET_DIR:-target}

scripts/add-target.sh wasm32-unknown-unknown
# The page is to be published, so its messages must not name this user's folder.
cargo build --locked --package zeckgame-web --profile web --target wasm32-unknown-unknown \
  --config "target.wasm32-unknown-unknown.rustflags = ['--remap-path-prefix=$HOME=~']"
cargo run --locked --package zeckgame-bindgen --example bindgen -- \
  "$target/wasm32-unknown-unknown/web/zeckgame_web.wasm" web/generated
if [ "$task" = test ] && [ -z "${ZECKGAME:-}" ]; then
  cargo build --locked
  ZECKGAME=$(realpath "$target/debug/zeckgame")
  export ZECKGAME
fi

cd web
[ node_modules -nt package-lock.json ] || npm ci --no-audit --no-fund
npm run --silent build -- --logLevel warn
{
  printf '\n# The solver, and the crates in it\n\n'
  cat ../LICENSE-MIT
  ../scripts/licences.py wasm32-unknown-unknown zeckgame-web
} >> dist/licenses.txt
[ "$task" = build ] || npm run --silent "$task" -- "${@:2}"

#!/usr/bin/env bash
# Installs the program outside the checkout, from its crate, by cargo and by pip from git, and with no Rust on the path from
# the archive and the wheel of a release. Solves a game with each copy on both devices. Run test-python.sh first.
# With the argument `usual`, only the release is installed.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
away=$(mktemp -d)
trap 'rm -rf "$away"' EXIT

# Sharing the compiled dependencies, and not optimising the rest, keeps this to a minute or two.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$checkout/target} CARGO_PROFILE_DEV_OPT_LEVEL=0
PATH=$checkout/target/venv/bin:$PATH scripts/release.py --profile dev
programs=(archive wheel)
modules=(wheel)

if [ "${1:-all}" != usual ]; then
  cargo package --locked --no-verify
  version=$(cargo pkgid | sed 's/.*[#@]//')
  tar -xzf "$CARGO_TARGET_DIR/package/zeckgame-$version.crate" -C "$away"
  git clone --quiet --bare . "$away/repository"

  cd "$away"
  cargo install --locked --debug --root package --path "zeckgame-$version"
  cargo install --locked --debug --root git --git "file://$away/repository"
  python3 -m venv pip-git
  MATURIN_PEP517_ARGS='--profile dev' pip-git/bin/pip install --quiet "git+file://$away/repository"
  rm -rf "zeckgame-$version" repository
  programs+=(package git pip-git)
  modules+=(pip-git)
fi

cd "$away"
python3 -m venv wheel
PATH=/usr/bin:/bin
if command -v cargo rustc; then
  echo "Rust is still on the path." >&2
  exit 1
fi
wheel/bin/pip install --quiet --no-compile "$CARGO_TARGET_DIR"/dist/*-manylinux*.whl
mkdir archive
tar -xzf "$CARGO_TARGET_DIR"/dist/*.tar.gz --strip-components=1 -C archive
grep -q checkpoint archive/share/man/man1/zeckgame-solve.1
bash -n archive/share/bash-completion/completions/zeckgame
for licences in archive/share/doc/zeckgame wheel/lib/*/site-packages/zeckgame-*.dist-info/licenses; do
  grep -q Bitstream "$licences/LICENSE-THIRD-PARTY"
done

for copy in "${programs[@]}"; do
  for device in cpu gpu; do
    "$copy/bin/zeckgame" solve 100 --device "$device" --format csv | grep ',f71e9e487356826a$'
  done
done
for copy in "${modules[@]}"; do
  "$copy/bin/python" -c 'import zeckgame; print(zeckgame.solve(100, device="gpu"))' | grep f71e9e487356826a
done

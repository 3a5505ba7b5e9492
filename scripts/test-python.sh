#!/usr/bin/env bash
# Builds a wheel, installs it in target/venv, and tests it there. Arguments go to `pytest`.
set -euo pipefail
cd "$(dirname "$0")/.."

python3 -m venv target/venv
export PATH=$PWD/target/venv/bin:$PATH
pip install --quiet --no-compile 'pip>=25.1'
pip install --quiet --no-compile --group test

# These tests solve only small games, so the wheel need not be optimised.
rm -rf target/wheels
CARGO_PROFILE_DEV_OPT_LEVEL=0 maturin build --profile dev --auditwheel skip --out target/wheels
pip install --quiet --force-reinstall --no-deps target/wheels/*.whl
pytest "$@"

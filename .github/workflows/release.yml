# Builds the archive and the wheel for each system. This workflow has never been run; the script that it
# calls is tested on Linux by .ci/run.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old C library makes a program and a wheel that run on most clusters.
          - system: ubuntu-latest
            container: quay.io/pypa/manylinux_2_28_x86_64
            python: /opt/python/cp312-cp312/bin/python
          - system: macos-latest
            python: python3
          - system: windows-latest
            python: python
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@stable
      - name: Build
        run: |
          git config --global --add safe.directory "$PWD"
          ${{ matrix.python }} -m venv target/venv
          source target/venv/*/activate
          python -m pip install 'maturin>=1.9.4,<2'
          python scripts/release.py
      - name: Solve with the program and with the wheel
        run: |
          source target/venv/*/activate
          python -m pip install target/dist/*.whl
          target/release/zeckgame solve 100 | grep f71e9e487356826a
          python -c 'import zeckgame; print(zeckgame.solve(100))' | grep f71e9e487356826a
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/dist

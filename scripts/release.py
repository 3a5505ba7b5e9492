#!/usr/bin/env python3
"""Builds a release for this system in target/dist: an archive with the program, and a wheel.

It needs Rust, and `maturin` on the path. Whoever installs the results needs neither.
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from licences import ROOT, cargo_metadata, output, third_party_licences

COMPLETIONS = {
    "bash": "bash-completion/completions/zeckgame",
    "zsh": "zsh/site-functions/_zeckgame",
    "fish": "fish/vendor_completions.d/zeckgame.fish",
    "powershell": "powershell/zeckgame.ps1",
}


def fill(folder: Path, program: Path, licences: str) -> None:
    """Lays the files out as under /usr/local."""
    share = folder / "share"
    for part in (folder / "bin", share / "man/man1", share / "doc/zeckgame"):
        part.mkdir(parents=True)
    shutil.copy2(program, folder / "bin")
    output(program, "man-pages", share / "man/man1")

    for shell, name in COMPLETIONS.items():
        (share / name).parent.mkdir(parents=True)
        (share / name).write_text(output(program, "completions", shell), "utf-8")

    manual = share / "doc/zeckgame"
    for name in ("README.md", "CHANGELOG.md", "CITATION.cff", "LICENSE-MIT", "LICENSE-APACHE"):
        shutil.copy2(ROOT / name, manual)
    for name in ("docs", "games"):
        shutil.copytree(ROOT / name, manual / name)
    (manual / "LICENSE-THIRD-PARTY").write_text(licences, "utf-8")


def build_wheel(profile: str, licences: str, dist: Path) -> None:
    """On Linux, maturin tags it with the oldest C library that it can run with."""
    # pyproject.toml puts each such file into the wheel.
    extra = ROOT / "LICENSE-THIRD-PARTY"
    extra.write_text(licences, "utf-8")
    try:
        output("maturin", "build", f"--profile={profile}", "--out", dist)
    finally:
        extra.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", choices=["release", "dev"], default="release")
    profile = parser.parse_args().profile

    host = output("rustc", "--print=host-tuple").strip()
    metadata = cargo_metadata(host)
    version = next(it["version"] for it in metadata["packages"] if it["name"] == "zeckgame")
    licences = third_party_licences(host, ["zeckgame", "zeckgame-python"])
    target = Path(metadata["target_directory"])
    dist = target / "dist"
    shutil.rmtree(dist, ignore_errors=True)

    output("cargo", "build", "--locked", f"--profile={profile}")
    is_windows = os.name == "nt"
    built = target / ("debug" if profile == "dev" else profile)
    program = built / ("zeckgame.exe" if is_windows else "zeckgame")

    name = f"zeckgame-{version}-{host}"
    with tempfile.TemporaryDirectory() as staging:
        fill(Path(staging, name), program, licences)
        shutil.make_archive(str(dist / name), "zip" if is_windows else "gztar", staging, name)

    build_wheel(profile, licences, dist)
    print(*sorted(dist.iterdir()), sep="\n")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Builds a release for this system in target/dist: an archive with the program, and a wheel.

It needs Rust, and `maturin` on the path. Whoever installs the results needs neither.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
COMPLETIONS = {
    "bash": "bash-completion/completions/zeckgame",
    "zsh": "zsh/site-functions/_zeckgame",
    "fish": "fish/vendor_completions.d/zeckgame.fish",
    "powershell": "powershell/zeckgame.ps1",
}
NOTICES = ("licen", "copying", "notice")


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def notices(folder: Path) -> Iterator[Path]:
    """At any depth, since the fonts have a licence of their own."""
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.name.lower().startswith(NOTICES):
            yield path


def third_party_licences(packages: list[dict[str, Any]]) -> str:
    """Those of every crate that is linked into the program or the wheel."""
    tree = output("cargo", "tree", "--locked", "--workspace", "--edges=normal", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}

    # Most crates have one of a few texts.
    bearers: dict[str, list[str]] = {}
    for package in packages:
        if package["source"] and (package["name"], f"v{package['version']}") in linked:
            name = f"{package['name']} {package['version']} ({package['license']})"
            files = notices(Path(package["manifest_path"]).parent)
            texts = [path.read_text("utf-8", errors="replace").strip() for path in files]
            for text in texts or ["These crates come with no text of their licence."]:
                bearers.setdefault(text, []).append(name)

    sections = ("\n".join([*names, "", text]) for text, names in bearers.items())
    return f"\n\n{'=' * 80}\n".join(sections) + "\n"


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
    metadata = json.loads(
        output("cargo", "metadata", "--locked", "--format-version=1", f"--filter-platform={host}")
    )
    version = next(it["version"] for it in metadata["packages"] if it["name"] == "zeckgame")
    licences = third_party_licences(metadata["packages"])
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

#!/usr/bin/env python3
"""Prints the licences of every crate that is linked into some packages: TARGET PACKAGE..."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
NOTICES = ("licen", "copying", "notice")


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def notices(folder: Path) -> Iterator[Path]:
    """At any depth, since the fonts have a licence of their own."""
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.name.lower().startswith(NOTICES):
            yield path


def cargo_metadata(target: str) -> Any:
    flags = ["--locked", "--format-version=1", f"--filter-platform={target}"]
    return json.loads(output("cargo", "metadata", *flags))


def third_party_licences(target: str, own: list[str]) -> str:
    flags = ["--locked", f"--target={target}", "--edges=normal", "--prefix=none"]
    tree = output("cargo", "tree", *flags, *(f"--package={name}" for name in own))
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}

    # Most crates have one of a few texts.
    bearers: dict[str, list[str]] = {}
    for package in cargo_metadata(target)["packages"]:
        if package["source"] and (package["name"], f"v{package['version']}") in linked:
            name = f"{package['name']} {package['version']} ({package['license']})"
            files = notices(Path(package["manifest_path"]).parent)
            texts = [path.read_text("utf-8", errors="replace").strip() for path in files]
            for text in texts or ["These crates come with no text of their licence."]:
                bearers.setdefault(text, []).append(name)

    sections = ("\n".join([*names, "", text]) for text, names in bearers.items())
    return f"\n\n{'=' * 80}\n".join(sections) + "\n"


if __name__ == "__main__":
    sys.stdout.buffer.write(third_party_licences(sys.argv[1], sys.argv[2:]).encode())

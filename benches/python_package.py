"""Times the package beside the program: `python benches/python_package.py target/release/zeckgame`."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
import zeckgame

ROUNDS = 7


def main(program: str) -> None:
    table = zeckgame.Table(400)
    counts = np.random.default_rng(0).integers(0, 3, (1_000_000, 9))
    counts[:, 0] = 400 - counts[:, 1:] @ table.terms[1:9]
    command = [program, "solve", "600", "--device", "cpu"]
    calls: dict[str, Callable[[], object]] = {
        "zeckgame solve 600": lambda: subprocess.run(command, capture_output=True, check=True),
        "solve(600)": lambda: zeckgame.solve(600, device="cpu", progress=False),
        "Table(400).losing(a_million)": lambda: table.losing(counts),
        "DataFrame(positions(150))": lambda: pd.DataFrame(zeckgame.positions(150)),
    }
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(ROUNDS):
        for name, call in calls.items():
            began = time.perf_counter()
            call()
            times[name].append(time.perf_counter() - began)
    print("| Call | Median, s | Range, s |\n|---|--:|--:|")
    for name, own in times.items():
        print(f"| `{name}` | {statistics.median(own):.2f} | {min(own):.2f}–{max(own):.2f} |")


if __name__ == "__main__":
    main(sys.argv[1])

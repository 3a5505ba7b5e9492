"""Times each question as a multiple of one `solve` of the same n, and prints the tables of docs/performance.md.

    python benches/questions.py program target/release/zeckgame [WORD...]
    python benches/questions.py package [WORD...]
    python benches/questions.py page [WORD...]

Given words, it takes only the questions that contain one of them. The page must have been built.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

ROUNDS = 3
# The large n is the first at which a question takes this many seconds more than so many small solves.
# In the page, those are mostly the loading of the solver.
ENOUGH = 0.3
SMALL_SOLVES = 4
SIZES = [100, 140, 200, 280, 400, 560]
SIZES_OF_LISTS = [14, 18, 22, 26, 30, 33]
GAMES = {
    "Standard": {"variant": "standard"},
    "Reversed": {"variant": "reversed"},
    "Accelerated": {"variant": "accelerated"},
    "Ordered": {"game": "ordered"},
}

# START is the usual start of n - 9, with three threes.
COMMANDS = [
    "solve N",
    "solve N --misere",
    "solve N --seats AAB",
    "solve --from START",
    "solve N --save table --force",
    "position START",
    "position START --line",
    "position START --grundy",
    "positions N --format csv",
    "map N --output map.svg --force",
    "draw N --depth 1 --output tree.svg --force",
    "layers N",
    "layers N --counts-only",
    "layers N --by pieces",
    "layers N --by grundy",
    "lengths N",
    "lengths N --extremes",
    "strategy N --player 2 --strategy greedy",
]
CALLS = [
    "solve(N)",
    "teams(N, 'AAB')",
    "solve(start=START)",
    "position(START)",
    "Table(N)",
    "positions(N)",
    "map(N)",
    "layers(N)",
    "layers(N, 'pieces')",
    "lengths(N)",
    "check_strategy(N, 2, 'greedy')",
]
ADDRESSES = [
    "solve?n=N",
    "solve?n=N&seats=AAB",
    "solve?position=START",
    "explore?position=START",
    "solve?n=N&question=map",
    "solve?n=N&question=layers&by=depth",
    "solve?n=N&question=layers&by=pieces",
]
# These find Grundy values while those are cheap, and so get quicker again at a larger n.
UNEVEN = ["position START", "position START --line", "position(START)"]

Game = dict[str, str]
# Asks a question, and returns the seconds that it took unless it was refused.
Interface = Callable[[str, int, Game], float | None]


def start(n: int, game: Game) -> str:
    if game == GAMES["Ordered"]:
        return f"(1^{n - 9},3^3)"
    if game != GAMES["Reversed"]:
        return f"1^{n - 9}+3^3"

    terms = [1, 2]
    while terms[-1] < n:
        terms.append(terms[-1] + terms[-2])
    pieces: list[int] = []
    for term in reversed(terms):
        if sum(pieces) + term <= n - 9:
            pieces.append(term)
    return "+".join(map(str, [*pieces, 3, 3, 3]))


def filled_in(question: str, n: int, game: Game) -> str:
    return question.replace("START", start(n, game)).replace("N", str(n))


def program(path: str, folder: str) -> Interface:
    def run(command: str, n: int, game: Game) -> float | None:
        words = filled_in(command, n, game).split()
        flags = [f"--{name}={value}" for name, value in {**game, "device": "cpu"}.items()]
        quiet = subprocess.DEVNULL
        began = time.perf_counter()
        done = subprocess.run(
            [path, *words, *flags], check=False, cwd=folder, stdout=quiet, stderr=quiet
        )
        if done.returncode == 2:
            return None
        done.check_returncode()
        return time.perf_counter() - began

    return run


def package() -> Interface:
    import zeckgame

    def run(call: str, n: int, game: Game) -> float | None:
        name = call.partition("(")[0]
        function = partial(getattr(zeckgame, name), **game, device="cpu", progress=False)
        began = time.perf_counter()
        try:
            eval(call, {name: function, "N": n, "START": start(n, game)})
        except (ValueError, MemoryError):
            return None
        return time.perf_counter() - began

    return run


def page(visitor: subprocess.Popen[str]) -> Interface:
    def run(address: str, n: int, game: Game) -> float | None:
        assert visitor.stdin and visitor.stdout
        settings = urlencode({**game, "device": "cpu"})
        print(f"#/{filled_in(address, n, game)}&{settings}", file=visitor.stdin, flush=True)
        seconds = visitor.stdout.readline()
        return None if seconds == "\n" else float(seconds)

    return run


def cell(run: Interface, question: str, solve: str, game: Game) -> str:
    """A variant is held against the standard game, and the ordered game against itself."""
    is_ordered = game == GAMES["Ordered"]
    sizes = SIZES_OF_LISTS if is_ordered else SIZES

    def solves(n: int) -> str:
        unit = game if is_ordered else GAMES["Standard"]
        pairs = [(run(question, n, game), run(solve, n, unit)) for _ in range(ROUNDS)]
        ratio = statistics.median(own / one for own, one in pairs if own and one)
        return f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.1f}"

    enough = ENOUGH + SMALL_SOLVES * (run(solve, sizes[0], game) or 0)
    answered = []
    for n in sizes:
        taken = run(question, n, game)
        if taken is None:
            break
        answered.append(n)
        if taken >= enough and len(answered) > 1 and question not in UNEVEN:
            break
    return f"{solves(sizes[0])}, {solves(answered[-1])} at {answered[-1]}" if answered else "no"


def table(run: Interface, questions: list[str], words: list[str]) -> None:
    print(f"| Question | {' | '.join(GAMES)} |\n|---|{'--:|' * len(GAMES)}")
    for question in questions:
        if not words or any(word in question for word in words):
            cells = [cell(run, question, questions[0], game) for game in GAMES.values()]
            print(f"| `{question}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["program", path, *words]:
            with tempfile.TemporaryDirectory() as folder:
                table(program(str(Path(path).resolve()), folder), COMMANDS, words)
        case ["package", *words]:
            table(package(), CALLS, words)
        case ["page", *words]:
            script = Path(__file__).parents[1] / "web/questions.js"
            pipe = subprocess.PIPE
            with subprocess.Popen(["node", script], stdin=pipe, stdout=pipe, text=True) as visitor:
                table(page(visitor), ADDRESSES, words)
        case _:
            sys.exit(__doc__)

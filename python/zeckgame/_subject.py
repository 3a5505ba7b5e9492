"""The keywords that every call takes, and what the user sees while it runs."""

from __future__ import annotations

import json
import logging
import operator
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import Any, SupportsIndex, TypedDict

from numpy.typing import NDArray

from . import _native

Columns = dict[str, NDArray[Any]]
Numbers = SupportsIndex | Iterable[SupportsIndex] | None


class Options(TypedDict, total=False):
    """The keywords of every call. They mirror the program's flags."""

    start: str
    """A position such as "1^3+5", in place of n. Beside n, one such as "1^n+2^3"."""
    game: str | tuple[int, int]
    """Such as "fibonacci", "quilt", "bergman", "ordered", "black-hole:4", or (c, k)."""
    rules: str | PathLike[str] | Mapping[str, object]
    """A rules file, or its keys as a dict, in place of `game`."""
    variant: str
    """One of "standard", "reversed" or "accelerated"."""
    misere: bool
    """Whoever moves last loses."""
    engine: str
    """One of "auto", "dense", "frontier", "ordered" or "reference"."""
    device: str
    """One of "auto", "cpu" or "gpu"."""
    adapter: int | str | Sequence[int | str]
    """A GPU's index or a part of its name. A list of them, or "all", shares the job."""
    threads: int
    memory: str | int
    """Such as "8G", or a number of bytes."""
    gpu_memory: str | int
    """The same, for each GPU."""
    scratch: str | PathLike[str]
    """A folder for the labels that do not fit in memory."""
    disk: str | int
    """The room in that folder."""
    progress: bool
    """By default, progress is shown in a terminal and in a notebook."""


class RulesText(str):
    """What a rules file holds, in place of its path."""


class Watcher:
    """Keeps one line of standard error up to date."""

    def __init__(self, shows: bool | None) -> None:
        is_seen = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self.shows = is_seen if shows is None else shows
        self.width = 0

    def progress(self, line: str) -> None:
        if self.shows:
            print("\r" + line.ljust(self.width), end="", file=sys.stderr, flush=True)
            self.width = max(self.width, len(line))

    def clear(self) -> None:
        if self.width:
            print("\r" + " " * self.width + "\r", end="", file=sys.stderr, flush=True)

    def note(self, line: str) -> None:
        logging.getLogger("zeckgame").info(line)

    def warning(self, line: str) -> None:
        warnings.warn(line, RuntimeWarning, stacklevel=3)


def text(value: object) -> str | None:
    """Sage's and NumPy's integers print as Python's do, so the library can read them all."""
    return None if value is None else str(value)


def listed(value: object) -> str | None:
    """One value, or several as the command line would list them."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(str, value))
    return text(value)


def check_depth(name: str, depth: int | None) -> None:
    if depth is not None and not (str(depth).isdecimal() and int(depth) < 2**32):
        raise ValueError(f"`{name}` must be a whole number from 0, not {depth!r}")


def as_list(n: Any) -> Sequence[int] | None:
    """The numbers of a range, a list or an array. None for anything else."""
    if isinstance(n, (str, bytes)) or not isinstance(n, Iterable) or getattr(n, "ndim", 1) == 0:
        return None
    try:
        numbers = n if isinstance(n, range) else [operator.index(one) for one in n]
    except TypeError:
        raise ValueError(f"a list of n must have whole numbers, unlike {n!r}") from None
    if not numbers:
        raise ValueError("the list of n is empty")
    return numbers


def list_text(numbers: Sequence[int]) -> str:
    if isinstance(numbers, range) and numbers.step > 0:
        return f"{numbers[0]}..{numbers[-1]}:{numbers.step}"
    return ",".join(map(str, numbers))


def rules_text(keys: Mapping[str, object]) -> RulesText:
    """Numbers, text and lists of those are written in TOML as they are in JSON."""

    def plain(value: Any) -> object:
        if hasattr(value, "tolist"):
            return value.tolist()
        return list(value) if isinstance(value, range) else operator.index(value)

    lines = []
    for key, value in keys.items():
        try:
            written = json.dumps(value, default=plain, ensure_ascii=False)
        except TypeError:
            raise ValueError(f"the {key!r} of `rules` cannot be {value!r}") from None
        if value is not None:
            lines.append(f"{json.dumps(key)} = {written}\n")
    return RulesText("".join(lines))


@contextmanager
def call(
    n: object, options: Options, *, seats: object = None, is_list: bool = False
) -> Iterator[_native.Call]:
    unknown = options.keys() - Options.__annotations__.keys()
    if unknown:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    misere = options.get("misere", False)
    if misere not in (False, True):
        raise ValueError(f"`misere` must be True or False, not {misere!r}")
    rules = options.get("rules")
    if isinstance(rules, Mapping):
        rules = rules_text(rules)

    is_text = isinstance(rules, RulesText)
    words = {
        "n": text(n),
        "from": text(options.get("start")),
        "game": listed(options.get("game")),
        "rules": rules if is_text else None,
        "variant": text(options.get("variant")),
        "misere": bool(misere),
        "seats": text(seats),
    }
    names = ("engine", "device", "threads", "memory", "gpu_memory", "disk")
    machine = {name: text(options.get(name)) for name in names}
    settings = {
        "words": json.dumps(words),
        "is_list": is_list,
        "rules_file": None if is_text else rules,
        "machine": json.dumps({**machine, "adapter": listed(options.get("adapter"))}),
        "scratch": options.get("scratch"),
    }
    watcher = Watcher(options.get("progress"))
    try:
        yield _native.Call(settings, watcher)
    finally:
        watcher.clear()


def columns(
    command: str,
    n: object,
    options: Options,
    ask: Mapping[str, object],
    *,
    seats: object = None,
    where: Iterable[str] = (),
) -> Columns:
    """The rows of one of the program's commands, for one n or for a list."""
    numbers = as_list(n)
    asked = n if numbers is None else list_text(numbers)
    with call(asked, options, seats=seats, is_list=numbers is not None) as work:
        return work.columns(command, json.dumps(ask), list(where))


def only_row(found: Columns) -> dict[str, Any]:
    return {name: values.tolist()[0] for name, values in found.items()}

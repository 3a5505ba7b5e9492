"""Answers for single positions, and solved labels that answer for any."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, SupportsIndex, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._subject import Columns, Options, RulesText, call, columns, text

if TYPE_CHECKING:
    from typing_extensions import Unpack


class LegalMove(TypedDict):
    """A move out of a position."""

    move: str
    equation: str
    result: str


class MoveRow(LegalMove):
    """A move, with its outcome."""

    outcome: str
    """For the one who plays it: "wins" or "loses"."""


def whole_numbers(row: Any) -> list[int]:
    try:
        counts = [operator.index(count) for count in row]
    except TypeError:
        raise ValueError(f"expected a whole number for each term, not {row!r}") from None
    if not all(0 <= count < 2**63 for count in counts):
        raise ValueError(f"a count must be from 0 to 10^18, unlike one of {counts}")
    return counts


def as_matrix(counts: Any) -> NDArray[np.uint64]:
    """Only what is not plainly sound is read row by row, to name the row at fault."""
    try:
        array = np.asarray(counts)
    except ValueError:
        array = np.asarray(counts, dtype=object)
    if array.ndim == 2 and array.dtype.kind in "iu" and array.size and array.min() >= 0:
        return np.ascontiguousarray(array, dtype=np.uint64)
    if array.ndim == 0:
        raise ValueError(f"expected a row for each position, not {counts!r}")
    rows: list[list[int]] = []
    for number, row in enumerate(counts if isinstance(counts, Sequence) else array):
        try:
            rows.append(whole_numbers(row))
            if len(rows[-1]) != max(len(rows[0]), 1):
                raise ValueError(f"it has {len(rows[-1])} counts, and needs one for each term")
        except ValueError as fault:
            raise ValueError(f"row {number}: {fault}") from None
    return np.array(rows or np.empty((0, 1)), dtype=np.uint64)


def starting_at(position: str | Sequence[SupportsIndex], options: Options) -> Options:
    if options.get("start") is not None:
        raise ValueError("the position is the start; leave out `start`")
    if not isinstance(position, str):
        numbers = ",".join(map(str, whole_numbers(position)))
        is_list = str(options.get("game")).strip().lower() == "ordered"
        position = f"({numbers})" if is_list else f"counts({numbers})"
    return {**options, "start": position}


def moves(position: str | Sequence[SupportsIndex], **options: Unpack[Options]) -> list[LegalMove]:
    """The legal moves out of a position, which is text or a count for each term. Nothing is solved.

    In the ordered game, a sequence is the list itself.

    >>> moves("1^2+5^100")[1]
    {'move': 'S4', 'equation': '5+5=2+8', 'result': '1^2+2+5^98+8'}
    """
    with call(None, starting_at(position, options)) as work:
        found = work.moves()
    return [
        LegalMove(move=move, equation=equation, result=result) for move, equation, result in found
    ]


def position(
    position: str | Sequence[SupportsIndex],
    *,
    seats: str | None = None,
    line: bool = False,
    quickest: bool = False,
    grundy: bool = False,
    **options: Unpack[Options],
) -> Columns:
    """Who wins from a position, with a row for each move, in the time and memory of one solve.

    `grundy` is None where it is dear, unless it is asked for. `line` gives a whole game instead, and
    `quickest` adds the turns left.

    >>> found = position("1^2+2")
    >>> found["move"].tolist(), found["outcome"].tolist()
    (['C1', 'C2'], ['loses', 'wins'])
    """
    ask = {"line": bool(line), "quickest": bool(quickest), "grundy": bool(grundy)}
    return columns("position", None, starting_at(position, options), ask, seats=seats)


def solve_again(n: Any, options: Options) -> Table:
    return Table(n, **options)


class Table:
    """Who wins at every position that play reaches.

    >>> table = Table(9)
    >>> table.terms
    [1, 2, 3, 5, 8]
    >>> table.losing([[9, 0, 0, 0, 0], [7, 1, 0, 0, 0]]).tolist()
    [True, False]

    Its pickle holds the question, which is solved again on loading, or else the path of its file.
    """

    _recipe: tuple[Callable[..., Table], tuple[object, ...]]

    def __init__(self, n: SupportsIndex | None = None, **options: Unpack[Options]) -> None:
        with call(n, options) as work:
            self._labels = work.labels()

        # A rules file may be gone by the time that the pickle is loaded.
        kept = options.copy()
        if work.rules is not None and options.get("rules") is not None:
            kept["rules"] = RulesText(work.rules)
        self._recipe = solve_again, (text(n), kept)

    @classmethod
    def open(cls, path: str | PathLike[str]) -> Table:
        """A file from `zeckgame solve --save`. It is read as it is asked."""
        table = cls.__new__(cls)
        table._labels = _native.KeptLabels.open(path)
        table._recipe = cls.open, (os.path.abspath(path),)
        return table

    @property
    def n(self) -> int:
        """The total of the start."""
        return self._labels.n

    @property
    def terms(self) -> list[int]:
        """Those up to n."""
        return self._labels.terms

    def losing(self, counts: ArrayLike) -> NDArray[np.bool_]:
        """Whether the player to move loses, for a row of counts for each position.

        There is a column for each term. The last ones may be left out where they would be 0.
        """
        return self._labels.losing(as_matrix(counts))

    def moves(self, position: str | Sequence[SupportsIndex]) -> list[MoveRow]:
        """The moves out of a position, which is text or a count for each term.

        In the ordered game, a sequence is the list itself.

        >>> Table(4).moves("1^2+2")[1]
        {'move': 'C2', 'equation': '1+2=3', 'result': '1+3', 'outcome': 'wins'}
        """
        found = self._labels.moves(
            position if isinstance(position, str) else whole_numbers(position)
        )
        return [
            MoveRow(move=move, equation=equation, result=result, outcome="wins" if won else "loses")
            for move, equation, result, won in found
        ]

    def __reduce__(self) -> tuple[Callable[..., Table], tuple[object, ...]]:
        return self._recipe

    def __repr__(self) -> str:
        return f"<zeckgame.Table of n = {self.n}>"

"""Who wins, and the tables of the program's commands as NumPy columns."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._subject import Options, as_list, list_text, subject

if TYPE_CHECKING:
    from typing_extensions import Unpack

Columns = dict[str, NDArray[Any]]
Numbers = SupportsIndex | Iterable[SupportsIndex] | None

EXTRAS = ("grundy", "turns_left", "winning_moves")
SUMS = ("states", "edges", "losing", "terminal")
FIGURES = ("mean", "variance", "skewness", "kurtosis", "losing_share")
SUMMARY = (*SUMS, "widest", "widest_states", "shortest", "longest", "positions", *FIGURES)


@dataclass(frozen=True)
class Solution:
    """Who wins, with totals that are the same on every engine and device."""

    n: int
    winner: int
    """1 or 2."""
    states: int
    """The positions that play can reach."""
    edges: int
    """The legal turns out of them."""
    losing: int
    """Those that the player to move loses."""
    fingerprint: str
    """A digest of which those are."""


def is_family(n: Numbers, options: Options) -> bool:
    return n is not None and options.get("start") is not None


def for_each(n: Numbers, options: Options, ask: Callable[[_native.Subject], Columns]) -> Columns:
    """The rows of one n or of each in a list, with the column `n`, and in a family `total`."""

    def table(one: object) -> Columns:
        with subject(one, options) as work:
            found = ask(work)
        rows = len(next(iter(found.values())))
        total = {"total": np.full(rows, work.total)} if is_family(n, options) else {}
        return {"n": np.full(rows, work.n), **found, **total}

    numbers = as_list(n)
    if numbers is None:
        return table(n)

    # The last is mostly the largest, and so the one that may be refused.
    tables = [table(one) for one in reversed(numbers)][::-1]
    return {name: np.concatenate([part[name] for part in tables]) for name in tables[0]}


@overload
def solve(n: SupportsIndex | None = None, **options: Unpack[Options]) -> Solution: ...
@overload
def solve(n: Iterable[SupportsIndex], **options: Unpack[Options]) -> Columns: ...
def solve(n: Numbers = None, **options: Unpack[Options]) -> Solution | Columns:
    """Labels every position, and says who wins. A range or a list of n gives columns.

    >>> solve(100).fingerprint
    'f71e9e487356826a'
    >>> solve(start="1^2+3^4").winner, solve(20, game="quilt", misere=True).states
    (1, 327)
    >>> solve(range(1, 6))["winner"].tolist()
    [2, 1, 2, 2, 2]
    >>> solve([1, 2], start="1^n+2^3")["total"].tolist()
    [7, 8]
    """
    numbers = as_list(n)
    if numbers is None:
        with subject(n, options) as work:
            return Solution(*work.solve()[0][:-1])

    with subject(list_text(numbers), options, is_list=True) as work:
        columns = map(np.array, zip(*work.solve(), strict=True))
    names = ("n", "winner", "states", "edges", "losing", "fingerprint", "total")
    return dict(zip(names if is_family(n, options) else names[:-1], columns, strict=False))


def layers(
    n: Numbers = None,
    by: str = "depth",
    *,
    counts_only: bool = False,
    summary: bool = False,
    **options: Unpack[Options],
) -> Columns:
    """Totals for each "depth", number of "pieces", or "grundy" value. A `summary` has a row for each n.

    `counts_only` leaves `losing` None, which in Fibonacci lets n pass 20,000. Its counts are
    Python's integers.

    >>> layers(4)["states"].tolist()
    [1, 1, 2, 1]
    >>> layers(5000, "pieces", counts_only=True, summary=True)["positions"][0]
    15629640086512750146
    """
    by = str(by).lower()
    numbers = as_list(n)
    is_list = numbers is not None
    with subject(n if numbers is None else list_text(numbers), options, is_list=is_list) as work:
        rows = work.layers(by, bool(counts_only), bool(summary))

    def column(name: str, values: tuple[Any, ...]) -> NDArray[Any]:
        if name in FIGURES:
            return np.array(values, dtype=float)
        whole = [None if value is None else int(value) for value in values]
        is_large = counts_only and name in (*SUMS, "widest_states", "positions")
        is_plain = not is_large and all(value is not None and value < 2**63 for value in whole)
        return np.array(whole, dtype=np.int64 if is_plain else object)

    names = ["n", *(SUMMARY if summary else (by, *SUMS))]
    names += ["total"] if is_family(n, options) else []
    columns = zip(names, zip(*rows, strict=True), strict=False)
    return {name: column(name, values) for name, values in columns}


def lengths(n: Numbers = None, **options: Unpack[Options]) -> Columns:
    """The exact number of games of each length, and its chance if each turn is drawn uniformly.

    If some chance is too small for a float, all of them are `Decimal` numbers.

    >>> lengths(9)["games"].tolist()
    [10, 38, 50, 32, 9]
    """

    def ask(work: _native.Subject) -> Columns:
        length, games, probability, digits = zip(*work.lengths(), strict=True)
        return {
            "length": np.array(length),
            "games": np.array([int.from_bytes(count, "little") for count in games], dtype=object),
            "probability": np.array(probability),
            "digits": np.array(digits),
        }

    found = for_each(n, options, ask)
    digits = found.pop("digits").tolist()
    if found["probability"].min() < sys.float_info.min:
        found["probability"] = np.array([Decimal(text) for text in digits])
    return found


def positions(
    n: Numbers = None,
    with_: str | Iterable[str] = (),
    *,
    where: str | Iterable[str] = (),
    **options: Unpack[Options],
) -> Columns:
    """Every position with its counts a1, a2, ...; `winner` is 1 where the player to move wins.

    `with_` adds any of the columns "grundy", "turns_left" and "winning_moves". `where` keeps the
    rows that meet each condition, which is written as for the program's `--where`.

    >>> found = positions(4, with_=["winning_moves"])
    >>> found["position"].tolist(), found["winning_moves"].tolist()
    (['1^4', '1^2+2', '2^2', '1+3'], ['', 'C2', 'S2', ''])
    >>> positions(4, where=["winner=1", "a2>=2"])["position"].tolist()
    ['2^2']
    """
    extras = with_.replace(",", " ").split() if isinstance(with_, str) else list(with_)
    for name in extras:
        if name not in EXTRAS:
            raise ValueError(f"`with_` takes {', '.join(EXTRAS)}, not {name!r}")
    is_list = isinstance(where, Iterable) and not isinstance(where, str)
    conditions = [str(one) for one in where] if is_list else [str(where)]

    # Each n of a list has the columns of the largest.
    numbers = as_list(n)
    largest = 0
    if numbers is not None:
        with subject(list_text(numbers), options, is_list=True) as work:
            largest = work.total

    def ask(work: _native.Subject) -> Columns:
        found = work.positions(extras, conditions, largest)
        counts = [name for name in found if name not in ("position", "winner", *EXTRAS)]
        return {name: found[name] for name in ("position", "winner", *counts, *extras)}

    return for_each(numbers or n, options, ask)


def teams(n: Numbers, seats: str, **options: Unpack[Options]) -> Columns:
    """The team that can force the last move, or "none". `seats` is such as "AABBCC" or "4v2".

    >>> teams(30, "AAAABB")["winner"].tolist()
    ['A']
    """

    def ask(work: _native.Subject) -> Columns:
        seatings, winners = zip(*work.teams(str(seats)), strict=True)
        return {
            "seats": np.array(seatings),
            "winner": np.array([winner or "none" for winner in winners]),
        }

    return for_each(n, options, ask)

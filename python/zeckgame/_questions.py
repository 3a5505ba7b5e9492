"""Who wins, and the tables of the program's commands as NumPy columns."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from ._subject import Options, subject

if TYPE_CHECKING:
    from typing_extensions import Unpack

Columns = dict[str, NDArray[Any]]

EXTRAS = ("grundy", "turns_left", "winning_moves")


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


def solve(n: SupportsIndex | None = None, **options: Unpack[Options]) -> Solution:
    """Labels every position, and says who wins.

    >>> solve(100).fingerprint
    'f71e9e487356826a'
    >>> solve(start="1^2+3^4").winner, solve(20, game="quilt", misere=True).states
    (1, 327)
    """
    with subject(n, options) as work:
        return Solution(work.n, *work.solve())


def layers(
    n: SupportsIndex | None = None, by: str = "depth", **options: Unpack[Options]
) -> Columns:
    """Totals for each "depth", number of "pieces", or "grundy" value.

    >>> layers(4)["states"].tolist()
    [1, 1, 2, 1]
    """
    by = str(by).lower()
    with subject(n, options) as work:
        table = np.array(work.layers(by), dtype=np.int64)
    names = (by, "states", "edges", "losing", "terminal")
    return {"n": np.full(len(table), work.n), **dict(zip(names, table.T, strict=True))}


def lengths(n: SupportsIndex | None = None, **options: Unpack[Options]) -> Columns:
    """The exact number of games of each length, and its chance if each turn is drawn uniformly.

    If some chance is too small for a float, all of them are `Decimal` numbers.

    >>> lengths(9)["games"].tolist()
    [10, 38, 50, 32, 9]
    """
    with subject(n, options) as work:
        length, games, probability, digits = zip(*work.lengths(), strict=True)
    if min(probability) < sys.float_info.min:
        probability = tuple(map(Decimal, digits))
    return {
        "n": np.full(len(length), work.n),
        "length": np.array(length),
        "games": np.array([int.from_bytes(count, "little") for count in games], dtype=object),
        "probability": np.array(probability),
    }


def positions(
    n: SupportsIndex | None = None, with_: str | Iterable[str] = (), **options: Unpack[Options]
) -> Columns:
    """Every position with its counts a1, a2, ...; `winner` is 1 where the player to move wins.

    `with_` adds any of the columns "grundy", "turns_left" and "winning_moves".

    >>> found = positions(4, with_=["winning_moves"])
    >>> found["position"].tolist(), found["winning_moves"].tolist()
    (['1^4', '1^2+2', '2^2', '1+3'], ['', 'C2', 'S2', ''])
    """
    extras = with_.replace(",", " ").split() if isinstance(with_, str) else list(with_)
    for name in extras:
        if name not in EXTRAS:
            raise ValueError(f"`with_` takes {', '.join(EXTRAS)}, not {name!r}")
    with subject(n, options) as work:
        found = work.positions(bool({*extras} - {"winning_moves"}), "winning_moves" in extras)
    counts = [name for name in found if name[1:].isdigit()]
    return {name: found[name] for name in ("n", "position", "winner", *counts, *extras)}


def teams(n: SupportsIndex | None, seats: str, **options: Unpack[Options]) -> Columns:
    """The team that can force the last move, or "none". `seats` is such as "AABBCC" or "4v2".

    >>> teams(30, "AAAABB")["winner"].tolist()
    ['A']
    """
    with subject(n, options) as work:
        seatings, winners = zip(*work.teams(str(seats)), strict=True)
    return {
        "n": np.full(len(seatings), work.n),
        "seats": np.array(seatings),
        "winner": np.array([winner or "none" for winner in winners]),
    }

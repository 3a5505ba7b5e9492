"""Who wins, and the tables of the program's commands as NumPy columns."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, SupportsIndex, overload

from ._subject import Columns, Numbers, Options, as_list, columns, only_row

if TYPE_CHECKING:
    from typing_extensions import Unpack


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
    found = columns("solve", numbers or n, options, {})
    if numbers is not None:
        return found
    row = only_row(found)
    row.pop("total", None)
    return Solution(**row)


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
    ask = {"by": str(by), "counts_only": bool(counts_only), "summary": bool(summary)}
    return columns("layers", n, options, ask)


def lengths(n: Numbers = None, **options: Unpack[Options]) -> Columns:
    """The exact number of games of each length, and its chance if each turn is drawn uniformly.

    If some chance is too small for a float, all of them are `Decimal` numbers.

    >>> lengths(9)["games"].tolist()
    [10, 38, 50, 32, 9]
    """
    return columns("lengths", n, options, {})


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
    extras = with_.replace(",", " ").split() if isinstance(with_, str) else map(str, with_)
    is_list = isinstance(where, Iterable) and not isinstance(where, str)
    conditions = map(str, where) if is_list else [str(where)]
    return columns("positions", n, options, {"with": list(extras)}, where=conditions)


def teams(n: Numbers, seats: str, **options: Unpack[Options]) -> Columns:
    """The team that can force the last move, or "none". `seats` is such as "AABBCC" or "4v2".

    >>> teams(30, "AAAABB")["winner"].tolist()
    ['A']
    """
    return columns("solve", n, options, {}, seats=str(seats))

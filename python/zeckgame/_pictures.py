"""Drawings and maps."""

from __future__ import annotations

from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._subject import Options, call, check_depth, listed, text

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Picture:
    """A figure, which shows itself in a notebook."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg

    def save(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Writes a .svg, .pdf or .png file.

        Unless `force` is set, it replaces only a figure that zeckgame made and nobody has changed.
        """
        _native.save_picture(self.svg, path, bool(force))


@dataclass(frozen=True)
class Map(Picture):
    """A picture of who wins over two counts, with its cells."""

    winners: NDArray[np.int8] = field(repr=False, compare=False)
    """By the second count and then the first: 1 where the player to move wins, 2 where that player
    loses, and 0 where no game gets."""


def looks(
    title: str | None, size: str | None, notation: str = "plus", move_names: bool = False
) -> dict[str, object]:
    return {
        "title": text(title),
        "size": text(size),
        "notation": str(notation),
        "move_names": bool(move_names),
    }


def draw(
    n: SupportsIndex | Literal["n"] | None = None,
    *,
    depth: int | None = None,
    seats: str | None = None,
    title: str | None = None,
    size: str | None = None,
    notation: str = "plus",
    move_names: bool = False,
    **options: Unpack[Options],
) -> Picture:
    """A row for each depth, coloured by who wins. `size` is such as "12x8cm".

    With the letter "n" and a `depth`, it draws the first rows for every large n.

    >>> "Player 2 wins" in draw(9, notation="wedge").svg
    True
    >>> "for every n ≥ 6" in draw("n", depth=3).svg
    True
    """
    check_depth("depth", depth)
    style = looks(title, size, notation, move_names)
    is_for_every_n = text(n) == "n"
    with call(None if is_for_every_n else n, options, seats=seats) as work:
        return Picture(work.draw(is_for_every_n, depth, style))


def map(
    n: SupportsIndex | None = None,
    *,
    axes: tuple[int, int] | None = None,
    fixed: str | None = None,
    title: str | None = None,
    size: str | None = None,
    **options: Unpack[Options],
) -> Map:
    """Who wins over the counts of two terms, with the `fixed` pieces, and ones for the rest of n.

    >>> "copies of 5" in map(60, axes=(2, 5), fixed="8^2").svg
    True
    >>> map(4).winners.tolist()
    [[2, 1, 1], [2, 0, 0]]
    """
    with call(n, options) as work:
        svg, rows = work.map(listed(axes), text(fixed), looks(title, size))
    return Map(svg, np.array([list(row.ljust(len(rows[0]), b"\0")) for row in rows], dtype=np.int8))

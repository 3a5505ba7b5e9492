"""What a job would take."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._subject import Columns, Numbers, Options, columns, text

if TYPE_CHECKING:
    from typing_extensions import Unpack


def estimate(
    n: Numbers = None,
    *,
    largest: bool = False,
    seats: str | None = None,
    layers: str | None = None,
    rate: float | str | None = None,
    **options: Unpack[Options],
) -> Columns:
    """The memory, the files and the time of `solve`, or of `teams` or `layers`. Nothing is written.

    `memory`, `gpu_memory`, `disk` and `rate` describe another machine. With `largest` in place of n,
    the row is that of the largest n that fits.

    >>> found = estimate([100, 900], memory="100M", device="cpu", rate=1e9)
    >>> found["fits"].tolist()
    ['yes', 'no']
    """
    ask = {"largest": bool(largest), "layers": text(layers), "rate": text(rate)}
    return columns("estimate", n, options, ask, seats=seats)

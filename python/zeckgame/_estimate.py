"""What a job would take."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ._questions import Columns, Numbers
from ._subject import Options, as_list, list_text, subject, text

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
    if (n is None) != bool(largest) or options.get("start") is not None:
        raise ValueError("give either n or `largest`, and no `start`")
    numbers = [1] if largest else as_list(n)
    inquiry = {
        "largest": bool(largest),
        "seats": text(seats),
        "layers": text(layers),
        "rate": text(rate),
    }

    asked = n if numbers is None else list_text(numbers)
    with subject(asked, options, is_list=numbers is not None) as work:
        rows = work.estimate(inquiry)
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}

"""Does a rule win against every opponent?"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, SupportsIndex, TypedDict, cast

from ._subject import Options, call, only_row

if TYPE_CHECKING:
    from typing_extensions import Unpack

Names = str | Iterable[str]


class StrategyRow(TypedDict):
    """A row of the program's `strategy`. Where the rule wins, the last three are None."""

    n: int
    player: int
    strategy: str
    status: str
    """Either "wins" or "fails"."""
    turns: int | None
    game: str | None
    """A shortest game that beats the rule."""
    blunder: int | None
    """The first turn at which the player gives away a won position."""


def listed(names: Names) -> str:
    if isinstance(names, Iterable):
        return names if isinstance(names, str) else ",".join(map(str, names))
    raise ValueError(f"expected a move's name, a list of names or None, not {names!r}")


def check_strategy(
    n: SupportsIndex | None,
    player: int,
    strategy: Names | None = None,
    *,
    choose: Callable[[list[int], list[str]], Names | None] | None = None,
    **options: Unpack[Options],
) -> StrategyRow:
    """Tests a rule for Player 1 or 2, which is a list such as "S2,C2,split-largest" or a function.

    The player makes the first legal move of the list. `choose(counts, legal_move_names)` gives a
    name, such a list, or None, and is asked once for a position. Where no move is named that is
    legal, the player is free, and escapes a loss or else delays it.

    >>> check_strategy(7, 2, "combine-largest")["game"]
    'C1 C2 C1 C3 C1'
    >>> check_strategy(7, 2, choose=lambda counts, legal: None)["status"]
    'wins'
    """
    if player not in (1, 2):
        raise ValueError(f"`player` must be 1 or 2, not {player!r}")
    is_second = bool(player == 2)
    with call(n, options) as work:
        if strategy is not None and choose is None:
            ask = {"player": 1 + is_second, "strategy": listed(strategy)}
            found = work.columns("strategy", json.dumps(ask), [])
        elif strategy is None and callable(choose):

            def consult(counts: list[int], legal: list[str]) -> str | None:
                names = choose(counts, legal)
                return None if names is None else listed(names) or None

            found = work.check_choices(is_second, getattr(choose, "__name__", "choose"), consult)
        else:
            raise ValueError("give either a `strategy` or a function to `choose`")
    return cast("StrategyRow", only_row(found))

"""An exhaustive solver for the Zeckendorf game, on the GPU or on every CPU core.

>>> import zeckgame
>>> zeckgame.solve(100).winner
2

Every call takes the keywords of `Options`. Bad input raises `ValueError`, and a job that is too
large raises `MemoryError`.
"""

from ._estimate import estimate
from ._native import VERSION as __version__
from ._pictures import Map, Picture, draw, map
from ._proof import ProofRow, prove
from ._questions import Solution, layers, lengths, positions, solve, teams
from ._strategy import StrategyRow, check_strategy
from ._subject import Options
from ._table import LegalMove, MoveRow, Table, moves, position

__all__ = [
    "LegalMove",
    "Map",
    "MoveRow",
    "Options",
    "Picture",
    "ProofRow",
    "Solution",
    "StrategyRow",
    "Table",
    "__version__",
    "check_strategy",
    "draw",
    "estimate",
    "layers",
    "lengths",
    "map",
    "moves",
    "position",
    "positions",
    "prove",
    "solve",
    "teams",
]

"""The `zeckgame` program."""

import signal
import sys

from . import _native


def main() -> int:
    # The program has its own answer to Ctrl-C, which is to save.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main([sys.executable, "-m", "zeckgame"], ["zeckgame", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())

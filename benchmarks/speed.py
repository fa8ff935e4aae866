"""The whole table of docs/speed.md, on synthetic takes: `python -m benchmarks.speed [PART]...`."""

import sys
from importlib import import_module

from benchmarks.measure import print_table

PARTS = ("detector", "commands", "readers", "paper_speed", "live", "studio")

if __name__ == "__main__":
    print_table(row for part in sys.argv[1:] or PARTS for row in import_module(f"benchmarks.{part}").rows())

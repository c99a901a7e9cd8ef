#!/usr/bin/env python3
"""A streaming mapper ("split"), and a combiner and reducer ("sum"), over SHOP DAY AMOUNT lines."""

import itertools
import sys


def split() -> None:
    for line in sys.stdin:
        shop, day, amount = line.split()
        print(f"{shop}.{day}\t{amount}")
        print("reporter:counter:Sales,Lines,1", file=sys.stderr)
    print("reporter:status:all lines split", file=sys.stderr)


def add_up() -> None:
    records = (line.split() for line in sys.stdin)
    for key, group in itertools.groupby(records, key=lambda record: record[0]):
        print(f"{key}\t{sum(int(amount) for _, amount in group)}")


{"split": split, "sum": add_up}[sys.argv[1]]()

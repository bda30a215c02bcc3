#!/usr/bin/env python3
"""Counts the units of a sweep journal again, by the docs alone.

Those are docs/internals/sweep-units.md and docs/internals/journal.md.

It visits every solution of a unit, so it takes a second or two a unit at n = 15, and is of no use
past n = 20. It needs nothing but Python 3.10.
"""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


def sets(lines: int, size: int) -> list[int]:
    """Every set of `size` out of so many lines, as a binary number."""
    return [s for s in range(1 << lines) if s.bit_count() == size]


def reverse(s: int, lines: int) -> int:
    """The set with its bits in the opposite order."""
    return sum((s >> i & 1) << (lines - 1 - i) for i in range(lines))


@dataclass
class Class:
    """The solutions with k light queens, with the keys of the pass count or recount."""

    n: int
    k: int
    is_recount: bool

    def __post_init__(self) -> None:
        self.evens, self.odds = (self.n + 1) // 2, self.n // 2
        self.folded = self.n % 2 == 0 and 2 <= self.n <= 30
        count = max(1, self.odds - (10 if self.n < 30 else 9)) if self.n >= 4 else 0
        self.inner = ((1 << count) - 1) << max(0, (self.n - 1) // 2 - count) // 2

    def key(self, s: int, odd_lines: bool) -> int:
        """The key of a set of even lines (u or p), or of odd ones (v or q)."""
        m = self.odds if odd_lines else self.evens
        forms, full = [s, reverse(s, m)], (1 << m) - 1
        if self.n % 2 == 0:
            forms += [f ^ full for f in forms if 2 * self.k == self.n]
            forms += [(f << m | f) >> turn & full for f in forms for turn in range(m)]
        elif odd_lines:
            order = sorted(range(m), key=lambda i: (abs(2 * i - (m - 1)), i))
            forms = [sum((f >> i & 1) << (m - 1 - j) for j, i in enumerate(order)) for f in forms]
        return 65535 - min(forms) if self.is_recount else min(forms)

    def images(self, u: int) -> list[int]:
        """The sets that u stands for, if it is the lowest of them."""
        images = [reverse(u, self.evens)] if self.n % 2 == 1 or self.folded else []
        if 2 * self.k == self.n:
            images += [s ^ ((1 << self.evens) - 1) for s in [u, *images]]
        return images

    def units(self) -> Iterator[tuple["Class", int, int]]:
        """The class, the leader and the pattern of each unit, in the order of their numbers."""
        leaders = [u for u in sets(self.evens, (self.k + 1) // 2) if u <= min([u, *self.images(u)])]
        keys = {v: self.key(v, True) for v in sets(self.odds, self.k // 2)}
        for top, u in sorted(((self.key(u, False), u) for u in leaders), reverse=True):
            patterns = {v & self.inner for v, key in keys.items() if self.n % 2 == 1 or key <= top}
            yield from ((self, u, pattern) for pattern in sorted(patterns))

    def weight(self, u: int, v: int, p: int, q: int) -> int:
        """The sixths that a solution with these sets adds."""
        if self.n % 2 == 0:
            top, keys = (
                self.key(u, False),
                [self.key(v, True), self.key(p, False), self.key(q, True)],
            )
        elif 2 * self.k > self.n:
            top, keys = self.key(u, False), [self.key(p, False)]
        else:
            top, keys = self.key(v, True), [self.key(q, True)]
        return 0 if max(keys) > top else (24 if self.n % 2 == 1 else 48) // (1 + keys.count(top))

    def subtotal(self, leader: int, pattern: int) -> int:
        """What a checkpoint should record for one unit of this class."""
        row_sets = [(leader, v) for v in sets(self.odds, self.k // 2) if v & self.inner == pattern]
        if self.folded:
            last = 1 << self.odds - 1
            row_sets += [
                (reverse(u, self.evens), reverse(v, self.odds - 1) | v & last) for u, v in row_sets
            ]
        cells = Counter((u, v, p, q) for u, v in row_sets for p, q in solutions(self.n, u, v))
        total = sum(self.weight(*cell) * count for cell, count in cells.items())
        return total // 2 if leader in self.images(leader) else total


def solutions(n: int, u: int, v: int) -> Iterator[tuple[int, int]]:
    """The p and q of each solution whose light queens are on the rows u and v."""
    columns = [sum(1 << column for column in range(first, n, 2)) for first in (0, 1)]

    def place(row: int, taken: int, rising: int, falling: int, light: int) -> Iterator[int]:
        if row == n:
            yield light
            return
        is_light = (v if row % 2 else u) >> row // 2 & 1
        free = columns[(row + 1 - is_light) % 2] & ~(taken | rising | falling)
        while queen := free & -free:
            free ^= queen
            diagonals = (rising | queen) >> 1, (falling | queen) << 1
            yield from place(row + 1, taken | queen, *diagonals, light | queen * is_light)

    for light in place(0, 0, 0, 0, 0):
        p, q = (sum((light >> c & 1) << c // 2 for c in range(first, n, 2)) for first in (0, 1))
        yield p, q


def units_of_pass(n: int, is_recount: bool) -> list[tuple[Class, int, int]]:
    """All the units of one pass, in the order of their numbers."""

    def fits(k: int) -> bool:
        return 2 * (k**3 - k) <= (n**3 - n) - ((n - k) ** 3 - (n - k))

    sizes = range(n % 2, (n if n % 2 else n // 2) + 1, 2)
    classes = [Class(n, k, is_recount) for k in sizes if fits(k) and fits(n - k)]
    return [unit for each in classes for unit in each.units()]


def recorded(journal: Path) -> Iterator[tuple[int, tuple[Class, int, int], int]]:
    """The number, definition and subtotal of each sweep unit in a journal."""
    units: list[tuple[Class, int, int]] = []
    for line in journal.read_text(encoding="utf-8-sig").splitlines():
        match line.split():
            case ["run", *words, _]:
                run = dict(word.split("=") for word in words)
                if run["engine"] != "sweep":
                    raise ValueError("it is not a journal of the sweep")
                units = []
                for name, count, _ in (each.split(":") for each in run["passes"].split(",")):
                    if name in ("count", "recount"):
                        of_pass = units_of_pass(int(run["n"]), name == "recount")
                        if len(of_pass) != int(count):
                            raise ValueError(f"its {name} should have {len(of_pass)} units")
                        units += of_pass
            case ["unit", number, subtotal, _, _] if int(number) < len(units):
                yield int(number), units[int(number)], int(subtotal)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("journal", type=Path)
    parser.add_argument("--sample", type=int, metavar="K", help="count only K of the units")
    args = parser.parse_args()
    try:
        records = sorted(recorded(args.journal), key=lambda record: record[0])
        if args.sample is not None:
            records = random.Random(0).sample(records, min(args.sample, len(records)))
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"{args.journal}: {error}")
    wrong = 0
    for number, (each, leader, pattern), subtotal in records:
        if (recounted := each.subtotal(leader, pattern)) != subtotal:
            print(f"unit {number} is recorded as {subtotal}, and recounted as {recounted}")
            wrong += 1
    print(f"{len(records) - wrong} of {len(records)} units agree")
    return 1 if wrong or not records else 0


if __name__ == "__main__":
    sys.exit(main())

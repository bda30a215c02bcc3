#!/usr/bin/env python3
"""Draw a board whose solutions lie mostly in a region that sampling tends to miss.

Usage: scripts/hidden_region.py N SEED

Some *switch* rows have two open squares each, and together only two settings. The other rows have
more open squares under the *rich* setting than under the *poor* one. But a few *lure* rows, near
the middle, have most of their squares on the rich setting's diagonals. A sampler that fills those
first almost never reaches the rich setting.
"""

import random
import sys
from dataclasses import dataclass

Square = tuple[int, int]

# The plain kind is as above. With decoys, the switch rows have many more open squares, which are in
# no solution. With bait, the poor setting leaves the rows more squares than the rich one does, but
# crowds them into a fifth of the columns.
KINDS = ["plain", "decoys", "bait"]


@dataclass
class HiddenRegion:
    n: int
    kind: str
    open_squares: set[Square]
    rich: list[Square]
    poor: list[Square]

    def drawing(self, queens: list[Square]) -> str:
        """The board, with these queens given."""
        rows = [["#"] * self.n for _ in range(self.n)]
        for row, column in self.open_squares:
            rows[row][column] = "Q" if (row, column) in queens else "."
        return "".join("".join(row) + "\n" for row in rows)


def share_a_diagonal(square: Square, queens: list[Square]) -> bool:
    row, column = square
    return any(abs(row - r) == abs(column - c) for r, c in queens if (r, c) != square)


def two_settings(rows: list[int], n: int, rng: random.Random) -> tuple[list[Square], list[Square]]:
    """Two ways to fill these rows. The second gives each row the next row's column."""
    while True:
        columns = rng.sample(range(n), len(rows))
        first = list(zip(rows, columns, strict=True))
        second = list(zip(rows, columns[1:] + columns[:1], strict=True))
        if not any(share_a_diagonal(queen, both) for both in (first, second) for queen in both):
            return first, second


def hidden_region(n: int, seed: int) -> HiddenRegion:
    rng = random.Random(f"{n} {seed}")
    kind = KINDS[seed % len(KINDS)]
    from_the_middle = sorted(range(n), key=lambda row: abs(2 * row + 1 - n))
    lures = from_the_middle[: rng.randint(n // 16, n // 10) + 1]
    others = from_the_middle[len(lures) :]
    switches = rng.sample(others[: rng.choice([n // 3, n])], n // 5)
    rich, poor = two_settings(switches, n, rng)
    other_columns = sorted(set(range(n)) - {column for _, column in rich})
    bait_columns = rng.sample(other_columns, len(other_columns) // 5)
    density = rng.uniform(0.35, 0.6)

    def chance_to_be_open(row: int, column: int) -> float:
        if row in switches:
            return 0.5 if kind == "decoys" else 0.0
        only_if_poor = share_a_diagonal((row, column), rich)
        only_if_rich = share_a_diagonal((row, column), poor)
        if row in lures:
            return 1.0 if only_if_poor else 0.0 if only_if_rich else 0.02
        if only_if_poor:
            return 1.0 if kind == "bait" and column in bait_columns else 0.0
        if only_if_rich:
            return 0.7 if kind == "bait" else 1.0
        return density

    squares = [(row, column) for row in range(n) for column in other_columns]
    open_squares = {square for square in squares if rng.random() < chance_to_be_open(*square)}
    # The rich setting must leave a way through the lures.
    way = list(rich)
    for row in lures:
        taken = [column for _, column in way]
        spared = [c for c in range(n) if c not in taken and not share_a_diagonal((row, c), way)]
        way.append((row, rng.choice(spared)))
    open_squares |= {*way, *poor}

    if seed // len(KINDS) % 2 == 0:
        return HiddenRegion(n, kind, open_squares, rich, poor)
    return HiddenRegion(n, kind, set(mirror([*open_squares])), mirror(rich), mirror(poor))


def mirror(squares: list[Square]) -> list[Square]:
    """Makes the rows columns."""
    return [(column, row) for row, column in squares]


if __name__ == "__main__":
    if len(sys.argv) != 3 or not "".join(sys.argv[1:]).isdigit() or int(sys.argv[1]) < 16:
        sys.exit(f"{__doc__}\nN is at least 16.")
    print(hidden_region(int(sys.argv[1]), int(sys.argv[2])).drawing([]), end="")

#!/usr/bin/env python3
"""Measure how honest `queens approximate` is, and how even `queens list --random`.

Usage: scripts/check-approximate.py QUEENS [margins] [constrained] [hidden] [evenness] [completions]

QUEENS is the program. All the checks take about a quarter of an hour of one core. Everything is
seeded, and the figures are those of docs/internals/approximate.md. Needs only Python.
"""

import json
import math
import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from hidden_region import HiddenRegion, Square, hidden_region

KNOWN = Path(__file__).resolve().parent.parent / "tests" / "data" / "known.tsv"

# Boards as their size, their given queens, and the part of their other squares that is blocked.
COUNTABLE_BOARDS = [
    (14, 1, 0.0),
    (18, 2, 0.0),
    (20, 0, 0.5),
    (22, 4, 0.1),
    (26, 0, 0.7),
    (30, 12, 0.0),
    (40, 19, 0.0),
    (64, 40, 0.0),
]
LARGEST_HIDDEN_TO_COUNT = 30
BOARDS_TO_COMPLETE = [(40, 4), (50, 10), (64, 10), (64, 30)]


def queens(line: str, board: str = "") -> str:
    """The output of a command, on one thread. A board is given to it on standard input."""
    words = [sys.argv[1], *line.split(), "--threads", "1", *(["--board", "-"] if board else [])]
    return subprocess.run(words, input=board, text=True, capture_output=True, check=True).stdout


def planted(n: int, given: int, blocked: float, seed: int) -> str:
    """The drawing of a board that has a solution, with some of that solution's queens."""
    solution = [int(word) - 1 for word in queens(f"list {n} --random 1 --seed {seed}").split()]
    rng = random.Random(seed)
    given_rows = rng.sample(range(n), given)
    rows = []
    for row, column in enumerate(solution):
        squares = ["#" if rng.random() < blocked else "." for _ in range(n)]
        squares[column] = "Q" if row in given_rows else "."
        rows.append(" ".join(squares) + "\n")
    return "".join(rows)


def report_margins(name: str, cases: list[tuple[int, str, int]], options: str, seeds: int) -> None:
    """Approximates each size and board with several seeds, and compares with its count."""
    errors, within = [], 0
    for number, (n, board, count) in enumerate(cases):
        for seed in range(number * seeds, (number + 1) * seeds):
            line = f"approximate {n} {options} --seed {seed} --format json"
            result = json.loads(queens(line, board))
            estimate = 10 ** result["log10"]
            errors.append(estimate / count - 1)
            within += abs(count / estimate - 1) <= result["margin"]
    bias = sum(errors) / len(errors)
    bias_margin = 2 * math.hypot(*errors) / len(errors)
    print(
        f"{name}, {options}: {within} of {len(errors)} within the margin "
        f"({within / len(errors):.1%}); mean error {bias:+.2%} ± {bias_margin:.2%}"
    )


def margins() -> None:
    table = [line.split("\t") for line in KNOWN.read_text().splitlines() if line[0].isdigit()]
    empty = [(int(row[0]), "", int(row[1])) for row in table if 12 <= int(row[0]) <= 29]
    report_margins("n = 12 to 29", empty, "--error 2%", 20)
    report_margins("n = 12 to 29", empty, "--error 10%", 20)


def constrained() -> None:
    boards = [(board[0], planted(*board, seed=1)) for board in COUNTABLE_BOARDS]
    counted = [(n, board, int(queens("count", board))) for n, board in boards]
    report_margins("constrained boards", counted, "--error 5%", 30)


def estimate(board: str, options: str) -> tuple[float, float] | None:
    """The estimate and its margin, unless the program finds no honest margin."""
    try:
        result = json.loads(queens(f"approximate {options} --format json", board))
    except subprocess.CalledProcessError as refusal:
        if refusal.returncode != 1:
            raise
        return None
    return 10 ** result["log10"], result["margin"]


def count_with(region: HiddenRegion, setting: list[Square]) -> float:
    """The solutions with one setting. Given its queens, nothing on the board is hidden."""
    board = region.drawing(setting)
    if region.n <= LARGEST_HIDDEN_TO_COUNT:
        return int(queens("count", board))
    found = estimate(board, "--error 1% --duration 5s --seed 1")
    return found[0] if found else 0.0


def hidden() -> None:
    for n in (LARGEST_HIDDEN_TO_COUNT, 64):
        margins_off, refused, shares_off = [], 0, []
        for seed in range(50):
            region = hidden_region(n, seed)
            board = region.drawing([])
            rich, poor = count_with(region, region.rich), count_with(region, region.poor)
            found = estimate(board, f"--error 5% --duration 10s --seed {seed}")
            if found is None:
                refused += 1
                continue
            margins_off.append(abs((rich + poor) / found[0] - 1) / found[1])
            row, column = region.rich[0]
            drawn = queens(f"list --random 100 --seed {seed}", board).splitlines()
            in_rich = sum(int(line.split()[row]) == column + 1 for line in drawn)
            shares_off.append(abs(in_rich / len(drawn) - rich / (rich + poor)))
        print(
            f"hidden regions, n = {n}: {refused} of 50 refused; "
            f"{sum(off <= 1 for off in margins_off)} within the margin, "
            f"the worst {max(margins_off):.1f} margins off; the rich setting's share of 100 draws "
            f"was at most {max(shares_off):.2f} off"
        )


def report_chi_square(name: str, value: float, mean: float, deviation: float) -> None:
    print(f"{name}: chi-square {value:.0f}, expected {mean:.0f} ± {deviation:.0f}")


def evenness() -> None:
    for n, solutions, each in [(8, 92, 1000), (10, 724, 200), (12, 14200, 5)]:
        drawn = Counter(queens(f"list {n} --random {solutions * each} --seed 1").splitlines())
        times = [*drawn.values(), *[0] * (solutions - len(drawn))]
        value = sum((seen - each) ** 2 / each for seen in times)
        report_chi_square(f"n = {n} by solution", value, solutions - 1, math.sqrt(2 * solutions))

    for name, n, board, draws in [
        ("", 14, "", 30_000),
        ("", 18, "", 30_000),
        (", half blocked,", 20, planted(20, 0, 0.5, 1), 10_000),
    ]:
        counts = [int(word) for word in queens(f"count {n} --by-square", board).split()]
        lines = queens(f"list {n} --random {draws} --seed 1", board).splitlines()
        squares = Counter(
            row * n + int(word) - 1 for line in lines for row, word in enumerate(line.split())
        )
        expected = {at: draws * n * count / sum(counts) for at, count in enumerate(counts) if count}
        value = sum((squares[at] - mean) ** 2 / mean for at, mean in expected.items())
        freedom = len(expected) - n
        report_chi_square(f"n = {n}{name} by square", value, freedom, math.sqrt(2 * freedom))


def completions() -> None:
    for n, given in BOARDS_TO_COMPLETE:
        seconds = []
        for seed in range(10):
            board = planted(n, given, 0.0, seed)
            start = time.perf_counter()
            queens(f"list --random 1 --seed {seed + 100}", board)
            seconds.append(time.perf_counter() - start)
        print(f"{given} queens given of {n}: the slowest of 10 boards took {max(seconds):.3f} s")


def main() -> None:
    checks = {
        "margins": margins,
        "constrained": constrained,
        "hidden": hidden,
        "evenness": evenness,
        "completions": completions,
    }
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(checks):
        sys.exit(__doc__)
    for name in sys.argv[2:] or checks:
        checks[name]()


if __name__ == "__main__":
    main()

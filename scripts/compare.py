#!/usr/bin/env python3
"""Time queens against other counters that are already built, in alternating runs.

Example: compare.py target/release/queens --m-queens 16=./m-queens --kluev 18=./kluev-18
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Contest:
    n: int
    peer: str
    command: list[str]
    engine: str


def sized_path(text: str) -> tuple[int, str]:
    size, _, path = text.partition("=")
    if not size.isdecimal() or not os.access(path, os.X_OK):
        raise argparse.ArgumentTypeError(f"expected N=PATH of a program, not {text!r}")
    return int(size), os.path.abspath(path)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a positive number, not {text!r}")
    return int(text)


def timed(command: list[str], threads: int) -> tuple[float, str]:
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    start = time.perf_counter()
    try:
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"compare.py: {error}")
    return time.perf_counter() - start, done.stdout


def hold(contest: Contest, queens: str, threads: int, runs: int) -> str:
    """One row of the table."""
    own = [queens, str(contest.n), "--engine", contest.engine, "--threads", str(threads)]
    ours, theirs = [], []
    for _ in range(runs):
        seconds, count = timed(own, threads)
        ours.append(seconds)
        seconds, output = timed(contest.command, threads)
        theirs.append(seconds)
        if count.strip() not in re.findall(r"\d+", output):
            sys.exit(f"compare.py: {contest.peer} did not print {count.strip()}: {output}")
    ratio = statistics.median(their / our for our, their in zip(ours, theirs, strict=True))
    times = f"{statistics.median(theirs):.3g} | {contest.engine} | {statistics.median(ours):.3g}"
    return f"| {contest.peer} | {contest.n} | {times} | {ratio:.3g} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queens", help="the queens program")
    for option, peer in [
        ("--m-queens", "sudden6/m-queens, built with OpenMP, and the size to run it at"),
        ("--kluev", "EvgenyKluev/N-Queens-Count-Sol, and the size that it was built for"),
    ]:
        parser.add_argument(
            option, type=sized_path, action="append", default=[], metavar="N=PATH", help=peer
        )
    parser.add_argument("--threads", type=positive, default=1)
    parser.add_argument("--runs", type=positive, default=3)
    args = parser.parse_args()

    contests = [
        Contest(n, "sudden6/m-queens", [path, str(n)], "backtrack") for n, path in args.m_queens
    ] + [
        Contest(n, "EvgenyKluev/N-Queens-Count-Sol", [path, str(args.threads)], "parity")
        for n, path in args.kluev
    ]
    if not contests:
        parser.error("name a program to compare with")
    print("| Peer | n | Its seconds | Our engine | Our seconds | Ratio |\n|" + "---|" * 6)
    for contest in contests:
        print(hold(contest, args.queens, args.threads, args.runs), flush=True)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Times two builds of queens in turn on the same work, and prints their ratio with its margin.

    scripts/race.py OLD NEW estimate 28 --rounds 4    a fixed sample of the sweep's units
    scripts/race.py OLD NEW units 28 44574 13666      these units of the sweep, whole
    scripts/race.py OLD NEW command 17 --engine backtrack -t 1

`estimate` is the cheap way to judge a change to the sweep. It lets `queens estimate` time a few
seeds of each of up to 64 units. Those are the same in every run, and are drawn by their share of
the cost of the whole count. `units` is slower, but also checks that the subtotals agree.

The builds take turns, and which goes first alternates, so that a machine whose speed drifts slows
both alike. Run it with nothing else running. It needs only Python 3 on Linux or macOS.
"""

import argparse
import json
import math
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

# Runs a build once. Returns the seconds, and a result on which both builds must agree.
Trial = Callable[[str], tuple[float, str]]

# With a million shards, the sweep has at most one unit in each.
SHARDS = 1_000_000
# The first output of SplitMix64 with seed 0, by which units are dealt to shards.
# See docs/internals/journal.md.
FIRST_OFFSET = 0xE220A8397B1DCDAF


def run(*words: str) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def estimate(size: str, options: list[str], build: str) -> tuple[float, str]:
    words = ["estimate", size, "--engine", "sweep", "-t", "1", "--format", "json", *options]
    return float(json.loads(run(build, *words))["core_seconds"]), ""


def whole_unit(size: str, unit: int, options: list[str], build: str) -> tuple[float, str]:
    shard = f"{(unit - FIRST_OFFSET) % SHARDS + 1}/{SHARDS}"
    with tempfile.TemporaryDirectory() as folder:
        journal = Path(folder, "journal")
        words = [size, "--engine", "sweep", "-t", "1", "--shard", shard, *options]
        run(build, *words, "--checkpoint", str(journal))
        for line in journal.read_text().splitlines():
            if line.startswith(f"unit {unit} "):
                subtotal, microseconds = line.split()[2:4]
                return int(microseconds) / 1e6, subtotal
    sys.exit(f"n = {size} has no unit {unit}")


def command(words: list[str], build: str) -> tuple[float, str]:
    def core_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = core_seconds()
    output = run(build, *words)
    return core_seconds() - before, output


def race(builds: list[str], trials: list[Trial]) -> list[float]:
    """The old build's time over the new one's, for each trial."""
    ratios = []
    for number, trial in enumerate(trials):
        order = [0, 1] if number % 2 == 0 else [1, 0]
        outcomes = {index: trial(builds[index]) for index in order}
        (old_seconds, old_result), (new_seconds, new_result) = outcomes[0], outcomes[1]
        if old_result != new_result:
            sys.exit(f"the builds disagree: {old_result[:80]!r} and {new_result[:80]!r}")
        ratios.append(old_seconds / new_seconds)
        print(f"old {old_seconds:.4g} s, new {new_seconds:.4g} s: {ratios[-1]:.3f}", flush=True)
    return ratios


def summary(ratios: list[float]) -> str:
    logarithms = [math.log(ratio) for ratio in ratios]
    mean = math.exp(statistics.fmean(logarithms))
    if len(ratios) < 2:
        return f"The new build is {mean:.2f} times as fast. One round gives no margin."
    margin = 2 * mean * statistics.stdev(logarithms) / math.sqrt(len(ratios))
    return f"The new build is {mean:.2f} ± {margin:.2f} times as fast (two standard errors)."


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="Any other option is passed on to queens.",
        allow_abbrev=False,
    )
    parser.add_argument("old", help="the build to compare with")
    parser.add_argument("new", help="the build to judge")
    parser.add_argument("work", choices=["estimate", "units", "command"])
    parser.add_argument("--rounds", type=int, default=4, help="for each unit, or in all")
    args, words = parser.parse_known_args()
    if not words or args.rounds < 1:
        parser.error("give a size or a command, and at least one round")

    trials: list[Trial]
    if args.work == "estimate":
        trials = [partial(estimate, words[0], words[1:])]
    elif args.work == "units":
        end = next((i for i, word in enumerate(words) if not word.isdigit()), len(words))
        trials = [partial(whole_unit, words[0], int(unit), words[end:]) for unit in words[1:end]]
        if not trials:
            parser.error("give a size, and then the numbers of some units")
    else:
        trials = [partial(command, words)]
    try:
        print(summary(race([args.old, args.new], trials * args.rounds)))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()

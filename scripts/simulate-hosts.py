#!/usr/bin/env python3
"""Simulates ssh-count.sh on a record run, to see how busy the hosts are and what is sent to them.

Usage: scripts/simulate-hosts.py QUEENS [HOSTS [THREADS]]     (default: 500 hosts of 8 threads)

The units are those of n = 30, and the shards are sized by the script's own rule. A unit takes its
modelled time, scaled to the projected total and spread at random. One host in twenty is lost for
good, at a random time.
"""

import heapq
import random
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

CORE_SECONDS = 20_000 * 3600
# The standard deviation of the logarithm of a unit's time, around its modelled time.
SPREAD = 0.25
# Six logins at a time, of which each takes this long with the program's upload, and then `verify`.
LOGINS_AT_ONCE, LOGIN_SECONDS, VERIFY_SECONDS = 6, 2.0, 5.0
# From the end of one shard to the start of the next.
GAP_SECONDS = 1.0
SECONDS_TO_NOTICE_A_LOSS = 120.0
# What a shard's command takes beside its units' numbers, with room for ssh's own packets.
COMMAND_BYTES = 1000


@dataclass(order=True)
class Host:
    free_at: float
    lost_at: float = field(compare=False, default=float("inf"))
    last_size: int = field(compare=False, default=0)
    last_seconds: float = field(compare=False, default=0.0)
    undone: list[int] = field(compare=False, default_factory=list)


class SizeRule:
    """The function `choose_size` of ssh-common.sh."""

    def __init__(self) -> None:
        loop = 'source "$0"; while read -ra words; do choose_size "${words[@]}"; echo $size; done'
        command = ["bash", "-c", loop, str(Path(__file__).with_name("ssh-common.sh"))]
        pipe = subprocess.PIPE
        self.bash = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)

    def __call__(self, *arguments: int) -> int:
        assert self.bash.stdin and self.bash.stdout
        print(*arguments, file=self.bash.stdin, flush=True)
        return int(self.bash.stdout.readline())


def modelled_seconds(queens: str) -> list[float]:
    command = [queens, "estimate", "30", "--dry-run", "--list-units"]
    lines = subprocess.check_output(command, text=True).splitlines()
    seconds = [float(line.split()[1]) for line in lines]
    scale = CORE_SECONDS / sum(seconds)
    return [scale * each for each in seconds]


def ends_of_units(times: list[float], threads: int, start: float) -> list[float]:
    """Each thread takes the next unit when it is free."""
    free_at, ends = [start] * threads, []
    for time in times:
        ends.append(free_at[0] + time)
        heapq.heapreplace(free_at, ends[-1])
    return ends


def simulate(model: list[float], host_count: int, threads: int) -> None:
    rng, choose_size = random.Random(1), SizeRule()
    seconds = [each * rng.lognormvariate(-(SPREAD**2) / 2, SPREAD) for each in model]
    queue = sorted(range(len(model)), key=model.__getitem__)
    hosts = [
        Host(VERIFY_SECONDS + LOGIN_SECONDS * (1 + index // LOGINS_AT_ONCE))
        for index in range(host_count)
    ]
    for host in rng.sample(hosts, host_count // 20):
        host.lost_at = rng.uniform(0, CORE_SECONDS / host_count / threads)

    at_work, living = list(hosts), host_count
    idle: list[Host] = []
    busy_seconds, end, sent_bytes, shards = 0.0, 0.0, 0, 0
    while at_work:
        host = heapq.heappop(at_work)
        now = host.free_at
        if now >= host.lost_at:
            living -= 1
            queue += host.undone
            while idle:
                lost_at = idle.pop().lost_at
                heapq.heappush(at_work, Host(now + LOGIN_SECONDS + VERIFY_SECONDS, lost_at))
        elif not queue:
            idle.append(host)
        else:
            last = (host.last_size, int(host.last_seconds))
            size = choose_size(threads, *last, len(queue), living * threads)
            shard = sorted(queue[-size:])
            del queue[-size:]
            ends = ends_of_units([seconds[unit] for unit in shard], threads, now)
            stop = min(max(ends), host.lost_at)
            host.undone = [unit for unit, at in zip(shard, ends, strict=True) if at > stop]
            host.last_size, host.last_seconds = size, stop - now
            host.free_at = stop + (SECONDS_TO_NOTICE_A_LOSS if host.undone else GAP_SECONDS)
            heapq.heappush(at_work, host)
            busy_seconds, end, shards = busy_seconds + stop - now, max(end, stop), shards + 1
            sent_bytes += COMMAND_BYTES + len(",".join(map(str, shard)))

    assert not queue
    living_seconds = sum(min(host.lost_at, end) for host in hosts)
    print(f"{host_count} hosts of {threads} threads: {end / 3600:.1f} hours, in {shards} shards")
    print(f"sent: {sent_bytes / 1e6:.1f} MB")
    print(f"hosts busy: {busy_seconds / living_seconds:.1%}")
    print(f"threads busy: {sum(seconds) / threads / living_seconds:.1%}")


def main() -> None:
    if not 2 <= len(sys.argv) <= 4 or not all(word.isdigit() for word in sys.argv[2:]):
        sys.exit(__doc__)
    given = [max(int(word), 1) for word in sys.argv[2:]]
    host_count, threads = given + [500, 8][len(given) :]
    simulate(modelled_seconds(sys.argv[1]), host_count, threads)


if __name__ == "__main__":
    main()

#!/usr/bin/env bash
# Tests ssh-count.sh with many hosts at work at once, under the usual limit on open files. A stand-in
# for ssh runs each host's commands on this machine. One host in twenty is lost in its first shard.
#
# Usage: scripts/test-many-hosts.sh [QUEENS] [HOSTS]     (default: target/release/queens, and 1000)
# It needs GNU parallel, and for 1000 hosts a few minutes and about 3 GB.
set -euo pipefail

scripts=$(dirname "$(realpath "$0")")
QUEENS=$(realpath "${1:-$scripts/../target/release/queens}")
hosts=${2:-1000}
RIG=$(mktemp -d)
export QUEENS RIG
script=''
trap '[[ -z $script ]] || kill "$script" 2>/dev/null; wait; rm -rf "$RIG"' EXIT
cd "$RIG"
mkdir bin begun

fail() {
    echo "FAILED: $*" >&2
    tail -n 20 errors >&2
    exit 1
}

cat >bin/ssh <<'SSH'
#!/bin/sh
while [ "$1" != -- ]; do shift; done
tee -a "$RIG/sent" | HOST=$2 sh -c "$3"
SSH
# It leaves out `verify`, which takes seconds. Each count waits at the gate, until all hosts have one.
cat >bin/queens <<'QUEENS'
#!/bin/sh
[ "$1" != verify ] || exit 0
if [ "$1" = count ] && [ ! -e "$RIG/begun/$HOST" ]; then
    : >"$RIG/begun/$HOST"
    flock --shared "$RIG/gate" true
    [ $((${HOST#node} % 20)) -ne 0 ] || { "$QUEENS" "$@" | head -c 300 && exit 255; }
fi
exec "$QUEENS" "$@"
QUEENS
chmod +x bin/*
seq -f node%.0f "$hosts" >hosts.txt

# The watcher of a quick command must neither run its caller's EXIT trap nor outlive the command.
(
    # shellcheck source=scripts/ssh-common.sh
    source "$scripts/ssh-common.sh"
    mkdir "$work"
    exec 9>"$work/alive"
    flock 9
    trap 'echo >>exits' EXIT
    for _ in {1..1000}; do while_script_lives true; done
    jobs -rp
) &>errors
[[ $(wc -l <exits) -eq 1 && ! -s errors ]] || fail "a watcher did not end cleanly"

# Queens that attack each other leave no solution, and so no unit for any host.
total=$(PATH=$RIG/bin:$PATH "$scripts/ssh-count.sh" 8 hosts.txt none --place a1,b2 2>errors) || true
[[ $total == 0 ]] || fail "a board without solutions gave '$total'"

# OEIS A000170. Both have more units than there are hosts.
if [[ $hosts -le 100 ]]; then n=14 published=365596; else n=17 published=95815104; fi
exec 5>gate
flock 5
ulimit -n 1024
PATH=$RIG/bin:$PATH "$scripts/ssh-count.sh" $n hosts.txt run --engine backtrack --threads 1 \
    --retry 3600 >total 2>errors 5>&- &
script=$!
until [[ $(find begun -type f | wc -l) -eq $hosts ]]; do
    kill -0 "$script" 2>/dev/null || fail "the script ended before every host had a shard"
    [[ $SECONDS -lt $((30 + hosts)) ]] || fail "not every host was given a shard"
    sleep 1
done
echo "All $hosts hosts are at work after $SECONDS s."
exec 5>&-
wait "$script" || fail "the script failed"
script=''

[[ $(<total) == "$published" ]] || fail "the total is not OEIS A000170($n)"
[[ $(grep -c 'was lost during a count' errors) -eq $((hosts / 20)) ]] || fail "other hosts were lost"
"$QUEENS" status run --format json 2>/dev/null | grep -q '"units_confirmed":0,' ||
    fail "a recorded unit was counted again"
echo "passed: $(<total), after $SECONDS s and $(wc -c <sent) bytes sent"

# shellcheck shell=bash
# What the parts of ssh-count.sh share. All work inside the run's folder.
# shellcheck disable=SC2034 # The scripts read the variables that are set here.

program=ssh-count.sh

# Each start of the script makes this folder anew. The journals alone say what is done.
#   settings   the command's options, for the other parts
#   queens     the program to send to hosts that lack it
#   alive      locked by ssh-count.sh alone, so the lock is free as soon as that ends
#   busy       locked by every process of the run, so the lock is free when the last has ended
#   queue      the numbers of the units that no host has; the last line goes out first
#   roster     the threads at work and the number of hosts about to begin; then each listed host's ID
#   hosts/ID/  for each host: its `name`, `state` and `shard`, a link to its `journal`, and the
#              `news` that was last printed of it
work=.ssh-count

# A host's state is one of these:
#   idle                  it will be logged in to as soon as the queue has units
#   checking              it is being logged in to, given the program, or verified
#   counting PID THREADS  that process gives it shards
#   absent                it is out of reach, or cannot run the program, and will be tried again
#   faulty                it failed `verify` or a count, and gets no more work
set_state() {
    echo "${*:2}" >"$work/hosts/$1/state.new"
    mv "$work/hosts/$1/state.new" "$work/hosts/$1/state"
}

get_state() { read -r state worker threads <"$work/hosts/$1/state"; }

script_has_ended() { flock --shared --nonblock "$work/alive" true; }

# Runs a command, and ends it if ssh-count.sh ends first, even by `kill -9`.
while_script_lives() {
    local command watcher status=0
    "$@" <&0 &
    command=$!
    # shellcheck disable=SC2016 # The inner shell expands it.
    flock --shared "$work/alive" sh -c 'kill "$0"' "$command" &>/dev/null &
    watcher=$!
    wait "$command" || status=$?
    # A watcher that has only just been forked is still a copy of this shell. It could miss a gentler
    # signal, or answer it by running this shell's EXIT trap.
    { kill -KILL "$watcher" && wait "$watcher"; } 2>/dev/null || true
    return "$status"
}

# Runs a command while no other process may change the queue.
with_queue() { { flock 7 && "$@"; } 7>>"$work/queue"; }

# Sets `size` to the units of a host's next shard. scripts/simulate-hosts.py tries this rule.
#
# Threads idle at the end of a shard, which favours large ones. Hosts idle at the end of the run, and
# wait for whoever holds the last shard, which favours small ones. So a host begins with eight units
# for each thread, and its shards double until they take an hour. Towards the end they shrink again,
# since none is more than a fifth of the host's fair share of the queue.
choose_size() {
    local threads=$1 last_size=$2 last_seconds=$3 queued=$4 all_threads=$5
    local each=$((last_size / threads)) most=$((queued / (5 * all_threads)))
    if [[ $last_size -eq 0 ]]; then
        each=8
    elif [[ $last_seconds -lt 3600 ]]; then
        each=$((2 * each))
    fi
    if [[ $each -gt $most ]]; then each=$most; fi
    size=$((each > 0 ? each * threads : threads))
}

#!/usr/bin/env bash
# The part of ssh-count.sh that verifies one host, and gives it shards until the queue is empty. Its
# arguments are the host's ID and its program, as sh would name that. It is not for running by hand.
set -euo pipefail

# shellcheck source=scripts/ssh-host.sh
source "$(dirname "$0")/ssh-host.sh"

host_queens=$2 shard=$work/hosts/$id/shard journal=journals/$id.$label.journal

trap '[[ -s $journal ]] || rm -f "$journal"; set_state "$id" "$last_state"' EXIT

# Prints a line of sh that runs a command of queens on this run's question. A host needs no disk for
# that, unless there is a board.
# shellcheck disable=SC2016 # The host's shell expands these.
queens_line() {
    if [[ -n $board ]]; then
        printf 'board=$(mktemp) && trap %s EXIT && echo %s | base64 -d >"$board" && ' \
            "$(quote 'rm -f "$board"')" "$(base64 <"$board" | tr -d '\n')"
    fi
    echo "QUEENS_HOST=$label $host_queens $(quote "$@" --engine "$engine")" ${board:+'--board "$board"'}
}

# Ends the work with a host whose command ended with this status, during this task.
give_up_after() {
    if is_lost "$1"; then
        give_up absent "was lost during $2"
    elif [[ $1 -eq 126 || $1 -eq 127 ]]; then
        give_up absent "has lost its program: $(last_words)"
    elif [[ $1 -eq 2 ]]; then
        give_up faulty "cannot count, and gets no more work: $(last_words)"
    elif [[ -s $journal ]]; then
        say "check what $host counted: queens audit ${folder@Q} --host $label"
    fi
    give_up faulty "FAILED $2, and gets no more work; see $folder/$log"
}

# Sets `host_threads`.
verify() {
    local plan
    on_host "$host_queens verify --quiet" &>>"$log" || give_up_after $? "\`queens verify\`"
    choose_plan_options
    plan=$(on_host "$(queens_line estimate "$n" --dry-run "${plan_options[@]}")" 2>>"$log") ||
        give_up_after $? "its plan"
    host_threads=$(sed -n 's/^threads: *//p' <<<"$plan")
    is_count "$host_threads" || host_threads=1
}

# Moves units from the queue to the file `shard`. Fails if there are none for this host.
take_shard() {
    local threads_at_work hosts_to_come all_threads
    grep -qx "$id" "$work/roster" || return
    read -r threads_at_work hosts_to_come <"$work/roster"
    # Hosts that are not yet at work are taken to be like this one.
    all_threads=$((threads_at_work + hosts_to_come * host_threads))
    [[ $all_threads -ge $host_threads ]] || all_threads=$host_threads
    choose_size "$host_threads" "$size" "$seconds" "$(wc -l <"$work/queue")" "$all_threads"
    [[ $size -le $shard_units ]] || size=$shard_units
    tail -n "$size" "$work/queue" >"$shard" &&
        [[ -s $shard ]] &&
        truncate --size="-$(wc -c <"$shard")" "$work/queue"
}

# Puts those units of the shard back that the host's journal lacks. A record is whole if it has five words.
return_shard() {
    awk 'FILENAME == ARGV[1] { if ($1 == "unit" && NF == 5) done[$2]; next } !($1 in done)' \
        "$journal" "$shard" >>"$work/queue"
}

# The host writes its journal to its output, so each unit is on this machine's disk as it ends.
count_shard() {
    local line statuses
    line=$(queens_line count "$n" "${count_options[@]}" --unit "$(paste -sd, "$shard")" --checkpoint -)
    on_host "$line" 2>>"$log" | cat >>"$journal" && return
    statuses=("${PIPESTATUS[@]}")
    if [[ ${statuses[1]} -ne 0 ]]; then
        kill -USR1 "$script_pid"
        exit
    fi
    with_queue return_shard
    give_up_after "${statuses[0]}" "a count"
}

verify
announce "is ready, with the label $label"
touch "$journal"
ln -sf "$PWD/$journal" "$work/hosts/$id/journal"
set_state "$id" counting $$ "$host_threads"
size=0 seconds=0
while ! script_has_ended && with_queue take_shard; do
    SECONDS=0
    count_shard
    seconds=$SECONDS
done
last_state=idle

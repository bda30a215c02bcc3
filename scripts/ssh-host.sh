#!/usr/bin/env bash
# The part of ssh-count.sh that talks to one host. It is not for running by hand.
#
#   ssh-host.sh check ID   Checks the host's version, and runs `queens verify` there.
#   ssh-host.sh count ID   Has the host count a shard. GNU parallel runs this in place of ssh, and
#                          the job's number, in PARALLEL_SEQ, is the shard's.
set -euo pipefail

scripts=$(dirname "$0")
# shellcheck source=scripts/common.sh
source "$scripts/common.sh"
# shellcheck source=scripts/ssh-common.sh
source "$scripts/ssh-common.sh"
declare script_pid folder version remote_queens shards ssh_folder ssh_options=()
# shellcheck source=/dev/null
source "$work/settings"

id=$2
host=$(<"$work/hosts/$id/name")
machine=${host#ssh://}
machine=${machine##*@}
machine=${machine//[^A-Za-z0-9._-]/_}
log=logs/$machine.log
# Journals are published, so they know a host only by a random label. The logs say whose it is.
label_file=logs/$machine.label
[[ -s $label_file ]] || od -An -N4 -tx4 /dev/urandom | tr -d ' ' >"$label_file"
label=$(<"$label_file")

# Quotes each argument for any POSIX shell.
quote() {
    local word
    for word; do printf "'%s' " "${word//\'/\'\\\'\'}"; done
}

# Runs one line of sh on the host, with the output of the remaining arguments as its input. The line
# travels as input too, so the user's login shell, whichever it is, sees none of it.
# shellcheck disable=SC2016 # The host's shell expands these.
on_host() {
    local line='PATH=$PATH:$HOME/.cargo/bin; '$1
    # Of two values for an option ssh takes the first, so the user's come first.
    while_script_lives env --chdir="$ssh_folder" ssh "${ssh_options[@]}" -T -o BatchMode=yes \
        -o Compression=yes -o ConnectTimeout=20 -o ServerAliveInterval=15 -o ServerAliveCountMax=8 \
        -- "$host" "sh -c 'read -r line && eval \"\$line\"'" \
        < <(printf '%s\n' "$line" && "${@:2}")
}

# Changes the host's state, and says why unless that was the last thing said of it.
report() {
    local news="$host $2"
    [[ $news == "$(<"$work/hosts/$id/news")" ]] || say "${news//[[:cntrl:]]/ }"
    echo "$news" >"$work/hosts/$id/news"
    set_state "$id" "$1"
}

last_words() { tail -n 1 "$log" | tr -d '\r'; }

# Whether an exit status is ssh's own, or that of a signal such as a machine's shutdown sends.
is_lost() { [[ " 255 129 130 137 141 143 " == *" $1 "* ]]; }

script_has_ended() { flock --shared --nonblock "$work/alive" true; }

check() {
    local answer status=0
    answer=$(on_host "$(quote "$remote_queens" --version)" 2>>"$log") || status=$?
    if script_has_ended; then
        return
    elif is_lost "$status"; then
        report absent "is out of reach: $(last_words)"
    elif [[ $status -ne 0 ]]; then
        report absent "cannot run $remote_queens: $(last_words)"
    elif [[ $answer == *?"$version" ]]; then
        report absent "prints text at login, which would spoil its journals: ${answer%%$'\n'*}"
    elif [[ $answer != "$version" ]]; then
        report absent "has ${answer:-no version}, not $version"
    else
        verify
    fi
}

verify() {
    local status=0
    on_host "$(quote "$remote_queens" verify --quiet)" &>>"$log" || status=$?
    if script_has_ended; then
        return
    elif is_lost "$status"; then
        report absent "was lost during \`queens verify\`"
    elif [[ $status -ne 0 ]]; then
        report faulty "FAILED \`queens verify\`, and gets no work; see $folder/$log"
    else
        report ready "is ready, with the label $label"
    fi
}

# shellcheck disable=SC2317 # on_host calls it.
print_journals() { find -L . -name '.?*' -prune -o -type f -name '*.journal' -exec cat {} +; }

# The host reads the journals so far on its input, and writes its own to its output. So it needs no
# disk, unless there is a board.
# shellcheck disable=SC2016 # The host's shell expands these.
count_line() {
    if [[ -n $board ]]; then
        printf 'board=$(mktemp) && trap %s EXIT && echo %s | base64 -d >"$board" && ' \
            "$(quote 'rm -f "$board"')" "$(base64 <"$board" | tr -d '\n')"
    fi
    quote env "QUEENS_HOST=$label" "$remote_queens" count "$n" "${count_options[@]}" \
        --engine "$engine" --shard "$1/$shards" --skip - --checkpoint -
    [[ -z $board ]] || echo '--board "$board"'
}

count() {
    local shard=$PARALLEL_SEQ statuses=(0 0)
    local journal=journals/$shard-of-$shards.$label.journal
    on_host "$(count_line "$shard")" print_journals 2>>"$log" | cat >>"$journal" ||
        statuses=("${PIPESTATUS[@]}")
    [[ -s $journal ]] || rm -f "$journal"

    if script_has_ended; then
        return 1
    elif [[ ${statuses[1]} -ne 0 ]]; then
        kill -USR1 "$script_pid"
    elif [[ ${statuses[0]} -eq 0 ]]; then
        say "$host finished shard $shard of $shards"
        return 0
    elif is_lost "${statuses[0]}"; then
        report absent "was lost during shard $shard; the units that it finished are kept"
    elif [[ ${statuses[0]} -eq 2 ]]; then
        report faulty "cannot count, and gets no more work: $(last_words)"
    else
        report faulty "FAILED a count, and gets no more work; see $folder/$log"
        say "check what it counted before: queens audit ${folder@Q} --host $label"
    fi
    return 1
}

if [[ $1 == check ]]; then
    check
else
    # parallel keeps its own remarks on standard error, and ours go to the user's.
    exec 2>&3
    get_state "$id"
    if [[ $state == ready ]] && count; then exit 0; fi
    # parallel takes some seconds to see that a host has left its list. Meanwhile, this keeps it from
    # giving that host one shard after another.
    while_script_lives sleep 4
    exit 1
fi

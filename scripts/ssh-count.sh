#!/usr/bin/env bash
# Counts Q(N) on machines that share no disk, and any of which may vanish.
#
# The units that are left wait in a queue, with the longest first. GNU parallel logs in to the hosts, a
# few at a time (ssh-login.sh). Each then has a process here that gives it one shard of the queue after
# another, and puts back what it leaves undone (ssh-shards.sh). So no process holds more than a few
# files open, however many hosts there are. This script follows the list of hosts, and reports.
#
# It needs bash 4.4, ssh, GNU parallel and flock here, and only sshd on the hosts.
set -euo pipefail

scripts=$(dirname "$(realpath "$0")")
# shellcheck source=scripts/common.sh
source "$scripts/common.sh"
# shellcheck source=scripts/ssh-common.sh
source "$scripts/ssh-common.sh"

usage() {
    cat >&2 <<'TEXT'
Usage: ssh-count.sh N HOSTS FOLDER [OPTIONS] [COUNT OPTIONS] [-- SSH OPTIONS]

  --shard-units K   Give a host at most K units at a time [default, and most: 10000]
  --retry SECONDS   Wait at least so long to try a lost host again [default: 60]

HOSTS is a file with a line for each machine: HOST, USER@HOST or ssh://USER@HOST:PORT. Lines may be
added and removed during the run. Each host needs a login by key. One that lacks this version of
queens is sent it.
Journals and logs go in FOLDER, on this machine; the count is printed, and kept in FOLDER/total.txt.
The same command again resumes.
QUEENS names the program here, if that is not packed with this script or on the PATH. REMOTE_QUEENS
names a copy on the hosts that is neither on their PATH nor in ~/.cargo/bin.

Example: ssh-count.sh 27 hosts.txt q27 --double-check -- -i ~/.ssh/rented
TEXT
    exit 2
}

check_count_options() {
    local option
    for option in "${count_options[@]}"; do
        [[ ${option%%=*} != --format ]] || fail "leave out --format; give it to \`queens merge\`"
        [[ $option != *$'\n'* ]] || fail "an option holds a line break: ${option@Q}"
    done
}

# Prints each line of HOSTS once, without comments, blanks, carriage returns or a byte-order mark.
host_lines() {
    tr '\r\0' '\n?' <"$hosts_file" |
        LC_ALL=C sed $'s/^\xef\xbb\xbf//; s/#.*//; s/^[[:space:]]*//; s/[[:space:]]*$//' |
        awk '$0 != "" && !seen[$0]++'
}

is_host() {
    local word='[A-Za-z0-9_][A-Za-z0-9_.-]*' ipv6='[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*'
    [[ $1 =~ ^($word@)?($word|$ipv6)$ || $1 =~ ^ssh://($word@)?($word|\[$ipv6\])(:[0-9]+)?$ ]]
}

not_a_host() { echo "${1@Q} in $hosts_file is not HOST, USER@HOST or ssh://USER@HOST:PORT"; }

check_hosts_file() {
    local lines line
    [[ -f $hosts_file && -r $hosts_file ]] || fail "cannot read the file of hosts, $hosts_file"
    mapfile -t lines < <(host_lines)
    [[ ${#lines[@]} -gt 0 ]] || fail "$hosts_file names no host"
    for line in "${lines[@]}"; do
        is_host "$line" || fail "$(not_a_host "$line")"
    done
}

# Sets `listed` to the IDs of the hosts that the file names now. An editor may be saving the file, so
# while it is missing or empty the last list stands.
declare -A id_of=() was_refused=() was_absent=() tried_at=()
listed=()
read_hosts() {
    local lines line id
    [[ -s $hosts_file ]] || return 0
    listed=()
    mapfile -t lines < <(host_lines 2>/dev/null)
    for line in "${lines[@]}"; do
        if [[ -z ${id_of[$line]:-} ]] && ! is_host "$line"; then
            [[ -n ${was_refused[$line]:-} ]] || say "$(not_a_host "$line"); it is left out"
            was_refused[$line]=yes
            continue
        fi
        if [[ -z ${id_of[$line]:-} ]]; then
            id=host${#id_of[@]}
            id_of[$line]=$id
            mkdir "$work/hosts/$id"
            echo "$line" >"$work/hosts/$id/name"
            : >"$work/hosts/$id/news"
            # Before the start, so that its first try is due at once.
            tried_at[$id]=-$retry
            if [[ -n ${was_absent[$line]:-} ]]; then set_state "$id" absent; else set_state "$id" idle; fi
        fi
        listed+=("${id_of[$line]}")
    done
}

# sshd drops logins once ten are under way, and all may go through one jump host. A host that is
# absent can take long to fail, so those that are known to be have a lane of their own.
declare -A logins_at_once=([idle]=6 [absent]=3) parallel_of=()

# Starts to log in to these hosts, unless the lane is still busy with earlier ones.
start_logins() {
    local lane=$1 id status=0
    if [[ -n ${parallel_of[$lane]:-} ]]; then
        if kill -0 "${parallel_of[$lane]}" 2>/dev/null; then return; fi
        wait "${parallel_of[$lane]}" || status=$?
        # parallel's status is the number of jobs that failed, up to 101.
        [[ $status -le 101 ]] || fail "GNU parallel failed; see $folder/logs/parallel.txt"
        parallel_of[$lane]=''
    fi
    [[ $# -gt 1 && -s $work/queue ]] || return 0
    for id in "${@:2}"; do
        # No other process writes the state of such a host, so this needs no rename.
        echo checking >"$work/hosts/$id/state"
        tried_at[$id]=$SECONDS
    done
    (
        # Only the script itself may hold the lock on `alive`.
        exec 9>&-
        export PARALLEL_SHELL=$BASH LOGIN_SCRIPT=$scripts/ssh-login.sh
        unset PARALLEL
        # shellcheck disable=SC2016 # parallel's shell expands it.
        while_script_lives parallel --plain --ungroup --jobs "${logins_at_once[$lane]}" \
            'bash "$LOGIN_SCRIPT"' ::: "${@:2}" 3>&2 2>>logs/parallel.txt </dev/null
    ) &
    parallel_of[$lane]=$!
}

# Sets `counting` to the number of hosts at work, and `all_threads` to their threads. A host that has
# left the list still finishes its shard.
survey_workers() {
    local id
    counting=0 all_threads=0
    for id in "${id_of[@]}"; do
        get_state "$id"
        [[ $state == counting ]] || continue
        if kill -0 "$worker" 2>/dev/null; then
            counting=$((counting + 1)) all_threads=$((all_threads + threads))
        elif get_state "$id" && [[ $state == counting ]]; then
            # Its process here was killed. The next filling of the queue brings its units back.
            set_state "$id" absent
        fi
    done
}

# Takes in new hosts, tries absent ones again, and stops or says so if none is left.
look_after_hosts() {
    local id idle=() due=() checking=0 faulty=0 untried=0
    read_hosts
    for id in "${listed[@]}"; do
        get_state "$id"
        [[ ${tried_at[$id]} -ge 0 ]] || untried=$((untried + 1))
        case $state in
        idle) idle+=("$id") ;;
        checking) checking=$((checking + 1)) ;;
        faulty) faulty=$((faulty + 1)) ;;
        absent) [[ $((SECONDS - ${tried_at[$id]})) -lt $retry ]] || due+=("$id") ;;
        esac
    done
    survey_workers
    printf '%s\n' "$all_threads $((checking + ${#idle[@]}))" "${listed[@]}" >"$work/roster.new"
    mv "$work/roster.new" "$work/roster"
    start_logins idle "${idle[@]}"
    start_logins absent "${due[@]}"

    if [[ $counting -gt 0 ]]; then
        is_waiting=no
    elif [[ $((checking + ${#idle[@]} + untried)) -gt 0 ]]; then
        return
    elif [[ ($faulty -gt 0 && $faulty -eq ${#listed[@]}) || $is_waiting == at-start ]]; then
        fail "no host can count; see the logs in $folder/logs"
    elif [[ $is_waiting == no ]]; then
        say "no host is left; waiting for one to return, or to be added to $hosts_file"
        is_waiting=yes
    fi
}

# When the queue is empty and no host is at work, only the journals can say whether all is done. What
# they lack goes in the queue, up to so many units that sorting them takes seconds.
fill_queue_if_spent() {
    local left_before=$units_left
    survey_workers
    [[ ! -s $work/queue && $counting -eq 0 ]] || return 0
    plan_run 1
    [[ $units_left -ne $left_before ]] ||
        fail "the hosts finished their shards, but recorded no unit; see the logs in $folder/logs"
    { dry_run --list-units 2>/dev/null || true; } | head -n 5000000 |
        LC_ALL=C sort -k2,2n -k1,1nr | cut -d' ' -f1 >>"$work/queue" ||
        fail "cannot write in $folder; make room, and the same command resumes"
}

# A count writes to its journal at least twice a minute. One that is silent for five is stuck, though
# its sshd still answers. Closing the connection makes its host count as lost.
drop_stuck_hosts() {
    local id
    while read -r id; do
        get_state "$id"
        [[ $state != counting ]] || ssh -F /dev/null -S "$sockets/$id" -O exit "$id" &>/dev/null || true
    done < <(find -L "$work/hosts" -name journal -type f -mmin +5 | cut -d/ -f3)
}

# Prints the first field of this name in the JSON of `queens status`, if it is a number.
number_in() { grep -oE "\"$2\":[^,}]*" <<<"$1" | sed -nE '1s/.*:([0-9][0-9.e+-]*)$/\1/p' || true; }

# The share that is done goes by time, since the longest units come first.
report_progress() {
    local status
    status=$("$queens" status . --format json 2>/dev/null) || true
    say "$(awk -v hosts="hosts at work: $counting (${#listed[@]} listed)" -v threads="$all_threads" \
        -v spent="$(number_in "$status" core_seconds)" \
        -v left="$(number_in "$status" core_seconds_left)" 'BEGIN {
            share = spent > 0 && left != "" ? int(1000 * spent / (spent + left)) / 10 : 0
            printf "%.1f%% done, %s, ", share, hosts
            if (left == "" || threads == 0) { printf "time left not yet known"; exit }
            left /= threads
            if (left < 120) printf "about %.0f s left", left
            else if (left < 7200) printf "about %.0f min left", left / 60
            else printf "about %.1f hours left", left / 3600
        }')"
}

take_folder() {
    mkdir -p -- "$folder"/{journals,logs,"$work"} || fail "cannot make the folder $folder"
    CDPATH='' cd -- "$folder"
    local file in_use="another ssh-count.sh is working in $folder"
    flock --shared --nonblock "$work/alive" true || fail "$in_use"
    # The processes of a script that was killed may still be writing their last records.
    exec 8>"$work/busy" 9>"$work/alive"
    flock --wait 30 8 || fail "$in_use"
    flock 9
    while read -r file; do
        was_absent[$(<"${file%/state}/name")]=yes
    done < <(grep -rlsx --include=state absent "$work/hosts")
    rm -rf "$work/hosts" "$work/queue"
    mkdir "$work/hosts"
}

[[ $# -ge 3 && $1 =~ ^[0-9]+$ ]] || usage
n=$1 hosts_file=$(realpath -m -- "$2") folder=$3 shard_units=10000 retry=60
read_options '--shard-units --retry' "${@:4}"
# The units' numbers must fit in one argument of a command.
[[ $shard_units -le 10000 ]] || shard_units=10000
check_count_options
check_hosts_file
find_queens
for tool in ssh flock; do
    command -v $tool >/dev/null || fail "cannot find $tool; install it"
done
[[ $(parallel --version 2>/dev/null) == 'GNU parallel'* ]] || fail "cannot find GNU parallel; install it"

# shellcheck disable=SC2034 # The settings pass these on.
{
    script_pid=$$ version=$("$queens" --version) system=$(uname -sm) remote_queens=${REMOTE_QUEENS:-queens}
    # ssh runs where the user is, so that the paths in its options mean what they say.
    ssh_options=("${passed_on[@]}") ssh_folder=$PWD
}
[[ -z $board ]] || board_text=$(base64 -- "$board") || fail "cannot read the board"
take_folder
if [[ -n $board ]]; then
    board=$work/board
    base64 --decode <<<"$board_text" >"$board"
fi

trap 'say "stopped; the same command resumes"; exit 130' INT
trap 'say "stopped; the same command resumes"; exit 143' TERM
trap 'fail "cannot write a journal in $folder; make room, and the same command resumes"' USR1

cp -- "$queens" "$work/queens"
checksum=$(sha256sum <"$work/queens" | cut -d' ' -f1)
# The path of a socket must be short, so these cannot be in the run's folder.
sockets=$(mktemp -d /tmp/ssh-count.XXXXXX)
trap 'rm -rf "$sockets"' EXIT

keep_passes_of_journals
plan_run 1
declare -p script_pid folder version checksum system remote_queens shard_units \
    ssh_folder sockets ssh_options n engine board count_options >"$work/settings"
say "$units_left of $units units are left"
rm -f total.txt

if [[ $units_left -gt 0 ]]; then
    is_waiting='at-start' units_left=-1 next_report=5
    while with_queue fill_queue_if_spent && [[ $units_left -ne 0 ]]; do
        look_after_hosts
        if [[ $SECONDS -ge $next_report ]]; then
            # The next comes after as long again as the run has lasted, but within two minutes.
            next_report=$((SECONDS + (SECONDS < 120 ? SECONDS : 120)))
            report_progress
            drop_stuck_hosts
        fi
        sleep 0.5
    done
elif ! has_journal; then
    # Even a run without any units needs a journal to merge.
    choose_plan_options
    "$queens" count "$n" "${plan_options[@]}" --engine "$engine" ${board:+--board "$board"} \
        --checkpoint journals/empty.journal >/dev/null
    # It must be a journal of this very run.
    plan_run 1
fi

total=$("$queens" merge .)
echo "$total" | tee total.txt

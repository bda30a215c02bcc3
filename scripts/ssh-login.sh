#!/usr/bin/env bash
# The part of ssh-count.sh that logs in to one host, and sends it the program if it lacks that. It
# leaves ssh-shards.sh running. GNU parallel runs a few of these at a time; it is not for running by hand.
set -euo pipefail
# parallel keeps its own remarks on standard error, and ours go to the user's.
exec 2>&3 3>&-

# shellcheck source=scripts/ssh-host.sh
source "$(dirname "$0")/ssh-host.sh"

# A host that hangs must not hold up the logins of the others.
time_limit=120

# Sets `host_system`. A busy sshd drops new logins at random, before it has even greeted them, and
# so may a jump host. Those are tried again.
log_in() {
    local pause
    for pause in 1 2 4 8; do
        host_system=$(on_host 'uname -sm' 2>"$work/hosts/$id/errors") && return
        cat "$work/hosts/$id/errors" >>"$log"
        grep -q exchange_identification "$work/hosts/$id/errors" || break
        sleep "$pause"
    done
    give_up absent "is out of reach: $(last_words)"
}

# Sets `answer` to the output of a line of sh on the host, and fails if that line does.
ask() {
    local status=0
    answer=$(on_host "$@" 2>>"$log") || status=$?
    if is_lost "$status"; then give_up absent "was lost while it was being checked"; fi
    return "$status"
}

has_our_version() { ask "$host_queens --version" && [[ $answer == "$version" ]]; }

# The copy goes in a folder that is named after its checksum, so runs of other builds leave it alone.
# It gets its own name only when it is whole, since several hosts may share a home folder.
# shellcheck disable=SC2016 # The host's shell expands these.
send_program() {
    local cache='"${XDG_CACHE_HOME:-$HOME/.cache}"/queens/'${checksum:0:16}
    local steps=(
        "mkdir -p $cache && cd $cache"
        '&& new=$(mktemp new.XXXXXX) && trap "rm -f $new" EXIT && cat >"$new"'
        '&& echo '"$checksum"'"  $new" | sha256sum -c >&2'
        '&& chmod 755 "$new" && mv "$new" queens'
    )
    host_queens=$cache/queens
    if ask "sha256sum <$host_queens" && [[ $answer == "$checksum"* ]]; then return; fi
    time_limit=1800 ask "${steps[*]}" cat "$work/queens" ||
        give_up absent "could not be given $version ($(last_words)); install it, and set REMOTE_QUEENS"
}

log_in
# uname prints two words.
[[ $host_system =~ ^[^[:space:]]+\ [^[:space:]]+$ ]] ||
    give_up absent "prints text at login, which would spoil its journals: ${host_system%%$'\n'*}"

host_queens=$(quote "$remote_queens")
if ! has_our_version; then
    [[ $host_system == "$system" ]] ||
        give_up absent "lacks $version, and is $host_system, so it cannot run the one from here"
    send_program
    has_our_version ||
        give_up absent "cannot run the copy from here ($(last_words));" \
            "use one from pack.sh, which needs no libraries, or install one and set REMOTE_QUEENS"
fi

trap - EXIT
bash "$scripts/ssh-shards.sh" "$id" "$host_queens" </dev/null &

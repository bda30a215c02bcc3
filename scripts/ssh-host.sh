# shellcheck shell=bash
# How ssh-login.sh and ssh-shards.sh talk to a host, and of it. Its ID is their first argument.
# shellcheck disable=SC2034 # The scripts read the variables that are set here.

scripts=$(dirname "$0")
# shellcheck source=scripts/common.sh
source "$scripts/common.sh"
# shellcheck source=scripts/ssh-common.sh
source "$scripts/ssh-common.sh"
declare script_pid folder version checksum system remote_queens shard_units
declare ssh_folder sockets ssh_options=()
# shellcheck source=/dev/null
source "$work/settings"

id=$1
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
# travels as input too, so the user's login shell, whichever it is, sees none of it. If `time_limit`
# is set, it is given up after so many seconds.
#
# All commands share one login, through a master connection. That must be this run's own, since
# keep-alives are the master's job, and the user's may have none. Of two values for an option ssh
# takes the first, so the user's options can change those that come after them.
# shellcheck disable=SC2016 # The host's shell expands these.
on_host() {
    local line='PATH=$PATH:$HOME/.cargo/bin; '$1
    # With no terminal, the ssh of a jump host fails where it would wait for an answer for ever.
    while_script_lives setsid env --chdir="$ssh_folder" ${time_limit:+timeout "$time_limit"} \
        ssh -o ControlMaster=auto -o ControlPath="$sockets/$id" -o ControlPersist=30 \
        "${ssh_options[@]}" -T -o BatchMode=yes -o Compression=yes \
        -o ConnectTimeout=20 -o ServerAliveInterval=15 -o ServerAliveCountMax=8 \
        -- "$host" "sh -c 'read -r line && eval \"\$line\"'" \
        < <(printf '%s\n' "$line" && "${@:2}")
}

# Says something of the host, unless that was the last thing said of it.
announce() {
    local news="$host $1"
    [[ $news == "$(<"$work/hosts/$id/news")" ]] || say "${news//[[:cntrl:]]/ }"
    echo "$news" >"$work/hosts/$id/news"
}

# Ends the work with the host, in the state given, and says why.
give_up() {
    last_state=$1
    script_has_ended || announce "${*:2}"
    exit
}

# However a script ends, the host must be left in a state from which ssh-count.sh can go on.
last_state=absent
trap 'set_state "$id" "$last_state"' EXIT

last_words() { tail -n 1 "$log" | tr -d '\r'; }

# Whether an exit status is that of ssh itself, of `timeout`, or of a signal such as a machine's
# shutdown sends.
is_lost() { [[ " 255 124 129 130 137 141 143 " == *" $1 "* ]]; }

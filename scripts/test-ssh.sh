#!/usr/bin/env bash
# Tests ssh-count.sh and the sweep over real sshds. During the count one host freezes, one joins,
# the script is killed and started again, and the frozen host comes back.
#
# Usage, as root: scripts/test-ssh.sh [QUEENS] [N]     (default: target/release/queens, and 21)
# N may also be 19 or 20, though a fast machine may finish those before all has happened.
# Needs the Debian packages openssh-server, openssh-client, parallel, procps and iproute2.
#
# Each host has its own network, processes and home folder, and sees no other's files. The keys and
# the configuration are the test's own. Nothing can reach the real network, and all ends with the script.
set -euo pipefail

scripts=$(dirname "$(realpath "$0")")
QUEENS=$(realpath "${1:-$scripts/../target/release/queens}")
export QUEENS
n=${2:-21}
if [[ -z ${INSIDE_NAMESPACE:-} ]]; then
    INSIDE_NAMESPACE=1 exec unshare --net --mount bash "$0" "$QUEENS" "$n"
fi

# OEIS A000170
declare -A published=([19]=4968057848 [20]=39029188884 [21]=314666222712)
declare -A number_of=([steady]=1 [doomed]=2 [late]=3 [old]=4 [broken]=5 [chatty]=6 [off]=7
    [bare]=8 [foreign]=9 [jump]=10)
# The process that holds each host's namespaces or the user's master connection, and the script under test.
declare -A keeper_of=()
script=''

fail() {
    echo "FAILED: $*" >&2
    tail -n 20 ./*.err ./*/logs/* >&2
    exit 1
}

[[ -n ${published[$n]:-} ]] || { echo "N must be 19, 20 or 21" >&2 && exit 2; }

wait_until() {
    for _ in $(seq 3000); do
        "$@" && return
        [[ -z $script ]] || kill -0 "$script" 2>/dev/null || fail "the script ended before: $*"
        sleep 0.1
    done
    fail "timed out waiting for: $*"
}

work=$(mktemp -d)
cd "$work"
clean_up() {
    exec 2>/dev/null
    [[ -z $script ]] || kill "$script" || true
    kill -KILL "${keeper_of[@]}" || true
    wait
    umount full/journals || true
    rm -rf "$work"
}
trap clean_up EXIT

ip link set lo up
ssh-keygen -q -t ed25519 -N '' -f key
# Hosts are given up after five seconds of silence, in place of two minutes.
ssh_options=(-F ssh_config -o ServerAliveInterval=1 -o ServerAliveCountMax=5 -o ConnectTimeout=5)
cat >ssh_config <<'CONFIG'
User root
IdentityFile key
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile known_hosts
GlobalKnownHostsFile /dev/null
Host doomed
    ControlPath master
Host inner*
    ProxyJump jump
    HostName 127.0.0.1
    HostKeyAlias 10.0.10.2
CONFIG

make_host() {
    local name=$1 home=homes/$1 address=10.0.${number_of[$1]}.2
    mkdir -p "$home/.cargo/bin"
    cp "$QUEENS" "$home/.cargo/bin/queens"
    cp key.pub "$home/authorized_keys"
    ssh-keygen -q -t ed25519 -N '' -f "$home/host_key"
    echo "$address $(<"$home/host_key.pub")" >>known_hosts
    printf 'Host %s\n    HostName %s\n' "$name" "$address" >>ssh_config
    cat >"$home/sshd_config" <<CONFIG
HostKey $HOME/host_key
AuthorizedKeysFile $HOME/authorized_keys
PasswordAuthentication no
StrictModes no
PidFile none
SetEnv PATH=$HOME/.cargo/bin:/usr/bin:/bin
CONFIG
}

# Inside its namespaces, a host puts its folder in place of root's home, and hides the test's files.
# shellcheck disable=SC2016 # The host's shell expands these.
boot='mount --bind "homes/$1" "$HOME" && mount -t tmpfs none "$PWD" && cd / &&
    mount -t tmpfs none /run && mkdir /run/sshd && exec /usr/sbin/sshd -D -e -f "$HOME/sshd_config"'

is_listening() { grep -qs listening "homes/$1.log"; }

start_host() {
    local name=$1 subnet=10.0.${number_of[$1]} keeper
    rm -f "homes/$name.log"
    unshare --net --mount --pid --fork --kill-child sh -c "$boot" sh "$name" 2>"homes/$name.log" &
    keeper=$!
    keeper_of[$name]=$keeper
    wait_until is_listening "$name"
    ip link add name "$name" type veth peer name eth0 netns "$keeper"
    ip address add "$subnet.1/24" dev "$name"
    ip link set dev "$name" up
    nsenter --target "$keeper" --net sh -c \
        "ip address add $subnet.2/24 dev eth0 && ip link set dev eth0 up && ip link set lo up"
}

# The cable goes first, so that the host vanishes without a word, as a rented machine does.
kill_host() {
    ip link delete dev "$1"
    kill -KILL "${keeper_of[$1]}"
    wait "${keeper_of[$1]}" 2>/dev/null || true
    unset "keeper_of[$1]"
}

stand_in() {
    local file=homes/$1/.cargo/bin/${3:-queens}
    printf '#!/bin/sh\n%s\n' "$2" >"$file"
    chmod +x "$file"
}

for name in "${!number_of[@]}"; do make_host "$name"; done
stand_in old 'echo queens 0.1.0'
stand_in broken "[ \"\$1\" = --version ] && echo $("$QUEENS" --version)"
echo 'echo Welcome' >homes/chatty/.bashrc
rm homes/{bare,foreign}/.cargo/bin/queens
stand_in foreign 'echo Linux vax' uname
# Sixty hosts share this one's processor, so it leaves out `verify`. It counts only when told to.
cp "$QUEENS" homes/jump/real
# shellcheck disable=SC2016 # The host's shell expands these.
stand_in jump 'case $1 in verify) exit ;; count) until [ -e ~/go ]; do sleep 1; done ;; esac; exec ~/real "$@"'
for name in steady doomed late old broken chatty bare foreign jump; do start_host "$name"; done

count() { "$scripts/ssh-count.sh" "$@" -- "${ssh_options[@]}"; }

refuses() {
    local cause=$1 status=0
    count "${@:2}" >small.out 2>small.err || status=$?
    if [[ $status -ne 2 ]] || ! grep -qF -- "$cause" small.err; then fail "no \"$cause\" from: ${*:2}"; fi
}

echo "Bad input is refused."
refuses 'cannot read the file of hosts' 8 absent small
for line in '-oProxyCommand=true' 'steady; true' '8/steady' 'steady:22'; do
    echo "$line" >hosts
    refuses 'is not HOST, USER@HOST' 8 hosts small
done
echo steady >hosts
refuses 'invalid value' 8 hosts small --kernel avx51
refuses 'leave out --shard' 8 hosts small --shard 1/2
refuses 'too large' 33 hosts small

echo "Unfit hosts get no work."
printf '%s\n' foreign broken chatty off >hosts
refuses 'no host can count' 8 hosts small
for news in 'foreign lacks .* is Linux vax' 'broken FAILED' 'chatty prints text' 'off is out of reach'; do
    grep -q "$news" small.err || fail "nothing said that $news"
done

echo "A host without this version is sent it, and a spoiled copy is replaced."
for name in old bare; do
    echo $name >hosts
    [[ $(count 10 hosts "sent-$name" 2>small.err) == 724 ]] || fail "$name did not count OEIS A000170(10)"
    cmp "$QUEENS" homes/$name/.cache/queens/*/queens || fail "$name has no true copy"
done
copy=$(echo homes/bare/.cache/queens/*/queens)
echo spoiled >>"$copy"
[[ $(count 9 hosts sent-again 2>small.err) == 352 ]] || fail "bare did not count OEIS A000170(9)"
cmp "$QUEENS" "$copy" || fail "the spoiled copy was kept"

echo "Sixty hosts behind one jump host all get work."
seq -f inner%.0f 60 >hosts
"$scripts/ssh-count.sh" 14 hosts jumped --engine backtrack --threads 1 -- "${ssh_options[@]}" \
    >small.out 2>small.err &
script=$!
have_all_answered() { [[ $(grep -c '^ssh-count.sh: inner' small.err) -ge 60 ]]; }
wait_until have_all_answered
touch homes/jump/go
wait "$script" || fail "the script failed"
script=''
[[ $(grep -c 'is ready' small.err) -eq 60 && $(<small.out) == 365596 ]] || fail "some were not ready"
! grep -E 'lost|out of reach' small.err || fail "a healthy host was called lost"

echo "A count that is stuck on a live host is given up."
rm homes/jump/go
echo jump >hosts
"$scripts/ssh-count.sh" 12 hosts stuck --retry 1 -- "${ssh_options[@]}" >small.out 2>small.err &
script=$!
wait_until test -s stuck/.ssh-count/hosts/host0/shard
touch --date='10 minutes ago' stuck/journals/*
wait_until grep -q 'jump was lost' small.err
touch homes/jump/go
wait "$script" || fail "the script failed"
script=''
[[ $(<small.out) == 14200 ]] || fail "the total is not OEIS A000170(12)"

echo "A board, and characters that mean something to a shell, reach the host as they are."
printf '\xef\xbb\xbf# As Notepad saves it\r\n\r\n root@steady  # the only one\r\nroot@steady' >hosts
# Of the two solutions of size 4, one has a queen on the blocked square.
printf ".&..\n....\n....\n....\n" >"my \$board"
cp "$QUEENS" "homes/steady/it's \$x"
total=$(REMOTE_QUEENS="./it's \$x" count 4 hosts "a 'folder' \$x" --board "my \$board" \
    --blocked '&' --queen '$' 2>small.err) || true
[[ $total == 1 ]] || fail "the board has one solution, not '$total'"
refuses 'another run' 5 hosts "a 'folder' \$x"

echo "A full disk stops the script, and what was saved resumes."
mkdir -p full/journals
mount -t tmpfs -o size=4k none full/journals
refuses 'cannot write a journal' 12 hosts full --engine backtrack
mount -o remount,size=1m full/journals
[[ $(count 12 hosts full 2>small.err) == 14200 ]] || fail "the total is not OEIS A000170(12)"

echo "Counting n = $n."
units=$("$QUEENS" estimate "$n" --engine sweep --dry-run | sed -n 's/^units: *//p')
arguments=("$n" hosts run --engine sweep --threads 1 --shard-units $((units / 12)) --retry 5)
start_script() {
    "$scripts/ssh-count.sh" "${arguments[@]}" -- "${ssh_options[@]}" >run.out 2>"$1" &
    script=$!
}
units_of() { cat run/journals/*."$(cat "run/logs/$1.label" 2>/dev/null)".journal 2>/dev/null | grep -c '^unit' || true; }
has_counted() { [[ $(units_of "$1") -gt ${2:-0} ]]; }

# The user has a master connection of their own to the host that will freeze, without keep-alives.
ssh -F ssh_config -M -N doomed 2>/dev/null &
keeper_of[master]=$!
wait_until test -S master
printf '%s\n' steady doomed broken >hosts
start_script first.err
wait_until has_counted doomed
refuses 'another ssh-count.sh' "${arguments[@]}"
# Its system still answers packets, but none of its programs does.
pkill -STOP --ns "${keeper_of[doomed]}" --nslist net
echo late >>hosts
wait_until has_counted late
wait_until grep -q 'doomed was lost' first.err
grep -qE '% done, hosts at work: [1-9].* about .* left' first.err || fail "no progress was shown"
kill_host doomed

kill -KILL "$script"
wait "$script" 2>/dev/null || true
[[ ! -e run/total.txt ]] || fail "the count ended before the script was killed"
by_doomed=$(units_of doomed)
start_script second.err
wait_until grep -qs 'doomed is out of reach' second.err
start_host doomed
wait "$script" || fail "the script failed"
script=''
cat first.err second.err

[[ $(<run.out) == "${published[$n]}" && $(<run/total.txt) == "${published[$n]}" ]] ||
    fail "the total is not OEIS A000170($n)"
has_counted doomed "$by_doomed" || fail "the host that came back was given no work"
! has_counted broken || fail "a host that failed verify was given work"
# A record counts as written when its line is whole.
records=$(grep -hE '^unit [0-9]+ [0-9]+ [0-9]+ [0-9a-f]{8}$' run/journals/*)
[[ $(wc -l <<<"$records") -eq $units ]] || fail "there is not one record for each of $units units"
[[ -z $(cut -d' ' -f2 <<<"$records" | sort | uniq -d) ]] || fail "a recorded unit was counted again"
[[ $(count "${arguments[@]}" 2>small.err) == "${published[$n]}" ]] || fail "a finished run did not merge"
"$QUEENS" audit run --sample 3 || fail "the audit failed"
echo "passed: $(<run/total.txt)"

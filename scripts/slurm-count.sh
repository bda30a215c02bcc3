#!/usr/bin/env bash
# Counts Q(N) as Slurm job arrays, followed by a job that merges the shards.
set -euo pipefail

usage() {
    cat >&2 <<'TEXT'
Usage: slurm-count.sh N SHARDS FOLDER [OPTIONS] [COUNT OPTIONS] [-- SBATCH OPTIONS]

  --throttle K   Run at most K shards at a time
  --at-most K    Submit at most K shards now, for a site that limits a user's jobs

Journals and logs go in FOLDER, which every node must see; the count ends up in FOLDER/total.txt.
The same command again submits only the shards that are unfinished.
SBATCH OPTIONS are for the shards. The merge takes only their account, partition, QOS, cluster,
reservation, wckey and constraint, and the sbatch options in MERGE_OPTIONS.
QUEENS names the program, if that is not `queens` on the PATH.

Example: slurm-count.sh 27 500 q27 --double-check -- --cpus-per-task=8 --mem=4G --time=4:00:00
TEXT
    exit 2
}

say() { echo "slurm-count.sh: $*" >&2; }

fail() {
    say "$@"
    exit 2
}

is_count() { [[ $1 =~ ^[1-9][0-9]{0,6}$ ]]; }

has_count_option() {
    local option
    for option in "${count_options[@]}"; do
        [[ ${option%%=*} != "$1" ]] || return 0
    done
    return 1
}

# Takes out the options that the script itself must know.
read_options() {
    local name value
    throttle='' at_most=$shards engine=auto board='' count_options=()
    while [[ $# -gt 0 && $1 != -- ]]; do
        name=${1%%=*}
        case $name in
        --throttle | --at-most | --engine | --board)
            if [[ $1 == *=* ]]; then value=${1#*=}; else shift && value=${1:-}; fi
            [[ -n $value ]] || fail "$name needs a value"
            ;;&
        --throttle | --at-most) is_count "$value" || fail "$name needs a whole number from 1" ;;&
        --throttle) throttle=$value ;;
        --at-most) at_most=$value ;;
        --engine) engine=$value ;;
        --board) board=$value ;;
        --shard | --checkpoint | --plot) fail "leave out $name; the script deals the shards" ;;
        *) count_options+=("$1") ;;
        esac
        shift
    done
    sbatch_options=("${@:2}")
}

# The merge must be allowed to run where the shards are, but needs none of their resources.
read_sbatch_options() {
    local option
    read -ra merge_options <<<"${MERGE_OPTIONS:-}"
    site_options=()
    while [[ $# -gt 0 ]]; do
        option=$1
        case $1 in
        -[ApqMC]) option=$1${2:-} ;;
        --account | --partition | --qos | --cluster | --clusters | --reservation | --wckey | --constraint)
            option=$1=${2:-}
            ;;
        esac
        case $option in
        -a* | --array | --array=*) fail "leave out --array; --throttle K, before --, limits it" ;;
        -M?*) export SLURM_CLUSTERS=${option#-M} ;;&
        --cluster=* | --clusters=*) export SLURM_CLUSTERS=${option#*=} ;;&
        -[ApqMC]?* | --account=* | --partition=* | --qos=* | --cluster=* | --clusters=* | \
            --reservation=* | --wckey=* | --constraint=*) site_options+=("$option") ;;
        esac
        shift
    done
}

has_header() { grep -qsaE '^run .* shard=[0-9/]+ [0-9a-f]{8}' "$1"; }
engine_of() { sed -n '/^run /{s/.* engine=\([a-z]*\) .*/\1/p;q}' "$1"; }

first_journal() {
    local journal
    for journal in shard-*.journal; do
        if has_header "$journal"; then echo "$journal" && return; fi
    done
}

# Starts the count, for as long as it takes to write a header. That shows a mistake in the options
# here and not in every task, and names the engine that `auto` stands for.
probe() {
    RAYON_NUM_THREADS=1 "$queens" count "$n" "${count_options[@]}" --engine "$engine" \
        ${board:+--board "$scratch/board.txt"} --checkpoint "$scratch/probe" &>"$scratch/log" &
    prober=$!
    while kill -0 "$prober" 2>/dev/null && ! has_header "$scratch/probe"; do sleep 0.02; done
    kill "$prober" 2>/dev/null || true
    wait "$prober" || true
    prober=
    has_header "$scratch/probe" || fail "$(<"$scratch/log")"
    head -n 2 "$scratch/probe" >"$scratch/this-command"
    engine=$(engine_of "$scratch/probe")
}

# With the probe's header among the journals, `status` refuses another run, and counts the passes
# that this command adds as work to do.
find_unfinished() {
    local status
    status=$("$queens" status . "$scratch/this-command") ||
        fail "the journals in $folder do not go with this command, or with each other"
    unfinished=$(sed -n 's/^unfinished: //p' <<<"$status")
    if grep -q '^passes:.*recount' <<<"$status" && ! has_count_option --double-check; then
        count_options+=(--double-check)
    fi
    if grep -q '^passes:.*half-turn' <<<"$status" && ! has_count_option --unique; then
        count_options+=(--unique)
    fi
}

# Every job, in hidden partitions too, whatever the user's defaults for squeue are.
list_jobs() (
    unset "${!SQUEUE_@}"
    squeue --all --array --noheader --format='%F %j' "$@"
)

# Jobs are known by number too, since -J changes their name.
refuse_if_queued() {
    local jobs ours
    jobs=$(list_jobs) || fail "squeue failed, so this run may still be in the queue; try again"
    touch jobs.txt
    ours=$(awk -v name="$name" 'FILENAME == "jobs.txt" { known[$1]; next }
        ($1 in known || $2 == name) && !seen[$1]++ { printf " %s", $1 }' jobs.txt - <<<"$jobs")
    [[ -z $ours ]] || fail "this run is still in the queue; wait for it, or scancel$ours"
}

# Sets how many tasks an array may have, and lowers at_most to what the queue has room for.
read_limits() {
    local config jobs array_size array_tasks job_count room
    config=$(scontrol show config) || fail "scontrol failed, so the site's limits are unknown"
    array_size=$(sed -n 's/^MaxArraySize *= *\([0-9]*\).*/\1/p' <<<"$config")
    array_tasks=$(sed -n 's/^SchedulerParameters.*max_array_tasks=\([0-9]*\).*/\1/Ip' <<<"$config")
    job_count=$(sed -n 's/^MaxJobCount *= *\([0-9]*\).*/\1/p' <<<"$config")
    [[ -n $array_size ]] || fail "scontrol did not give MaxArraySize"

    # Indices start at 1, and must stay below MaxArraySize.
    per_array=$((array_size - 1))
    if [[ -n $array_tasks && $array_tasks -lt $per_array ]]; then per_array=$array_tasks; fi
    [[ $per_array -ge 1 ]] ||
        fail "this site allows no job arrays (MaxArraySize=$array_size); run the shards with GNU parallel"

    [[ -n $job_count ]] || return 0
    # Jobs that have just ended count too, and so does the merge.
    jobs=$(list_jobs --states=all) || fail "squeue failed; try again"
    room=$((job_count - $(grep -c '^[0-9]' <<<"$jobs" || true) - 1))
    [[ $room -ge 1 ]] || fail "the queue is full (MaxJobCount=$job_count); try again later"
    if [[ $room -lt $at_most ]]; then at_most=$room; fi
}

# Prints `OFFSET INDICES` for each array, and then `left COUNT` for the shards that must wait.
arrays() {
    tr , '\n' <<<"$unfinished" | awk -F- -v most="$per_array" -v room="$at_most" '
        $1 != "none" {
            for (first = $1; first <= $NF && room > 0; first = last + 1) {
                offset = int((first - 1) / most) * most
                last = $NF < offset + most ? $NF : offset + most
                if (last - first >= room) last = first + room - 1
                room -= last - first + 1
                if (!(offset in indices)) { order[++count] = offset; indices[offset] = "" }
                indices[offset] = indices[offset] "," (first - offset) "-" (last - offset)
            }
            left += $NF - first + 1
        }
        END {
            for (i = 1; i <= count; i++) print order[i], substr(indices[order[i]], 2)
            if (left) print "left", left
        }'
}

# Prints the job's number. Appending keeps the log of a task that is requeued.
submit() {
    local job
    job=$(sbatch --parsable --job-name="$name" --open-mode=append "$@" --chdir="$PWD") || return
    echo "${job%%;*}" | tee -a jobs.txt
}

# A task may be given a whole node, and has only what it asked for of that. With exec, queens
# itself gets Slurm's signals, and its exit status is the task's.
task_script() {
    cat <<TASK
#!/usr/bin/env bash
cd ${PWD@Q} || exit 2
k=\$((SLURM_ARRAY_TASK_ID + $1))
export RAYON_NUM_THREADS=\${SLURM_CPUS_PER_TASK:-\${SLURM_CPUS_ON_NODE:-1}}
megabytes=\${SLURM_MEM_PER_NODE:-\$((\${SLURM_MEM_PER_CPU:-0} * RAYON_NUM_THREADS))}
[[ \$megabytes -gt 0 && $memory_given == no ]] && memory=--memory=\${megabytes}M || memory=
exec ${queens@Q} count $n ${count_options[*]@Q} --engine $engine \$memory \\
    --shard "\$k/$shards" --checkpoint "shard-\$k.journal"
TASK
}

submit_arrays() {
    local plan offset indices job='' after
    plan=$(arrays)
    while read -r offset indices; do
        case $offset in
        '') continue ;;
        left) say "$indices shards must wait; run the same command when these are done" && continue ;;
        esac
        # A throttle holds for one array, so with one they take turns.
        after=${throttle:+${job:+--dependency=afterany:$job}}
        if ! job=$(task_script "$offset" | submit "${sbatch_options[@]}" ${after:+"$after"} --requeue \
            --array="$indices${throttle:+%$throttle}" --output="task-$offset+%a.log"); then
            say "sbatch refused the shards from $((offset + ${indices%%-*})) on. Mend its options," \
                "or give --at-most K if the site limits jobs; the same command submits the rest" \
                "when the queue is clear of this run"
            return 1
        fi
        rm -f total.txt
        echo "job $job: tasks $indices, for the shards from $((offset + 1)) on"
        dependency+=:$job
    done <<<"$plan"
}

# It runs however the tasks ended: if work is missing, its log says which shards.
submit_merge() {
    local job
    job=$(
        submit "${site_options[@]}" --output=merge.log "${merge_options[@]}" \
            ${dependency:+"--dependency=afterany$dependency"} <<MERGE
#!/usr/bin/env bash
cd ${PWD@Q} || exit 2
total=\$(${queens@Q} merge .) && echo "\$total" >total.txt
MERGE
    ) || fail "sbatch refused the merge; set MERGE_OPTIONS, or run \`queens merge $folder\` at the end"
    echo "job $job: merges into $folder/total.txt, or says in $folder/merge.log what is missing"
}

[[ $# -ge 3 && $1 =~ ^[0-9]+$ ]] || usage
n=$1 shards=$2 folder=$3
{ is_count "$shards" && [[ $shards -le 1000000 ]]; } || fail "SHARDS must be from 1 to 1000000"
read_options "${@:4}"
read_sbatch_options "${sbatch_options[@]}"

queens=$(command -v "${QUEENS:-queens}") || fail "cannot find queens; install it, or set QUEENS"
queens=$(realpath "$queens")
command -v sbatch >/dev/null || fail "cannot find sbatch; run this on a Slurm login node"

scratch=$(realpath "$(mktemp -d)") prober=
trap '[[ -z $prober ]] || kill "$prober"; rm -rf "$scratch"' EXIT
[[ -z $board ]] || cat -- "$board" >"$scratch/board.txt" || fail "cannot read the board"
mkdir -p -- "$folder"
CDPATH='' cd -- "$folder"

if [[ -s run.txt && "$(<run.txt) " != "$n $shards "* ]]; then
    fail "$folder holds another run ($(<run.txt)); name a new folder"
fi
name=queens-$n-$(pwd -P | cksum | cut -d' ' -f1)
refuse_if_queued
read_limits

journal=$(first_journal)
if [[ -n $journal && $engine == auto ]]; then engine=$(engine_of "$journal"); fi
probe
unfinished=1-$shards
[[ -z $journal ]] || find_unfinished

echo "$n $shards --engine $engine ${count_options[*]}" >run.txt
: >jobs.txt
if [[ -n $board ]]; then
    cp "$scratch/board.txt" board.txt
    count_options+=(--board board.txt)
fi
has_count_option --progress || count_options+=(--progress)
has_count_option --memory && memory_given=yes || memory_given=no

dependency='' status=0
submit_arrays || status=2
[[ $status -ne 0 && -z $dependency ]] || submit_merge
exit "$status"

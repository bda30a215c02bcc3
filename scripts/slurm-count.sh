#!/usr/bin/env bash
# Counts Q(N) as Slurm job arrays, followed by a job that merges the shards.
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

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

# The merge must be allowed to run where the shards are, but needs none of their resources.
read_sbatch_options() {
    local option
    read -ra merge_options <<<"${MERGE_OPTIONS:-}"
    site_options=() test_only=no clusters=${SBATCH_CLUSTERS:-${SLURM_CLUSTERS:-}}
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
        --te*) test_only=yes ;;
        -M?*) clusters=${option#-M} ;;
        --cluster=* | --clusters=*) clusters=${option#*=} ;;
        -[ApqC]?* | --account=* | --partition=* | --qos=* | --reservation=* | --wckey=* | \
            --constraint=*) site_options+=("$option") ;;
        esac
        shift
    done
    [[ ,$clusters, != *,all,* ]] || fail "name the clusters, as in -M a,b; \`all\` cannot be followed"
}

# sbatch hands this shell's variables to the tasks, and Slurm replaces only those whose option was
# given. So if this shell is itself in a job, the tasks would take its resources for their own.
forget_own_job() {
    unset SLURM_CPUS_PER_TASK SLURM_CPUS_ON_NODE SLURM_MEM_PER_NODE SLURM_MEM_PER_CPU
    # It would label every node as this one.
    unset QUEENS_HOST
    # From here on, each command is told its cluster.
    unset SBATCH_CLUSTERS SLURM_CLUSTERS
}

# Prints a line for each cluster that was named, or an empty line for the local one. scontrol takes
# only one at a time, and each cluster numbers its jobs by itself.
each_cluster() { tr , '\n' <<<"$clusters"; }

# Every job of a cluster, in hidden partitions too, whatever the user's defaults for squeue are.
list_jobs() (
    unset "${!SQUEUE_@}"
    squeue --all --array --noheader --format='%F %j' ${1:+"--clusters=$1"} "${@:2}"
)

# Jobs are known by number too, since -J changes their name. jobs.txt has those of the last
# submission, as NUMBER or NUMBER;CLUSTER.
refuse_if_queued() {
    local cluster jobs ours
    touch jobs.txt
    while read -r cluster; do
        jobs=$(list_jobs "$cluster") ||
            fail "squeue failed, so this run may still be in the queue; try again"
        ours=$(awk -v name="$name" -v suffix="${cluster:+;$cluster}" '
            FILENAME == "jobs.txt" { known[$1]; next }
            ($1 in known || ($1 suffix) in known || $2 == name) && !seen[$1]++ { printf " %s", $1 }
        ' jobs.txt - <<<"$jobs")
        [[ -z $ours ]] ||
            fail "this run is still in the queue; wait for it, or scancel${cluster:+ -M $cluster}$ours"
    done < <({ each_cluster && awk -F';' '{ print $2 }' jobs.txt; } | sort -u)
}

# Lowers per_array to the tasks that an array may have on a cluster, and at_most to what its queue
# has room for.
keep_within_limits_of() {
    local cluster=$1 config jobs array_size array_tasks job_count room
    config=$(scontrol ${cluster:+"--clusters=$cluster"} show config) ||
        fail "scontrol failed, so the site's limits are unknown"
    array_size=$(sed -n 's/^MaxArraySize *= *\([0-9]*\).*/\1/p' <<<"$config")
    array_tasks=$(sed -n 's/^SchedulerParameters.*max_array_tasks=\([0-9]*\).*/\1/Ip' <<<"$config")
    job_count=$(sed -n 's/^MaxJobCount *= *\([0-9]*\).*/\1/p' <<<"$config")
    [[ -n $array_size ]] || fail "scontrol did not give MaxArraySize"

    # Indices start at 1, and must stay below MaxArraySize.
    if [[ $array_size -le $per_array ]]; then per_array=$((array_size - 1)); fi
    if [[ -n $array_tasks && $array_tasks -lt $per_array ]]; then per_array=$array_tasks; fi
    [[ $per_array -ge 1 ]] ||
        fail "this site allows no job arrays (MaxArraySize=$array_size); use ssh-count.sh"

    [[ -n $job_count ]] || return 0
    # Jobs that have just ended count too, and so does the merge.
    jobs=$(list_jobs "$cluster" --states=all) || fail "squeue failed; try again"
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

# Sets `job` to the job's number. Appending keeps the log of a task that is requeued.
submit() {
    local answer
    answer=$(sbatch --parsable --job-name="$name" --open-mode=append "$@" \
        ${clusters:+"--clusters=$clusters"} --chdir="$PWD") || return
    [[ $test_only == no ]] || return 0
    echo "$answer" >>jobs.txt
    job=${answer%%;*}
    # Of several clusters sbatch picks one. The jobs that wait for this one must go there too.
    if [[ -n $clusters && $answer == *\;* ]]; then clusters=${answer#*;}; fi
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
# Journals have only a pseudonym for the node, so its log says which that is.
echo "\${SLURMD_NODENAME:-} has \$(${queens@Q} count 1 --checkpoint - | grep -o 'host=[^ ]*')" >&2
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
        if ! submit "${sbatch_options[@]}" ${after:+"$after"} --requeue \
            --array="$indices${throttle:+%$throttle}" --output="task-$offset+%a.log" \
            <<<"$(task_script "$offset")"; then
            say "sbatch refused the shards from $((offset + ${indices%%-*})) on. Mend its options," \
                "or give --at-most K if the site limits jobs; the same command submits the rest" \
                "when the queue is clear of this run"
            return 1
        fi
        [[ $test_only == no ]] || continue
        rm -f total.txt
        echo "job $job: tasks $indices, for the shards from $((offset + 1)) on"
        dependency+=:$job
    done <<<"$plan"
}

merge_script() {
    cat <<MERGE
#!/usr/bin/env bash
cd ${PWD@Q} || exit 2
total=\$(${queens@Q} merge .) && echo "\$total" >total.txt
MERGE
}

# It runs however the tasks ended: if work is missing, its log says which shards.
submit_merge() {
    local job
    submit "${site_options[@]}" --output=merge.log "${merge_options[@]}" \
        ${dependency:+"--dependency=afterany$dependency"} <<<"$(merge_script)" ||
        fail "sbatch refused the merge; set MERGE_OPTIONS, or run \`queens merge $folder\` at the end"
    echo "job $job: merges into $folder/total.txt, or says in $folder/merge.log what is missing"
}

[[ $# -ge 3 && $1 =~ ^[0-9]+$ ]] || usage
n=$1 shards=$2 folder=$3
{ is_count "$shards" && [[ $shards -le 1000000 ]]; } || fail "SHARDS must be from 1 to 1000000"
throttle='' at_most=$shards per_array=$shards
read_options '--throttle --at-most' "${@:4}"
sbatch_options=("${passed_on[@]}")
read_sbatch_options "${sbatch_options[@]}"
forget_own_job

find_queens
command -v sbatch >/dev/null || fail "cannot find sbatch; run this on a Slurm login node"

# The board replaces the folder's only when it is known to be of the same run.
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
if [[ -n $board ]]; then
    cat -- "$board" >"$scratch/board.txt" || fail "cannot read the board"
    board=$scratch/board.txt
fi
mkdir -p -- "$folder"
CDPATH='' cd -- "$folder"

if [[ -s run.txt && "$(<run.txt) " != "$n $shards "* ]]; then
    fail "$folder holds another run ($(<run.txt)); name a new folder"
fi
name=queens-$n-$(pwd -P | cksum | cut -d' ' -f1)
refuse_if_queued
while read -r cluster; do keep_within_limits_of "$cluster"; done < <(each_cluster)

keep_passes_of_journals
plan_run "$shards"
# Even a run without any units needs a journal to merge.
if [[ $unfinished == none ]] && ! has_journal; then unfinished=1; fi

if [[ $test_only == no ]]; then
    echo "$n $shards --engine $engine ${count_options[*]}" >run.txt
    : >jobs.txt
fi
if [[ -n $board ]]; then
    cp "$board" board.txt
    count_options+=(--board board.txt)
fi
has_count_option --progress || count_options+=(--progress)
has_count_option --memory && memory_given=yes || memory_given=no

dependency='' status=0
submit_arrays || status=2
if [[ $test_only == yes ]]; then
    say "with --test-only, nothing was submitted"
elif [[ $status -eq 0 || -n $dependency ]]; then
    submit_merge
fi
exit "$status"

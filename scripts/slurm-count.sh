#!/usr/bin/env bash
# Counts Q(N) as a Slurm job array, followed by a job that merges the shards.
set -euo pipefail

usage() {
    cat >&2 <<'TEXT'
Usage: slurm-count.sh N SHARDS FOLDER [COUNT OPTIONS] [-- SBATCH OPTIONS]

Journals and logs go in FOLDER, which every node must see; the count ends up in FOLDER/total.txt.
The same command again submits only the shards that are unfinished.
QUEENS names the program, if that is not `queens` on the PATH.

Example: slurm-count.sh 27 500 q27 --double-check -- --cpus-per-task=8 --mem=4G --time=4:00:00
TEXT
    exit 2
}

fail() {
    echo "slurm-count.sh: $*" >&2
    exit 2
}

[[ $# -ge 3 && $1 =~ ^[0-9]+$ && $2 =~ ^[1-9][0-9]{0,5}$ ]] || usage
n=$1 shards=$2 folder=$3
shift 3
count_options=()
while [[ $# -gt 0 && $1 != -- ]]; do
    count_options+=("$1")
    shift
done
sbatch_options=("${@:2}")

queens=$(command -v "${QUEENS:-queens}") || fail "cannot find queens; install it, or set QUEENS"
queens=$(realpath "$queens")
command -v sbatch >/dev/null || fail "cannot find sbatch; run this on a Slurm login node"
mkdir -p "$folder"
cd "$folder"

# A second of a tiny shard shows a mistake in the options here, and not in every task.
probe=$(mktemp)
status=0
timeout 1 "$queens" count "$n" "${count_options[@]}" --quiet --threads 1 \
    --shard 1/1000000 --checkpoint "$probe" >/dev/null 2>"$probe.log" || status=$?
problem=$(cat "$probe.log")
rm -f "$probe" "$probe.log"
[[ $status -ne 2 ]] || fail "$problem"

run="$n $shards ${count_options[*]}"
[[ -e run.txt ]] || echo "$run" >run.txt
[[ $(<run.txt) == "$run" ]] || fail "$folder holds another run ($(<run.txt)); name a new folder"

name=queens-$n-$(pwd -P | cksum | cut -d' ' -f1)
[[ -z $(squeue --noheader --name="$name") ]] ||
    fail "this run is still in the queue; wait for it, or scancel --name=$name"

unfinished=1-$shards
if [[ -n $(find . -maxdepth 1 -name 'shard-*.journal' -size +0 -print -quit) ]]; then
    unfinished=$("$queens" status shard-*.journal | sed -n 's/^unfinished: //p')
fi

# Array indices must stay below MaxArraySize, so a large run takes several arrays, each with an
# offset. Prints a line `OFFSET INDICES` for each.
arrays() {
    local most=$(($(scontrol show config | sed -n 's/^MaxArraySize *= *//p') - 1))
    tr , '\n' <<<"$unfinished" | awk -F- -v most="$most" '
        $1 != "none" {
            for (first = $1; first <= $NF; first = last + 1) {
                offset = int((first - 1) / most) * most
                last = $NF < offset + most ? $NF : offset + most
                range = (first - offset) "-" (last - offset)
                indices[offset] = indices[offset] == "" ? range : indices[offset] "," range
            }
        }
        END { for (offset in indices) print offset, indices[offset] }' | sort -n
}

# Appending keeps the log of a task that is requeued.
submit() {
    sbatch --parsable --job-name="$name" --open-mode=append "${sbatch_options[@]}" "$@" | cut -d';' -f1
}

dependency=
while read -r offset indices; do
    # With exec, queens itself gets Slurm's signals, and its exit status is the task's.
    job=$(
        submit --array="$indices" --requeue --output="task-$offset+%a.log" <<TASK
#!/usr/bin/env bash
k=\$((SLURM_ARRAY_TASK_ID + $offset))
export RAYON_NUM_THREADS=\$SLURM_CPUS_ON_NODE
exec ${queens@Q} count $n ${count_options[*]@Q} --shard "\$k/$shards" --checkpoint "shard-\$k.journal"
TASK
    )
    echo "job $job: tasks $indices, for the shards from $((offset + 1)) on"
    dependency+=:$job
done < <(arrays)

# The merge runs however the tasks ended: if work is missing, its log says which shards.
job=$(
    submit ${dependency:+"--dependency=afterany$dependency"} --cpus-per-task=1 --output=merge.log <<MERGE
#!/usr/bin/env bash
total=\$(${queens@Q} merge shard-*.journal) && echo "\$total" >total.txt
MERGE
)
echo "job $job: merges into $folder/total.txt, or says in $folder/merge.log what is missing"

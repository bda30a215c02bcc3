# shellcheck shell=bash
# What slurm-count.sh and ssh-count.sh share: reading the options of a count, and asking queens what
# is left of a run. They source this file, so it must stay beside them.
# shellcheck disable=SC2034 # The scripts read the variables that are set here.

n='' engine=auto board='' count_options=()

say() { printf '%s: %s\n' "${program:-${0##*/}}" "$*" >&2; }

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

# Reads options up to `--`, and leaves those after it in `passed_on`. The first argument lists the
# script's own options, such as "--throttle --at-most": each takes a whole number, which goes in the
# variable of its name. The rest are for `queens count`.
read_options() {
    local own=" $1 " name value
    shift
    while [[ $# -gt 0 && $1 != -- ]]; do
        name=${1%%=*}
        if [[ "$own--engine --board " == *" $name "* ]]; then
            if [[ $1 == *=* ]]; then value=${1#*=}; else value=${2:-} && shift; fi
            [[ -n $value ]] || fail "$name needs a value"
            [[ $own != *" $name "* ]] || is_count "$value" || fail "$name needs a whole number from 1"
            name=${name#--}
            printf -v "${name//-/_}" %s "$value"
        elif [[ $name == --help || $name == -h ]]; then
            usage
        elif [[ " --shard --unit --checkpoint --skip --plot --no-checkpoint " == *" $name "* ]]; then
            fail "leave out $name; the script deals the shards and keeps their journals"
        else
            count_options+=("$1")
        fi
        shift
    done
    passed_on=("${@:2}")
}

# Sets `queens` to the program's full path, and has it check how the count's options are written.
# In the archive that pack.sh makes, the program lies beside the scripts' folder.
find_queens() {
    local errors usual
    usual=$(dirname "${BASH_SOURCE[0]}")/../queens
    [[ -f $usual ]] || usual=queens
    queens=$(command -v "${QUEENS:-$usual}") || fail "cannot find queens; install it, or set QUEENS"
    queens=$(realpath "$queens")
    # Options before --help are checked, and nothing is counted.
    errors=$("$queens" count "$n" "${count_options[@]}" --engine "$engine" --help 2>&1 >/dev/null) ||
        fail "$errors"
}

# A run keeps the passes that its journals, in the current folder, already have.
keep_passes_of_journals() {
    local passes
    passes=$("$queens" status . 2>/dev/null | grep '^passes:') || true
    if [[ $passes == *recount* ]] && ! has_count_option --double-check; then
        count_options+=(--double-check)
    fi
    if [[ $passes == *half-turn* ]] && ! has_count_option --unique; then
        count_options+=(--unique)
    fi
}

# Sets `plan_options` to those of the count's options that `queens estimate` takes on any machine.
choose_plan_options() {
    plan_options=()
    set -- "${count_options[@]}"
    while [[ $# -gt 0 ]]; do
        # The kernel is for the machines that count, whose processor may not be this one's. The
        # others say what a count prints.
        case $1 in
        --kernel | --format) shift ;;
        --kernel=* | --format=* | --time | --progress) ;;
        *) plan_options+=("$1") ;;
        esac
        shift
    done
}

# Asks what the journals in the current folder leave to do. The arguments are further options.
dry_run() {
    choose_plan_options
    "$queens" estimate "$n" --dry-run "${plan_options[@]}" --engine "$engine" \
        ${board:+--board "$board"} --skip . "$@"
}

# Holds this command against the journals in the current folder, and stops if they do not go together.
# Sets `engine`, `units`, `units_left`, and `unfinished`, which lists shards of the number given.
plan_run() {
    local plan
    plan=$(dry_run --shards "$1" 2>&1) || fail "$plan"
    engine=$(sed -n 's/^engine: *//p' <<<"$plan")
    units=$(sed -n 's/^units: *//p' <<<"$plan")
    units_left=$(sed -n 's/^units left: *//p' <<<"$plan")
    unfinished=$(sed -n 's/^unfinished: *//p' <<<"$plan")
    [[ $engine != reference ]] || fail "the reference engine keeps no checkpoint; name another"
}

# Whether any journal in the current folder has got as far as its header.
has_journal() { grep -Rqsa --include='*.journal' -E '^run .* shard=[0-9/]+ [0-9a-f]{8}' .; }

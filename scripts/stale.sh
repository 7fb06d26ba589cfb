# shellcheck shell=bash
# Keeps the runs of other programs out of a report. A study's folder lists what made its runs, in the file
# `fingerprints`. If any of that has changed, the folder waits in $results/earlier/ until it is the same again.
# shellcheck source=scripts/fingerprint.sh
source "${root:?}/scripts/fingerprint.sh"

stale_folders=() # Those that this call of the script has set aside.
declare -A fingerprints_now=()

# add_fingerprint LINE. It only ever adds, so a folder in which two builds have run is never current.
add_fingerprint() { grep -qsxF -- "$1" fingerprints || printf '%s\n' "$1" >>fingerprints; }

# record_inputs PROGRAM [FLAG]...: of a run that is about to start in this folder.
record_inputs() {
    local inputs input previous='' word lines=()
    mapfile -t inputs < <(inputs_of "$1")
    for word; do
        [[ $previous != --mesh ]] || inputs+=("$(realpath -m -- "$word")")
        [[ $previous != --start ]] || mapfile -t lines <"$(dirname -- "$word")/fingerprints"
        previous=$word
    done
    for input in "${inputs[@]}"; do lines+=("$(fingerprint "$input") $input"); done
    for word in "${lines[@]}"; do add_fingerprint "$word"; done
}

# is_stale FOLDER: if so, it sets $why.
is_stale() {
    local hash input
    why='nothing records which program made its runs'
    [[ -s $1/fingerprints ]] || return 0
    while read -r hash input; do
        why="${input:=its record} has changed"
        [[ -n ${fingerprints_now[$input]-} ]] || fingerprints_now[$input]=$(fingerprint "$input")
        [[ $hash == "${fingerprints_now[$input]}" ]] || return 0
    done <"$1/fingerprints"
    return 1
}

is_empty() { [[ ! -e $1 || -z $(ls -A -- "$1") ]]; }

# take_back FOLDER_NAME: the latest that is current.
take_back() {
    local kept=("${results:?}"/earlier/*/"$1") i
    for ((i = ${#kept[@]} - 1; i >= 0; i--)); do
        if is_stale "${kept[i]}"; then continue; fi
        say "Taking back ${kept[i]}, which these programs made"
        mv -T -- "${kept[i]}" "$results/$1"
        return
    done
}

# sort_results FOLDER_NAME...: leaves in $results only what today's programs made.
sort_results() {
    local name file why aside
    aside=${results:?}/earlier/$(date +%Y%m%dT%H%M%S.%N)
    fingerprints_now=()
    for name; do
        if ! is_empty "$results/$name" && is_stale "$results/$name"; then
            say "Setting $name aside, since $why: it is kept in $aside"
            mkdir -p "$aside"
            for file in "$results"/{report.html,verdicts.csv}; do [[ ! -e $file ]] || mv -- "$file" "$aside"; done
            mv -- "$results/$name" "$aside"
            stale_folders+=("$name")
        fi
        if is_empty "$results/$name"; then take_back "$name"; fi
    done
}

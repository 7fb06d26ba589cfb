# shellcheck shell=bash
# shellcheck disable=SC2154 # The settings are those of scripts/bench.
# Times the builds in `names`, in rounds. It works in $work, where build i has the folder i and the timings i.json, so
# that hyperfine's commands hold no path of the user's.

rounds_done=0
batches=()

# command_for BUILD SCENE RUN_FILE: with only the flags that every commit has.
command_for() { echo "$1/dat-run scenes/$2.json --quiet --backend $backend --threads $threads --save-every 1000 --out $3"; }

# A first run, BUILD/SCENE.h5, warms the caches and shows that the build can run the scene.
try_scene() {
    local status=0 command
    read -ra command <<<"$(command_for "$1" "$2" "$1/$2.h5")"
    "${command[@]}" 2>error || status=$?
    ((status != 0)) || return 0
    # Input is refused with status 2, as is `block` where there is no dat-import.
    ((status == 2)) || fail $((status > 2 ? status : 2)) "${names[$1]} fails on $2: $(<error)"
    say "Leaving out $2, which ${names[$1]} refuses: $(<error)"
}

# Ubuntu 22.04 has 1.12, with no --shell=none.
has_fit_hyperfine() { hyperfine --shell=none --runs 1 true &>/dev/null; }

# time_with_bash [--command-name NAME COMMAND]...: prints the part of hyperfine's JSON that dat-timings reads.
time_with_bash() {
    local LC_ALL=C TIMEFORMAT='"times": [%3R], "user": %3U, "system": %3S' command times rows=''
    while (($#)); do
        read -ra command <<<"$3"
        times=$({ time "${command[@]}" &>error; } 2>&1) || fail 2 "$2 failed: $(<error)"
        rows+=",{\"command\": \"$2\", $times}"
        shift 3
    done
    printf '{"results": [%s]}\n' "${rows#,}"
}

prepare_rounds() {
    local build scene
    has_fit_hyperfine || say "Bash times each process, to a millisecond, since there is no hyperfine 1.13 or later"
    ((${#scenes[@]})) || scenes=("${all_scenes[@]}")
    for build in "${!names[@]}"; do link_build "${names[build]}" "$work/$build" "$backend"; done
    cd "$work" || exit
    "$root/scripts/benchmark/scenes" scenes "$size"
    if [[ " ${scenes[*]} " == *' block '* && -x $DAT_BIN/dat-import ]]; then
        # Converted once, so that no build needs a dat-import of its own, or is timed on it.
        dat-import scenes/block.vtk --out scenes/block.h5 >/dev/null
        sed -i 's/block\.vtk/block.h5/' scenes/block.json
    fi
    for build in "${!names[@]}"; do
        for scene in "${scenes[@]}"; do try_scene "$build" "$scene"; done
        compgen -G "$build/*.h5" >/dev/null || fail 2 "${names[build]} can run none of the scenes"
    done
    started=$(date --utc +%FT%T.%NZ)
}

# run_rounds COUNT SCENE...: adds to the timings. Every second round takes the builds in reverse, so none is always first.
run_rounds() {
    local round scene place build run commands=() last=$((${#names[@]} - 1))
    say "Timing $1 rounds of ${*:2}"
    for ((round = rounds_done; round < rounds_done + $1; round++)); do
        for scene in "${@:2}"; do
            for place in "${!names[@]}"; do
                build=$((round % 2 ? last - place : place))
                run=$build/$scene.$round.h5
                [[ ! -e $build/$scene.h5 ]] || commands+=(--command-name "$run" "$(command_for "$build" "$scene" "$run")")
            done
        done
    done
    rounds_done=$round
    batches+=("hyperfine-$round.json")
    if has_fit_hyperfine; then
        hyperfine --shell=none --runs 1 --style none --export-json "${batches[-1]}" "${commands[@]}"
    else
        time_with_bash "${commands[@]}" >"${batches[-1]}"
    fi
    for build in "${!names[@]}"; do dat-timings collect "$started" "$build" "${batches[@]}" >"$build.json"; done
}

# label_of BUILD: its place and its commit, for a file's name.
label_of() {
    local runs=("$1"/*.h5)
    printf '%d-%s' $(($1 + 1)) "$(dat-table --attribute git_commit "${runs[0]}" | sed -E 's/^([0-9a-f]{7})[0-9a-f]*/\1/')"
}

# shellcheck shell=bash
# The builds that scripts/bench times. Each is named by a folder of programs, or by a commit.

commit_of() { git -C "${root:?}" rev-parse --verify --quiet --end-of-options "$1^{commit}" 2>/dev/null; }

is_folder_of_programs() { [[ -x $1/dat-run ]]; }

check_build() {
    is_folder_of_programs "$1" || commit_of "$1" >/dev/null || fail 2 "'$1' is neither a commit nor a folder with dat-run"
}

# build_commit COMMIT FOLDER CUDA: in a clone, so that the checkout is left alone and the runs name their commit.
build_commit() {
    [[ ! -x $2/build/bin/dat-run ]] || return 0
    say "Building $1 in $2"
    rm -rf "$2"
    git clone --quiet --shared --no-checkout "$root" "$2"
    git -C "$2" checkout --quiet --detach "$1"
    {
        CMAKE_GENERATOR=$(generator) cmake -S "$2" -B "$2/build" -DCMAKE_BUILD_TYPE=Release -DDAT_CUDA="$3" &&
            cmake --build "$2/build" --target dat-run --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
    } >"$2/build.log" 2>&1 || fail 2 "$1 does not build; see $2/build.log"
}

# link_build NAME FOLDER BACKEND: makes FOLDER, with a link to the build's dat-run.
link_build() {
    local programs=$1 commit cuda=OFF folder
    if ! is_folder_of_programs "$1"; then
        commit=$(commit_of "$1")
        folder=$root/build/bench/$commit
        [[ $3 != cuda ]] || cuda=ON folder+=-cuda
        build_commit "$commit" "$folder" $cuda
        programs=$folder/build/bin
    fi
    mkdir "$2"
    ln -s "$(realpath -- "$programs/dat-run")" "$2/dat-run"
}

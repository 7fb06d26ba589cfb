# shellcheck shell=bash
# Tells whether a run would be made by the same program today. The caller has called find_programs.

# code_of FILE: prints what is loaded of a program or library, less its commit and the linker's hash of the whole. So a
# commit that changes no code changes nothing here.
code_of() {
    local copy
    copy=$(mktemp)
    if objcopy -O binary -R .dat_commit -R .note.gnu.build-id -- "$1" "$copy" 2>/dev/null; then
        cat "$copy"
    else # There is no objcopy, or this is a bundle's launcher.
        cat -- "$1"
        [[ $1 == *.so.0 ]] || "$1" --version
    fi
    rm -f "$copy"
}

# Of the libraries that it loads, ours counts by its code, and the rest by the names with which the program asks for them.
program_bytes() {
    local library
    [[ -x $1 ]] || return 0
    code_of "$1"
    grep -qaF libdat.so -- "$1" || return 0
    library=$(ldd -- "$1" | sed -n 's/^\slibdat\.so.* => \(.*\) (0x.*/\1/p')
    [[ -z $library ]] || code_of "$library"
}

# From wherever dat_model_find may take them.
model_bytes() {
    local folder file folders=("$DAT_BIN"/../{share/planar-dat,..}/models)
    [[ -z ${DAT_MODELS-} ]] || folders=("$DAT_MODELS")
    for folder in "${folders[@]}"; do
        for file in "$folder"/{armadillo,bunny}.*; do [[ ! -f $file ]] || cat -- "$file"; done
    done
}

# fingerprint INPUT: the hash of a program by its name, of `models`, or of a file by its absolute path.
fingerprint() {
    case $1 in
    models) model_bytes ;;
    /*) [[ ! -f $1 ]] || cat -- "$1" ;;
    *) program_bytes "$DAT_BIN/$1" ;;
    esac | b2sum -l 256 | cut -d ' ' -f 1
}

# inputs_of PROGRAM: prints its name, and what else it reads unasked. Its own text tells, so a new experiment needs no entry.
inputs_of() {
    echo "$1"
    if grep -qasF dat-import -- "$DAT_BIN/$1"; then echo dat-import; fi
    if [[ $1 != dat-run ]] && grep -qasF DAT_MODELS -- "$DAT_BIN/$1"; then echo models; fi
}

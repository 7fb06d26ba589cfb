# shellcheck shell=bash
# Expands a sweep into its runs. The caller may set these three, and calls add_axis for each --vary.
# shellcheck source=scripts/fingerprint.sh
source "${root:?}/scripts/fingerprint.sh"

methods=planar size='' run_flags=()

most_runs=10000
keys=() value_lists=() # For each axis; a list has a value on each line.

# For each run: its files' name, its program, its arguments as quoted shell words, and its subject, method and values,
# between tabs.
names=() programs=() arguments=() settings=()
declare -A planned=()

# add_axis KEY=LIST
add_axis() {
    local key=${1%%=*} list=${1#*=} separator=, known
    if [[ $list == *';'* ]]; then separator=';'; fi
    [[ $1 == ?*=* && $separator${list%;}$separator != *"$separator$separator"* ]] ||
        fail 2 "--vary is '$1', expected KEY=VALUE,VALUE,..."
    [[ $key != method ]] || fail 2 "give the methods with --methods"
    for known in "${keys[@]}"; do [[ $known != "$key" ]] || fail 2 "--vary names $key twice"; done
    list=${list%;}
    keys+=("$key")
    value_lists+=("${list//"$separator"/$'\n'}")
}

# add_run TITLE SETTING FINGERPRINT WORD...
# The name is plain text for people, and a hash of all that decides the result: so no other run can pass for this one.
add_run() {
    local LC_ALL=C hash name words
    hash=$(printf '%s\0' "$3" "${4##*/}" "${@:5}" | sha256sum)
    name=${1//[^A-Za-z0-9.=+-]/_}
    name=${name#[.-]}
    name=${name:0:160}_${hash:0:8}
    [[ -z ${planned[$name]-} ]] || return 0
    planned[$name]=1
    printf -v words '%q ' "${@:5}"
    names+=("$name") programs+=("$4") arguments+=("${words% }") settings+=("$2")
}

# expand AXIS TITLE SETTING FINGERPRINT WORD...: adds a run for each combination of this axis and the later ones.
expand() {
    if (($1 == ${#keys[@]})); then
        add_run "${@:2}"
        return
    fi
    local key=${keys[$1]} values value flag
    mapfile -t values <<<"${value_lists[$1]}"
    for value in "${values[@]}"; do
        flag=(--set "$key=$value")
        if [[ $key =~ ^(seed|size|steps)$ ]]; then flag=("--$key" "$value"); fi
        expand $(($1 + 1)) "$2 $key=$value" "$3"$'\t'"$value" "${@:4}" "${flag[@]}"
    done
}

# Hashes the files that stdin names. One that cannot be read is left for its run to report.
hash_files() {
    local file
    while IFS= read -r file; do [[ ! -f $file || ! -r $file ]] || sha256sum <"$file"; done
}

# Prints the files that the run flags have each run read, and refuses the flags that the sweep would overrule.
scan_run_flags() {
    local previous='' word
    for word in "${run_flags[@]}"; do
        if [[ $word == --*=* ]]; then previous=${word%%=*} word=${word#*=}; fi
        case $previous=$word in
        --mesh=* | --start=*) printf '%s\n' "$word" ;;
        --method=* | --set=method=*) fail 2 "give the methods with --methods" ;;
        --out=*) fail 2 "the sweep names its runs, so they take no --out" ;;
        esac
        previous=$word
    done
}

# plan_runs SUBJECT...
plan_runs() {
    local subject title program fingerprint inputs input method_list method list count
    inputs=$(scan_run_flags | hash_files)
    IFS=, read -ra method_list <<<"$methods"
    count=$(($# * ${#method_list[@]}))
    for list in "${value_lists[@]}"; do
        count=$((count * $(wc -l <<<"$list")))
        ((count <= most_runs)) || fail 2 "that is over $most_runs runs, the most in one sweep"
    done
    for subject; do
        title=${subject#dat-} fingerprint=$inputs
        program=("$DAT_BIN/dat-$title" ${size:+--size "$size"})
        if [[ $subject == */* || $title == run || ! -x ${program[0]} ]]; then
            [[ -f $subject && -r $subject ]] || fail 2 "'$subject' is neither an experiment nor a scene file"
            title=${subject##*/} program=("$DAT_BIN/dat-run" "$(realpath -s -- "$subject")")
            fingerprint=$(sha256sum <"$subject" && { "${program[@]}" --list-meshes 2>/dev/null || true; } | hash_files)
        else
            subject=$title
        fi
        while read -r input; do fingerprint+=$(fingerprint "$input"); done < <(inputs_of "${program[0]##*/}")
        for method in "${method_list[@]}"; do
            expand 0 "${title%.json} $method" "${subject//[[:cntrl:]]/ }"$'\t'"$method" "$fingerprint" "${program[@]}" \
                "${run_flags[@]}" --method "$method"
        done
    done
}

# A run that is missing may be there under another hash, and whoever expects its figures must be told.
note_other_runs() {
    local name file others=0
    declare -A titles=()
    for name in "${names[@]}"; do [[ -e ${folder:?}/$name.h5 ]] || titles[${name%_*}]=1; done
    for file in "$folder"/*_????????.h5; do
        name=${file##*/}
        [[ -z ${titles[${name%_*}]-} || -n ${planned[${name%.h5}]-} ]] || others=$((others + 1))
    done
    ((others == 0)) || say "Runs that are kept but not used, since their program, input or flags differ: $others"
}

# status_of RUN
status_of() {
    local file=${folder:?}/${names[$1]}.h5
    if [[ -e $file ]]; then dat-table --attribute status "$file" 2>/dev/null || echo unreadable; else echo missing; fi
}

# A failed audit or check is a result, and running again would give the same.
is_finished() { [[ $(status_of "$1") =~ ^(complete|audit\ failed|check\ failed)$ ]]; }

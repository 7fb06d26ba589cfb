# shellcheck shell=bash disable=SC2154 # The runs are those of sweep_plan.sh.
# Gathers a sweep's runs into a table and a plot.
measures=() # Each is HOW:DATASET.

add_measure() {
    [[ $1 == *:* ]] || set -- "last:$1"
    [[ $1 =~ ^(mean|min|max|sum|last):. ]] || fail 2 "--measure is '$1', expected mean, min, max, sum or last, a colon and a dataset"
    measures+=("$1")
}

# measure RUN HOW:DATASET: prints the units, a tab, and the value; nan if any row is.
measure() {
    dat-table -- "$folder/${names[$1]}.h5" "${2#*:}" 2>>"$work/errors" | LC_ALL=C awk -F '\t' -v how="${2%%:*}" '
        NR == 1 && NF > 1 { print substr($1, 3) " is one of several columns; measure a dataset that has one" >"/dev/stderr"; exit }
        NR == 1 { if (match($0, / \[.*\]$/)) units = substr($0, RSTART); next }
        { x = $1 + 0; rows++; sum += x; last = $1; if ($1 !~ /[0-9]/) odd = $1
          if (rows == 1 || x < min + 0) min = $1
          if (rows == 1 || x > max + 0) max = $1 }
        END { if (!rows) exit
              value["last"] = last; value["min"] = min; value["max"] = max
              value["sum"] = sprintf("%.10g", sum); value["mean"] = sprintf("%.10g", sum / rows)
              print units "\t" (odd != "" && how != "last" ? odd : value[how]) }' 2>>"$work/errors" || true
}

# csv_row FIELD...: text that a spreadsheet would run as a formula gets a ' before it.
csv_row() {
    local field row='' number='^[-+](([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|inf|nan)$'
    for field; do
        if [[ $field == [-=+@$'\t\r']* && ! $field =~ $number ]]; then field=\'$field; fi
        if [[ $field == *[\",$'\r\n']* ]]; then field=\"${field//\"/\"\"}\"; fi
        row+=,$field
    done
    printf '%s\n' "${row:1}"
}

# save_table TEXT: the earlier table stays until this one is whole.
save_table() {
    local table=$folder/sweep.csv
    if (trap '' XFSZ && printf '%s' "$1" >"$table.part") && mv -fT -- "$table.part" "$table"; then return; fi
    rm -f -- "$table.part"
    fail 3 "cannot write $table"
}

# The plot's axis is the first --vary, or else the method. The rest of a run's setting names its line.
declare -A line_rows=() places=()
line_labels=() most_lines=100

# add_point SETTING VALUE...
add_point() {
    local parts label tick axis row
    IFS=$'\t' read -ra parts <<<"$1"
    label=${parts[0]} tick=${parts[1]}
    if ((${#keys[@]})); then label+=", ${parts[1]}" tick=${parts[2]}; fi
    for ((axis = 1; axis < ${#keys[@]}; axis++)); do label+=", ${keys[axis]} ${parts[axis + 2]}"; done
    [[ -n ${places[$tick]-} ]] || places[$tick]=${#places[@]}
    [[ -n ${line_rows[$label]-} ]] || line_labels+=("$label")
    printf -v row '%s\t' "${places[$tick]}" "${@:2}"
    line_rows[$label]+=$row${tick//\"/\'}$'\n'
}

# draw_sweep X_TITLE PANEL_TITLE...
draw_sweep() {
    local label
    if ((${#line_labels[@]} > most_lines)); then
        rm -f -- "$folder"/sweep.{png,pdf}
        say "There is no plot, since it would have over $most_lines lines"
        return
    fi
    printf '%s\n' "$@" >"$work/axes"
    for label in "${line_labels[@]}"; do add_line "$label" printf '%s' "${line_rows[$label]}"; done
    draw_figure sweep_table "$folder/sweep"
    go_without gnuplot gnuplot-nox "There is no plot"
}

gather() {
    local run status m found parts values rows='' headings=() units=() complete=0
    ((${#measures[@]})) || measures=(mean:step_ms mean:retention max:pairs min:min_distance)
    : >"$work/errors"
    for run in "${!names[@]}"; do
        status=$(status_of "$run") values=()
        if [[ $status == complete ]]; then
            complete=$((complete + 1))
        else
            printf '%s: %s\n' "${names[run]}" "$status"
            tail -n 1 -- "$folder/${names[run]}.log" 2>/dev/null || true
        fi
        # Part of a run would give a figure that looks like the others and is not.
        for m in "${!measures[@]}"; do
            found=''
            if is_finished "$run"; then found=$(measure "$run" "${measures[m]}"); fi
            [[ -z $found ]] || units[m]=${found%$'\t'*}
            found=${found##*$'\t'}
            values+=("${found:-nan}")
        done
        IFS=$'\t' read -ra parts <<<"${settings[run]}"
        rows+=$(csv_row "${parts[@]}" "$status" "${values[@]}" "${names[run]}.h5")$'\n'
        add_point "${settings[run]}" "${values[@]}"
    done
    head -n 5 "$work/errors" >&2

    for m in "${!measures[@]}"; do headings+=("${measures[m]/:/ }${units[m]-}"); done
    save_table "$(csv_row subject method "${keys[@]}" status "${headings[@]}" file)"$'\n'"$rows"
    draw_sweep "${keys[0]-method}" "${headings[@]}"
    say "$complete of ${#names[@]} runs are complete; see $folder/sweep.csv"
    ((complete == ${#names[@]})) || exit 1
}

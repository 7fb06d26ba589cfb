# shellcheck shell=bash
# Draws figures with the gnuplot scripts in plots/. Text reaches gnuplot only in files, as plots/common.gp describes.
# The caller sources common.sh, and sets $work to an empty folder.

figure_lines=0

# add_line LABEL COMMAND...: the command prints the line's table.
add_line() {
    figure_lines=$((figure_lines + 1))
    printf '%s' "$1" >"${work:?}/$figure_lines.label"
    "${@:2}" >"$work/$figure_lines.table"
}

# draw_figure SCRIPT PATH: draws the lines added since the last figure, as PATH.png and PATH.pdf.
# Without gnuplot it leaves no figure there, and the caller says why.
draw_figure() {
    local format
    has gnuplot || rm -f -- "$2".{png,pdf}
    cp "${root:?}"/plots/*.gp "$work"
    for format in png pdf; do
        has gnuplot || break
        # A constant column makes gnuplot warn, so its words are shown only on failure.
        if ! (cd "$work" && gnuplot --default-settings -e "format = '$format'" "$1.gp") 2>"$work/log"; then
            printf '%s: %s.%s: %s\n' "${script_name:?}" "$2" "$format" "$(<"$work/log")" >&2
            rm -f -- "$2".{png,pdf} # Or they would pass for figures of these lines.
            return 2
        fi
        if ! cp -- "$work/plot.$format" "$2.$format.part"; then
            rm -f -- "$2.$format.part"
            return 3
        fi
        mv -- "$2.$format.part" "$2.$format"
    done
    rm "$work"/*
    figure_lines=0
}

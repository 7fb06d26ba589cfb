# shellcheck shell=bash
# Table 2: the motion that each method keeps in soups of triangles.

run_study() { simulate soups dat-retention; }

# add_variants PROTOCOL BINS HISTOGRAM VARIANT...
add_variants() {
    local variant
    for variant in "${@:4}"; do
        add_line "${variant/_authors/, gamma 0.42}" dat-table soups.h5 "/bins/$2" "/$1/$variant/$3"
    done
}

draw_study() {
    local protocol statistic
    for protocol in linear rotation; do
        add_variants $protocol kept kept_histogram planar isotropic slide dap ccd planar_authors swept
        draw_figure retention_kept $protocol-kept
        add_variants $protocol ratio to_isotropic/histogram planar planar_authors slide dap ccd swept
        draw_figure retention_ratios $protocol-ratios
    done
    for protocol in linear rotation; do
        for statistic in mean_of_ratios ratio_of_means; do
            add_line "$protocol, ${statistic//_/ }" \
                dat-table soups.h5 "/$protocol/shrink"/{shrink,planar_authors/to_ccd/$statistic}
        done
    done
    draw_figure retention_shrink ratio-by-shrink
}

# shellcheck shell=bash
# What each truncation method costs under the converged solver, and whether the answer is the same.

# ccd comes first: it adds next to nothing to the solver's own share for each island, so it is the baseline.
contenders=(ccd planar isotropic slide dap swept)

# compare SCENE PROGRAM [FLAG]...
compare() {
    local method runs=() flags=(--threads 1 --set solver=converged)
    for method in "${contenders[@]}"; do
        simulate "$1_$method" "${@:2}" "${flags[@]}" --method "$method"
    done
    # How far the tolerance itself leaves the answer open.
    simulate "$1_tighter" "${@:2}" "${flags[@]}" --method ccd --set tolerance=0.001
    for method in "${contenders[@]}" tighter; do
        if [[ $(attribute "$1_$method.h5" status) == complete ]]; then runs+=("$1_$method.h5"); fi
    done
    rm -f "$1_apart".{h5,txt}
    [[ ${runs[0]-} == "$1_ccd.h5" ]] || return 0
    record_inputs dat-distance
    logged "$1_apart" dat-distance --out "$1_apart.h5" "$1_ccd.h5" "${runs[@]}"
}

run_study() {
    local release twist
    # The paper's scenes set these for vbd.
    local untuned=(--set contact_stiffness=0 --set query_radius=0.00375 --set candidate_margin=0.25)
    release=$(by_size 0.1 0.5 0.5)
    # At 4 pi rad/s, so that half a second winds two turns.
    twist=(dat-cloth-twist --set "side=$(by_size 8 16 36)" --set rate=12.566370614359172 --set "release=$release")
    simulate twist_wound "${twist[@]}" --set after=0 --threads 1 --method swept
    compare twist "${twist[@]}" --start twist_wound.h5 --start-time "$release" \
        --set "after=$(by_size 0.01 0.03 0.05)" --save-every 1 "${untuned[@]}"
    compare layers dat-cloth-layers --set "layers=$(by_size 2 3 10)" --set "columns=$(by_size 4 10 13)" \
        --set "rows=$(by_size 5 13 17)" --set spacing=0.0025 --set "height=$(by_size 0.805 0.96 0.96)" \
        --set "duration=$(by_size 0.05 0.23 0.3)" "${untuned[@]}"
    compare pile dat-solid-pile --save-every 1
}

draw_study() {
    local scene method
    picture pile_ccd strip --strip 6
    for scene in twist layers pile; do
        for method in "${contenders[@]}"; do add_line "$method" dat-table "${scene}_$method.h5" time solves; done
        draw_figure solves_so_far "$scene-solves"
        for method in tighter "${contenders[@]:1}"; do
            add_line "${method/tighter/ccd at a tenth of the tolerance}" \
                dat-table "${scene}_apart.h5" "/${scene}_$method/distance"
        done
        draw_figure distance "$scene-distance"
    done
}

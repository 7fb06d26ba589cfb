// The operations that find pairs.
#include "world/writer.h"

// Sums the counts, and takes the total as a list's length.
static void size_list(writer *w, int32_t list, dat_tally tally, int64_t limit, const int64_t *count) {
    emit(w, (dat_op){.type = DAT_OP_SCAN, .tally = tally, .limit = limit, .count = count});
    launch(w, DAT_KERNEL_size_list, 1, NULL, list);
}

static void find_candidates(writer *w) {
    const dat_sim *sim = w->sim;
    const int32_t *outer_gate = w->gate;
    // Whatever follows this clears `stale`, so it stays clear behind a closed outer gate.
    w->gate = &sim->control->stale;
    launch(w, DAT_KERNEL_survey, sim->vertex_count, NULL, 0);
    launch(w, DAT_KERNEL_bound_patch, sim->patch_count, NULL, 0);
    launch(w, DAT_KERNEL_key_patch, sim->patch_count, NULL, 0);
    emit(w, (dat_op){.type = DAT_OP_SORT, .limit = sim->patch_count});
    for (int32_t level = 0; level < sim->level_count; level++)
        launch(w, DAT_KERNEL_build_node, sim->level_first[level + 1] - sim->level_first[level], NULL, level);
    launch(w, DAT_KERNEL_count_patch_pairs, sim->moving_patch_count, NULL, 0);
    size_list(w, DAT_LIST_PATCH_PAIRS, sim->of_patch, sim->moving_patch_count, NULL);
    launch(w, DAT_KERNEL_list_patch_pairs, sim->moving_patch_count, NULL, 0);

    int64_t limit = bundles_for(sim->capacity[DAT_LIST_PATCH_PAIRS]);
    const int64_t *count = &sim->control->bundle_count;
    launch(w, w->pass.last > w->pass.first ? DAT_KERNEL_hit_swept_pair : DAT_KERNEL_hit_patch_pair, limit, count, 0);
    for (int32_t kind = 0; kind < DAT_PAIR_KINDS; kind++)
        size_list(w, DAT_LIST_CANDIDATES + kind, sim->lists[kind].of_bundle, limit, count);
    launch(w, DAT_KERNEL_list_candidates, limit, count, 0);
    w->gate = outer_gate;
}

void dat_write_detection(writer *w) {
    const dat_sim *sim = w->sim;
    w->pass.first = w->pass.last = 0;
    launch_on_all(w, DAT_KERNEL_check_survey);
    find_candidates(w);
    for (int32_t kind = 0; kind < DAT_PAIR_KINDS; kind++) {
        dat_pairs pairs = sim->lists[kind].pairs;
        int64_t limit = bins_for(sim->capacity[DAT_LIST_PAIRS + kind]);
        const int64_t *count = &sim->control->bin_count[kind];
        launch(w, DAT_KERNEL_size_list, 1, NULL, DAT_LIST_PAIRS + kind);
        launch(w, DAT_KERNEL_list_pairs, limit, count, kind);
        emit(w, (dat_op){.type = DAT_OP_SCAN, .tally = pairs.of_bin, .limit = limit, .count = count});
        launch(w, DAT_KERNEL_count_pairs, 1, NULL, kind);
        emit(w, (dat_op){.type = DAT_OP_LIST_ITEMS, .pairs = pairs, .limit = limit, .count = count});
    }
    launch_on_all(w, w->pass.method == DAT_METHOD_ISOTROPIC ? DAT_KERNEL_anchor_isotropic : DAT_KERNEL_anchor);
}

void dat_write_swept_search(writer *w) {
    launch_on_pass(w, DAT_KERNEL_check_sweep);
    find_candidates(w);
    launch(w, DAT_KERNEL_open_sweep, 1, NULL, 0);
}
